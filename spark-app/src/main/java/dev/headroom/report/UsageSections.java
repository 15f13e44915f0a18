package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.Adviser;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.JobScore;
import dev.headroom.result.Reconciliation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The report's sections on how the GPUs were used, and by whom. */
final class UsageSections {
    private static final int GROUPS_SHOWN = 10;
    private static final double NEARLY_ALL = 0.99;

    private final Page page;
    private final Assessment assessment;
    private final AceResult ace;
    private final boolean measured;

    UsageSections(Page page, Assessment assessment) {
        this.page = page;
        this.assessment = assessment;
        ace = assessment.ace();
        measured = assessment.energy().waste() != null;
    }

    void utilization() {
        List<Assessment.Bin> bins = assessment.usage().utilization();
        TimeChart time = new TimeChart(assessment);
        Reconciliation work = ace.reconciliation();
        if (bins.isEmpty() && time.isEmpty() && work == null) {
            return;
        }
        Section section = page.section("Use", "How the GPUs were used");
        if (ace.flaggedJobsPct() != null && ace.nearZeroJobsPct() != null) {
            section.text((ace.utilizationBasis() == Basis.PEAK ? "Even at their peak, " : "")
                    + Text.percent(ace.flaggedJobsPct()) + " of the measured jobs were below "
                    + ReportWords.plainPercent(ace.threshold()) + " utilization, and "
                    + Text.percent(ace.nearZeroJobsPct())
                    + " did next to nothing on their GPUs.");
        }
        if (!bins.isEmpty()) {
            section.add(HtmlBlocks.columns(List.of(
                    HtmlBlocks.figure(
                            "Utilization by jobs",
                            spread(bins, "Share of jobs", bin -> (double) bin.jobs()),
                            "Each job counts once." + meanJob()),
                    HtmlBlocks.figure(
                            "Utilization by GPU-hours",
                            spread(bins, "Share of GPU-hours", Assessment.Bin::gpuHours),
                            "Large and long jobs count for more, as in the share at the top."))));
        }
        if (!time.isEmpty()) {
            section.add(HtmlBlocks.figure(
                    measured ? "GPUs allocated and used" : "GPUs allocated",
                    time.gpus(measured),
                    time.caption()
                            + (measured ? " Where a run has no samples, it counts at its mean utilization." : "")));
        }
        if (work != null) {
            section.text("The telemetry shows " + Text.number(work.gpuHoursSeen()) + " GPU-hours of work in all. Of"
                    + " these, " + Text.number(work.gpuHoursAttributed()) + " are attributed to jobs, and "
                    + Text.number(work.gpuHoursNotAttributed()) + " are not attributed and so in no other figure.");
        }
    }

    private String meanJob() {
        Double score = ace.gpuEfficiencyScore();
        return score == null
                ? ""
                : " The average job used " + ReportWords.qualifier(ace.utilizationBasis()) + Text.percent(score)
                        + " of its GPUs.";
    }

    private Html spread(List<Assessment.Bin> bins, String unit, ToDoubleFunction<Assessment.Bin> amount) {
        double[] shares = shares(bins, amount);
        // The two charts share a scale.
        double largest =
                Chart.largest(shares(bins, bin -> (double) bin.jobs()), shares(bins, Assessment.Bin::gpuHours));
        int flagged = (int) Numbers.tidy(10 * ace.threshold());
        List<Axis.Tick> edges = IntStream.rangeClosed(0, 5)
                .mapToObj(fifth -> new Axis.Tick(2 * fifth - 0.5, 20 * fifth + "%"))
                .toList();
        Axis x = new Axis(
                ace.utilizationBasis() == Basis.PEAK ? "Peak utilization" : "Utilization",
                -0.5,
                bins.size() - 0.5,
                edges,
                bin -> Math.round(10 * bin) + " to " + Math.round(10 * bin + 10) + "%");
        return new Chart(unit + " at each utilization", x, Axis.percents(unit, largest))
                .bars(new Chart.Bars(
                        flagged == 0 ? "" : "Under " + ReportWords.plainPercent(flagged / 10.0),
                        ChartColour.WASTE,
                        only(shares, 0, flagged)))
                .bars(new Chart.Bars("", ChartColour.MAIN, only(shares, flagged, shares.length)))
                .html();
    }

    private static double[] only(double[] values, int from, int to) {
        return IntStream.range(0, values.length)
                .mapToDouble(i -> i >= from && i < to ? values[i] : Double.NaN)
                .toArray();
    }

    private static double[] shares(List<Assessment.Bin> bins, ToDoubleFunction<Assessment.Bin> amount) {
        double total = bins.stream().mapToDouble(amount).sum();
        return bins.stream()
                .mapToDouble(bin -> total > 0 ? amount.applyAsDouble(bin) / total : 0)
                .toArray();
    }

    void waste() {
        Section section = measured
                ? page.section("Waste", "Where the unused hours are")
                : page.section("Hours", "Who held the GPUs");
        List<Html> patterns = new ArrayList<>();
        AceResult.Waste waste = ace.waste();
        pattern(patterns, "Idle jobs", waste.idleJobs(), "", "unused");
        pattern(patterns, "Too many GPUs", waste.tooManyGpus(), "up to ", "to save");

        if (!patterns.isEmpty()) {
            section.add(HtmlBlocks.tiles(patterns));
        }
        Map<String, List<GroupFigures>> leaders = measured ? ace.topWasters() : ace.breakdowns();
        List<Html> tables = new ArrayList<>();
        groups(tables, "By application", "Job name", leaders.getOrDefault("job_name", List.of()));
        groups(tables, "By user", "User", leaders.getOrDefault("user", List.of()));

        groups(tables, "By account", "Account", leaders.getOrDefault("account", List.of()));
        List<GroupFigures> partitions = ace.breakdowns().getOrDefault("partition", List.of());
        if (!measured && partitions.size() > 1) {
            groups(tables, "By partition", "Partition", partitions);
        }
        groups(tables, "By job size", "GPUs", ace.coverageBySize());
        section.add(HtmlBlocks.columns(tables));
    }

    private static void pattern(List<Html> tiles, String name, AceResult.Pattern pattern, String before, String after) {
        if (pattern.gpuHours() != null) {
            tiles.add(HtmlBlocks.tile(
                    name,
                    before + Text.amount(pattern.gpuHours()),
                    "GPU-hours " + after + ", in " + Text.count(pattern.jobs(), "job")));
        }
    }

    private void groups(List<Html> tables, String title, String heading, List<GroupFigures> groups) {
        if (groups.isEmpty()) {
            return;
        }
        HtmlTable<GroupFigures> table = new HtmlTable<>(
                        groups.stream().limit(GROUPS_SHOWN).toList())
                .name(heading, GroupFigures::name)
                .number("Jobs", GroupFigures::jobsSubmitted);
        if (measured) {
            boolean peak = ace.utilizationBasis() == Basis.PEAK;
            table.number(peak ? "Used, at most" : "Used", GroupFigures::gpuEfficiencyRate, Text::percent);
            if (requireNonNullElse(ace.measurementCoverage(), 0.0) < NEARLY_ALL) {
                table.number("Measured", GroupFigures::measurementCoverage, ReportWords::share);
            }
            table.bar(
                    peak ? "GPU-hours unused, at least" : "GPU-hours unused",
                    ChartColour.WASTE,
                    group -> group.gpuHoursRequested() > 0 ? group.gpuHoursWasted() : Double.NaN);
            table.number(
                    "To save, at most",
                    group -> group.gpuHoursRequested() > 0 ? group.savingGpuHours() : null,
                    Text::amount);
        } else {
            table.bar("GPU-hours", ChartColour.MAIN, GroupFigures::gpuHoursAllocated);
        }
        tables.add(HtmlBlocks.figure(title, table.html(), ""));
    }

    void rightsizing() {
        List<JobScore> jobs = assessment.usage().rightsizing();
        if (jobs.isEmpty()) {
            return;
        }
        HtmlTable<JobScore> table = new HtmlTable<>(jobs).sortable().name("Job", JobScore::jobId);
        if (jobs.stream().anyMatch(job -> job.jobName() != null)) {
            table.name("Name", JobScore::jobName);
        }
        if (jobs.stream().anyMatch(job -> job.user() != null)) {
            table.name("User", JobScore::user);
        }
        table.number(ace.utilizationBasis() == Basis.PEAK ? "Peak use" : "Used", JobScore::utilization, Text::percent)
                .number("GPUs", JobScore::requestedGpus)
                .number("Seen idle", JobScore::idleGpus)
                .number("Advised", JobScore::advisedGpus)
                .number("Firm saving", JobScore::firmSavingGpuHours, Text::amount)
                .number("Saving at most", Adviser::resizeSaving, Text::amount);
        long advised = ace.waste().tooManyGpus().jobs();
        page.section("Right-sizing", "Jobs that could ask for fewer GPUs")
                .text(
                        Text.count(advised, "job") + " could ask for fewer GPUs"
                                + (jobs.size() < advised
                                        ? "; these are the " + jobs.size() + " with the most to save"
                                        : "")
                                + ". Savings are in GPU-hours. They are firm where the GPUs to give up did no work, with enough samples to show it; elsewhere the job may run longer on fewer.")
                .add(Html.of(
                        "<div class='long'>{}<p class='note'>The printed table stops at 20 rows.</p></div>",
                        table.html()));
    }

    void queue() {
        List<Assessment.Bin> bins = assessment.usage().waits();
        if (bins.isEmpty()) {
            return;
        }
        List<Assessment.Waits> sizes = assessment.usage().waitsBySize();
        Assessment.Waits all = sizes.get(sizes.size() - 1);
        double[] shares = shares(bins, bin -> (double) bin.jobs());
        List<String> names = IntStream.range(0, bins.size())
                .mapToObj(bin -> bin + 1 < bins.size()
                        ? "<" + Text.duration(bins.get(bin + 1).from())
                        : "longer")
                .toList();
        Html chart = new Chart(
                        "Share of jobs by time in the queue",
                        Axis.categories("Wait", names),
                        Axis.percents("Share of jobs", Chart.largest(shares)))
                .bars(new Chart.Bars("", ChartColour.MAIN, shares))
                .html();
        Html table = new HtmlTable<>(sizes)
                .text("GPUs", Assessment.Waits::size)
                .number("Jobs", Assessment.Waits::jobs)
                .number("Median wait", Assessment.Waits::medianSeconds, Text::duration)
                .number("90th percentile", Assessment.Waits::p90Seconds, Text::duration)
                .html();
        String whenWaitsStart =
                "A wait starts when the job is eligible to run, where that is recorded, and else at its submission.";
        long padded = ace.waste().paddedLimits().jobs();
        page.section("Queue", "How long jobs waited")
                .text(
                        "The median job waited " + Text.duration(all.medianSeconds())
                                + ", and nine in ten started within " + Text.duration(all.p90Seconds()) + "."
                                + (padded == 0
                                        ? ""
                                        : " " + Text.count(padded, "job")
                                                + " completed far within the time limit. Padded limits hold no GPU, but they keep the scheduler from filling gaps."))
                .add(HtmlBlocks.columns(List.of(
                        HtmlBlocks.figure("Time in the queue", chart, ""),
                        HtmlBlocks.figure("By job size", table, whenWaitsStart))));
    }
}
