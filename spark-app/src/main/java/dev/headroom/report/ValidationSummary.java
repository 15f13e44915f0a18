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
    private final StringBuilder text = new StringBuilder();

    private ValidationSummary(ValidationResult result) {
        this.result = result;
    }

    public static String of(ValidationResult result) {
        ValidationSummary summary = new ValidationSummary(result);
        summary.row("%s%s", result.title(), result.synthetic() ? " (synthetic data)" : "");
        summary.row("Published by %s.", result.publishedBy());
        summary.row("%s", result.recipe());
        summary.figures();
        summary.funnel();
        summary.filters();
        summary.verdict();
        return summary.text.toString();
    }

    private void row(String format, Object... cells) {
        text.append(String.format(Locale.ROOT, format, cells).stripTrailing()).append('\n');
    }

    private void figures() {
        String format = "%-30s %12s %17s %15s  %s";
        row("\n" + format, "Figure", "published", "published recipe", "default recipe", "");
        for (ValidationResult.Figure figure : result.figures()) {
            BigDecimal published = new BigDecimal(figure.published());
            // One digit more than was published shows how near a miss is.
            int decimals = published.scale() == 0 ? 0 : published.scale() + 1;
            row(
                    format,
                    "  " + figure.field(),
                    number(published, published.scale()),
                    number(figure.publishedRecipe(), decimals),
                    number(figure.defaultRecipe(), decimals),
                    figure.publishedRecipe() == null ? "" : figure.agrees() ? "agrees" : "differs");
        }
        row("\n" + format, "Rows", "release", "input", "", "");
        result.files()
                .forEach(file -> row(
                        format,
                        "  " + file.file(),
                        number(file.releaseRows(), 0),
                        number(file.inputRows(), 0),
                        "",
                        ""));
    }

    private void funnel() {
        String format = "%-43s %17s %15s";
        row("\n" + format, "Funnel", "published recipe", "default recipe");
        result.funnel()
                .forEach(step -> row(
                        format,
                        "  " + step.step(),
                        number(step.publishedRecipe(), 0),
                        number(step.defaultRecipe(), 0)));
    }

    private void filters() {
        String format = "%-30s %10s %7s %7s %11s %11s";
        if (!result.filters().isEmpty()) {
            row("\n" + format, "Other filters", "jobs", "score", "rate", "GPU-hours", "used");
        }
        result.filters()
                .forEach(filter -> row(
                        format,
                        "  " + filter.filter(),
                        number(filter.jobsAnalyzed(), 0),
                        number(filter.gpuEfficiencyScore(), 4),
                        number(filter.gpuEfficiencyRate(), 4),
                        number(filter.gpuHoursRequested(), 0),
                        number(filter.gpuHoursUsed(), 0)));
    }

    private void verdict() {
        if (result.reproduced()) {
            row("\nReproduced: the input is the full release, and every figure agrees to the published digits.");
        } else {
            row("\nThe published result is not confirmed:");
            result.reasons().forEach(reason -> row("  %s", Text.printable(reason)));
        }
    }

    private static String number(@Nullable Number value, int decimals) {
        return value == null ? NOT_AVAILABLE : String.format(Locale.ROOT, "%,." + decimals + "f", value.doubleValue());
    }
}
