package dev.headroom.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Text;
import dev.headroom.result.Basis;
import dev.headroom.result.Comparison;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.EnergyUse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** A comparison for the terminal or a CI log. */
public final class ComparisonSummary {
    private static final int APPLICATIONS_SHOWN = 10;
    private static final int MONTHS_SHOWN = 24;
    private static final String ROW = "%-22s %8s %11s %11s %10s%s %7s %7s  %s";

    private final Comparison comparison;
    private final Terminal text = new Terminal();
    private final Set<String> footnotes = new TreeSet<>();

    private ComparisonSummary(Comparison comparison) {
        this.comparison = comparison;
    }

    public static String of(Comparison comparison) {
        return new ComparisonSummary(comparison).write();
    }

    private String write() {
        text.line("Cost per job by %s%s", comparison.by(), Terminal.synthetic(comparison.synthetic()));
        text.field("Baseline", DataPeriod.describe(comparison.baselinePeriod()))
                .field("Period", DataPeriod.describe(comparison.period()));
        text.line(
                "\n" + ROW,
                "",
                "jobs",
                "GPU-h/job",
                "CPU-h/job",
                "kWh/job",
                cost(comparison.currency() + "/job"),
                "ACE",
                "failed",
                "change");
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
            text.line("and %s", Text.count(comparison.applicationsCompared() - shown, "smaller application"));
        }
        text.line("\nThe change is in %s. %s", metric(comparison), String.join(" ", footnotes));
        Comparison.Savings savings = comparison.savings();
        if (savings.workloads() > 0) {
            text.line("\n%s", saved(comparison));
            savings.byUser().stream()
                    .filter(user -> user.gpuHours() > 0)
                    .limit(APPLICATIONS_SHOWN)
                    .forEach(user -> text.line(
                            "  %-20s %10s GPU-hours", Text.shorten(user.user(), 20), Text.number(user.gpuHours())));
        }
        if (comparison.limit() != null) {
            text.line("%s", limit(comparison));
        }
        return text.toString();
    }

    static String metric(Comparison comparison) {
        return comparison
                        .metric()
                        .replace("gpu_", "GPU-")
                        .replace("cpu_", "CPU-")
                        .replace("kwh", "kWh") + " per job";
    }

    static String limit(Comparison comparison) {
        return (comparison.exceeded() ? "FAILED: a rise is past" : "Passed: no rise is past") + " the limit of "
                + Text.percent(requireNonNull(comparison.limit())) + ".";
    }

    static String saved(Comparison comparison) {
        Comparison.Savings savings = comparison.savings();
        if (savings.workloads() == 0) {
            return "No GPU workload ran on both sides.";
        }
        Double money = savings.money();
        return "At today's volume, " + Text.count(savings.workloads(), "workload") + " took "
                + Text.number(Math.abs(savings.gpuHours())) + " GPU-hours " + (savings.gpuHours() < 0 ? "more" : "less")
                + (money == null || comparison.currency() == null
                        ? ""
                        : ", and cost " + comparison.currency() + " " + Text.number(Math.abs(money))
                                + (money < 0 ? " more" : " less"))
                + "."
                + (savings.users() == 0
                        ? ""
                        : " " + savings.usersImproved() + " of " + Text.count(savings.users(), "user") + " improved.");
    }

    private void change(String name, Comparison.Change change, List<Comparison.Group> history) {
        text.line("%s", Text.shorten(name, 80));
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
        text.line(
                ROW,
                "  " + Text.shorten(group.label(), 20),
                Text.number((double) group.jobs()),
                ReportWords.orDash(group.gpuHoursPerJob(), Text::number),
                ReportWords.orDash(group.cpuHoursPerJob(), Text::number),
                modelled + ReportWords.orDash(group.kwhPerJob(), Text::number),
                cost(ReportWords.orDash(group.costPerJob(), Text::number)),
                peak + ReportWords.orDash(group.gpuEfficiencyScore(), ReportWords::score),
                ReportWords.orDash(group.failureRate(), Text::percent),
                change);
    }

    /** Only a comparison with a site's prices has this column. */
    private String cost(String cell) {
        return comparison.currency() == null ? "" : String.format(Locale.ROOT, " %10s", cell);
    }

    private String marked(boolean applies, String mark, String footnote) {
        if (applies) {
            footnotes.add(mark + " " + footnote);
        }
        return applies ? mark : "";
    }
}
