package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.result.Basis;
import dev.headroom.result.Comparison;
import dev.headroom.result.EnergyUse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** A comparison for the terminal or a CI log. */
public final class ComparisonSummary {
    private static final int APPLICATIONS_SHOWN = 10;
    private static final int MONTHS_SHOWN = 24;
    private static final String ROW = "%-22s %8s %11s %11s %10s %7s %7s  %s";

    private final Comparison comparison;
    private final StringBuilder text = new StringBuilder();
    private final Set<String> footnotes = new TreeSet<>();

    private ComparisonSummary(Comparison comparison) {
        this.comparison = comparison;
    }

    public static String of(Comparison comparison) {
        return new ComparisonSummary(comparison).write();
    }

    private String write() {
        text.append("Cost per job by ")
                .append(comparison.by())
                .append(comparison.synthetic() ? " (synthetic data)" : "")
                .append("\n\n");
        row("", "jobs", "GPU-h/job", "CPU-h/job", "kWh/job", "ACE", "failed", "change");
        List<Comparison.Group> groups = comparison.groups();
        if (comparison.overall() != null) {
            change(
                    "All jobs",
                    comparison.overall(),
                    groups.subList(Math.max(0, groups.size() - MONTHS_SHOWN), groups.size()));
        }
        long exceeded = comparison.applications().stream()
                .filter(Comparison.Change::exceeded)
                .count();
        long shown = Math.min(comparison.applications().size(), Math.max(APPLICATIONS_SHOWN, exceeded));
        comparison.applications().stream().limit(shown).forEach(change -> change(change.name(), change, List.of()));
        if (comparison.applicationsCompared() > shown) {
            text.append("and ")
                    .append(Text.count(comparison.applicationsCompared() - shown, "smaller application"))
                    .append('\n');
        }
        String metric = comparison
                        .metric()
                        .replace("gpu_", "GPU-")
                        .replace("cpu_", "CPU-")
                        .replace("kwh", "kWh") + " per job";
        text.append("\nThe change is in ").append(metric).append('.');
        footnotes.forEach(note -> text.append(' ').append(note));
        if (comparison.limit() != null) {
            text.append('\n')
                    .append(comparison.exceeded() ? "FAILED: a rise is past" : "Passed: no rise is past")
                    .append(" the limit of ")
                    .append(Text.percent(comparison.limit()))
                    .append('.');
        }
        return text.append('\n').toString();
    }

    private void change(String name, Comparison.Change change, List<Comparison.Group> history) {
        text.append(Text.printable(Text.shorten(name, 80))).append('\n');
        history.stream()
                .filter(group -> !group.equals(change.before()) && !group.equals(change.after()))
                .forEach(group -> group(group, ""));
        group(change.before(), "");
        group(
                change.after(),
                (change.change() == null ? "unknown" : String.format(Locale.ROOT, "%+.1f%%", 100 * change.change()))
                        + (change.exceeded() ? "  PAST THE LIMIT" : ""));
    }

    private void group(Comparison.Group group, String change) {
        String modelled = marked(
                group.energyOrigin() != null && group.energyOrigin() != EnergyUse.Origin.MEASURED,
                "~",
                "Modelled, in part or whole.");
        String peak = marked(group.utilizationBasis() == Basis.PEAK, "<", "An upper bound, from peaks.");
        row(
                "  " + Text.printable(Text.shorten(group.label(), 20)),
                Text.number((double) group.jobs()),
                shown(group.gpuHoursPerJob(), Text::number),
                shown(group.cpuHoursPerJob(), Text::number),
                modelled + shown(group.kwhPerJob(), Text::number),
                peak + shown(group.gpuEfficiencyScore(), Words::score),
                shown(group.failureRate(), Text::percent),
                change);
    }

    private String marked(boolean applies, String mark, String footnote) {
        if (applies) {
            footnotes.add(mark + " " + footnote);
        }
        return applies ? mark : "";
    }

    private static String shown(@Nullable Double value, DoubleFunction<String> format) {
        return value == null ? "-" : format.apply(value);
    }

    private void row(Object... cells) {
        text.append(String.format(Locale.ROOT, ROW, cells).stripTrailing()).append('\n');
    }
}
