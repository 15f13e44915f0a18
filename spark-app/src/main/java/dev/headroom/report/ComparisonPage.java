package dev.headroom.report;

import dev.headroom.analysis.compare.FollowUp;
import dev.headroom.core.Text;
import dev.headroom.result.Comparison;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A comparison as a page: what was saved at today's volume, and by whom. */
public final class ComparisonPage {
    private static final int ROWS_SHOWN = 100;
    private static final String HOW =
            "A saving is what the later jobs would have taken at the earlier cost per job, less what they took."
                    + " A negative one is a rise. Jobs that do less work, or fail early, also look cheaper, and a few jobs can differ by chance.";

    private final Comparison comparison;
    private final Comparison.Savings savings;

    private ComparisonPage(Comparison comparison) {
        this.comparison = comparison;
        savings = comparison.savings();
    }

    public static String of(Comparison comparison) {
        return new ComparisonPage(comparison).render();
    }

    private String render() {
        Comparison.Change overall = comparison.overall();
        Page page = new Page(
                "Before and after",
                (overall == null
                                ? "Each application's two releases"
                                : side("compare.before", overall.before()) + " and "
                                        + side("compare.after", overall.after()))
                        + " · By " + comparison.by() + (comparison.synthetic() ? " · Synthetic data" : ""));
        page.open(Html.of("<p class='answer'>{}</p><p class='plain'>{}</p>", ComparisonSummary.saved(comparison), HOW));
        if (comparison.limit() != null) {
            page.open(Html.of("<p><b>{}</b></p>", ComparisonSummary.limit(comparison)));
        }
        page.open(HtmlBlocks.warnings(comparison.warnings()));
        users(page);
        workloads(page);
        applications(page);
        return page.render();
    }

    /** A period's label is only "before" or "after", so its dates come from the setting. */
    private String side(String setting, Comparison.Group group) {
        return comparison.by().equals("period") && comparison.settings().get(setting) instanceof String dates
                ? dates.replace("..", " to ")
                : group.label();
    }

    private static <T> HtmlTable<T> table(List<T> rows) {
        return new HtmlTable<>(rows.stream().limit(ROWS_SHOWN).toList()).sortable();
    }

    private static String shown(List<?> rows, long all) {
        int shown = Math.min(rows.size(), ROWS_SHOWN);
        return shown < all ? "This lists " + shown + " of " + Text.number((double) all) + "." : "";
    }

    private void users(Page page) {
        if (!savings.byUser().isEmpty()) {
            HtmlTable<Comparison.UserSaving> table = table(savings.byUser())
                    .name("User", Comparison.UserSaving::user)
                    .number("Workloads", Comparison.UserSaving::workloads)
                    .number("Jobs now", Comparison.UserSaving::jobs);
            saved(table, Comparison.UserSaving::gpuHours, Comparison.UserSaving::money, comparison.currency());
            page.section("Users", "Who improved")
                    .add(HtmlBlocks.figure(
                            "The largest changes by user", table.html(), shown(savings.byUser(), savings.users())));
        }
    }

    private void workloads(Page page) {
        if (!savings.byWorkload().isEmpty()) {
            HtmlTable<Comparison.WorkloadSaving> table = table(savings.byWorkload())
                    .name("User", Comparison.WorkloadSaving::user)
                    .name("Workload", Comparison.WorkloadSaving::workload);
            sides(table, Comparison.WorkloadSaving::before, Comparison.WorkloadSaving::after);
            saved(table, Comparison.WorkloadSaving::gpuHours, Comparison.WorkloadSaving::money, comparison.currency());
            page.section("Workloads", "What changed")
                    .add(HtmlBlocks.figure(
                            "The largest changes by user and workload",
                            table.html(),
                            "A workload is a job name without its seeds, dates and counters. "
                                    + shown(savings.byWorkload(), savings.workloads())));
        }
    }

    private void applications(Page page) {
        List<Comparison.Change> changes = Stream.concat(
                        Stream.ofNullable(comparison.overall())
                                .map(all -> new Comparison.Change(
                                        "All jobs", all.before(), all.after(), all.change(), all.exceeded())),
                        comparison.applications().stream())
                .toList();
        HtmlTable<Comparison.Change> table = table(changes).name("Application", Comparison.Change::name);
        if (comparison.overall() == null) {
            table.name(
                    "Releases",
                    change -> change.before().label() + " → " + change.after().label());
        }
        sides(table, Comparison.Change::before, Comparison.Change::after);
        table.number("Change", Comparison.Change::change, rise -> (rise > 0 ? "+" : "") + Text.percent(rise));
        if (comparison.exceeded()) {
            table.text("Limit", change -> change.exceeded() ? "past it" : "");
        }
        page.section("Applications", "What a job costs")
                .add(HtmlBlocks.figure(
                        "By job name, over all users",
                        table.html(),
                        "The change is in " + ComparisonSummary.metric(comparison) + ". "
                                + shown(comparison.applications(), comparison.applicationsCompared())));
    }

    private static <T> void sides(
            HtmlTable<T> table,
            Function<T, Comparison.@Nullable Group> before,
            Function<T, Comparison.@Nullable Group> after) {
        Map<String, Function<Comparison.Group, String>> figures = new LinkedHashMap<>();
        figures.put("Jobs", group -> Text.number((double) group.jobs()));
        figures.put("GPU-hours per job", group -> Text.number(group.gpuHours() / (double) group.jobs()));
        figures.put(
                "Used",
                group -> ReportWords.orDash(
                        group.gpuEfficiencyRate(),
                        used -> ReportWords.qualifier(group.utilizationBasis()) + Text.percent(used)));
        figures.put("Failed", group -> ReportWords.orDash(group.failureRate(), Text::percent));
        figures.forEach((heading, figure) -> table.markup(
                heading,
                "number",
                row -> Html.of(
                        "{} → {}",
                        Optional.ofNullable(before.apply(row)).map(figure).orElse("–"),
                        Optional.ofNullable(after.apply(row)).map(figure).orElse("–"))));
    }

    private static <T> void saved(
            HtmlTable<T> table,
            Function<T, @Nullable Number> gpuHours,
            Function<T, @Nullable Number> money,
            @Nullable String currency) {
        table.number("GPU-hours saved", gpuHours);
        if (currency != null) {
            table.number(currency + " saved", money);
        }
    }

    /** Adds a monthly report's section on last month's actions. */
    static void followUps(Page page, List<FollowUp> followUps, @Nullable String currency) {
        if (followUps.isEmpty()) {
            return;
        }
        HtmlTable<FollowUp> table = new HtmlTable<>(followUps)
                .name("Action", FollowUp::title)
                .text(
                        "Outcome",
                        one -> ReportWords.capitalised(Text.label(one.outcome()).replace('_', ' ')));
        sides(table, FollowUp::before, FollowUp::after);
        saved(table, FollowUp::gpuHoursSaved, FollowUp::moneySaved, currency);
        long improved = followUps.stream()
                .filter(one -> one.outcome() == FollowUp.Outcome.IMPROVED)
                .count();
        page.section("Last month", "What became of last month's actions")
                .text("Last month's report advised " + Text.count(followUps.size(), "change") + " to jobs. The jobs of "
                        + improved + " improved: the share of GPU time used rose, or the share of failures fell, by "
                        + Math.round(100 * FollowUp.LEAST_CHANGE) + " points or more.")
                .add(HtmlBlocks.figure("Last month, and this", table.html(), HOW));
    }
}
