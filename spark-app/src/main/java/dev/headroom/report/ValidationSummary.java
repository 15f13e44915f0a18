package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.result.ValidationResult;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A validation on the terminal: the verdict comes last, after everything needed to trace a difference. */
public final class ValidationSummary {
    private static final String NOT_AVAILABLE = "-";

    private final ValidationResult result;
    private final Terminal text = new Terminal();

    private ValidationSummary(ValidationResult result) {
        this.result = result;
    }

    public static String of(ValidationResult result) {
        ValidationSummary summary = new ValidationSummary(result);
        summary.text
                .line("%s%s", result.title(), Terminal.synthetic(result.synthetic()))
                .line("Published by %s.", result.publishedBy())
                .line("%s", result.recipe());
        summary.figures();
        summary.funnel();
        summary.filters();
        if (result.study() != null) {
            summary.study(result.study());
        }
        summary.verdict();
        return summary.text.toString();
    }

    private void figures() {
        String format = "%-30s %12s %17s %15s  %s";
        text.line("\n" + format, "Figure", "published", "published recipe", "default recipe", "");
        for (ValidationResult.Figure figure : result.figures()) {
            BigDecimal published = new BigDecimal(figure.published());
            // One digit more than was published shows how near a miss is.
            int decimals = published.scale() == 0 ? 0 : published.scale() + 1;
            text.line(
                    format,
                    "  " + figure.field(),
                    number(published, published.scale()),
                    number(figure.publishedRecipe(), decimals),
                    number(figure.defaultRecipe(), decimals),
                    figure.publishedRecipe() == null ? "" : figure.agrees() ? "agrees" : "differs");
            if (figure.reading() != null) {
                text.line("    %s", figure.reading());
            }
        }
        text.line("\n" + format, "Rows", "release", "input", "", "");
        result.files()
                .forEach(file -> text.line(
                        format,
                        "  " + file.file(),
                        number(file.releaseRows(), 0),
                        number(file.inputRows(), 0),
                        "",
                        ""));
    }

    private void funnel() {
        String format = "%-43s %17s %15s";
        text.line("\n" + format, "Funnel", "published recipe", "default recipe");
        result.funnel()
                .forEach(step -> text.line(
                        format,
                        "  " + step.step(),
                        number(step.publishedRecipe(), 0),
                        number(step.defaultRecipe(), 0)));
    }

    private void filters() {
        String format = "%-30s %8s %7s %7s %7s %7s %7s %10s %10s";
        if (!result.filters().isEmpty()) {
            text.line(
                    "\n" + format,
                    "Other filters",
                    "jobs",
                    "score",
                    "median",
                    "at 0",
                    "<1 min",
                    "rate",
                    "GPU-hours",
                    "used");
        }
        result.filters()
                .forEach(filter -> text.line(
                        format,
                        "  " + filter.filter(),
                        number(filter.jobsAnalyzed(), 0),
                        number(filter.gpuEfficiencyScore(), 4),
                        number(filter.medianUtilization(), 4),
                        number(filter.zeroJobsPct(), 4),
                        number(filter.underMinuteJobsPct(), 4),
                        number(filter.gpuEfficiencyRate(), 4),
                        number(filter.gpuHoursRequested(), 0),
                        number(filter.gpuHoursUsed(), 0)));
    }

    private void study(ValidationResult.PublishedStudy study) {
        String format = "%-30s %12s %17s";
        text.line("\nFlexibility of %s, normalized / relative, beside %s.", study.cluster(), study.publishedBy())
                .line(
                        "Ours is over %s. The paper's figures are approximate, and no part of the verdict.",
                        Text.count(study.horizons(), "horizon"))
                .line(format, "Calls in a horizon", "paper", "--preset paper");
        study.figures()
                .forEach(figure -> text.line(
                        format,
                        "  " + figure.calls() + (figure.calls() == 1 ? ", the median" : ", the mean"),
                        figure.publishedNormalized() + " / " + figure.publishedRelative(),
                        number(figure.normalized(), 3) + " / " + number(figure.relative(), 3)));
    }

    private void verdict() {
        if (result.reproduced()) {
            text.line(
                    "\nReproduced: the input is the full release, and every figure %sagrees to the published digits.",
                    result.study() == null ? "" : "of the first table ");
        } else {
            text.line("\nThe published result is not confirmed:");
            result.reasons().forEach(reason -> text.line("  %s", reason));
        }
    }

    private static String number(@Nullable Number value, int decimals) {
        return value == null ? NOT_AVAILABLE : String.format(Locale.ROOT, "%,." + decimals + "f", value.doubleValue());
    }
}
