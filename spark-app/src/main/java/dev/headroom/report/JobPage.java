package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.VerdictWords;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.fleet.Site;
import dev.headroom.model.Job;
import dev.headroom.result.Advice;
import dev.headroom.result.Basis;
import dev.headroom.result.JobReport;
import dev.headroom.result.JobScore;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's page: the verdict, the one change, and the samples behind them. */
public final class JobPage {
    private static final int LONGEST_NAME = 80;
    private static final int ATTEMPTS_SHOWN = 50;

    /** What the page draws of each GPU. */
    private enum Measure {
        USE("Utilization", "Use", ChartColour.MAIN, JobReport.Curve::utilization, 100, "%"),
        MEMORY("Memory used", "Memory", ChartColour.SECOND, JobReport.Curve::memoryMib, 1 / 1024.0, "GiB"),
        POWER("Power", "Power", ChartColour.WASTE, JobReport.Curve::watts, 1, "W");

        private final String title;
        private final String heading;
        private final ChartColour tone;

        @SuppressWarnings("ImmutableEnumChecker") // These are references to accessors.
        private final Function<JobReport.Curve, List<@Nullable Double>> means;

        private final double scale;
        private final String unit;

        Measure(
                String title,
                String heading,
                ChartColour tone,
                Function<JobReport.Curve, List<@Nullable Double>> means,
                double scale,
                String unit) {
            this.title = title;
            this.heading = heading;
            this.tone = tone;
            this.means = means;
            this.scale = scale;
            this.unit = unit;
        }

        double[] of(JobReport.Curve curve) {
            return means.apply(curve).stream()
                    .mapToDouble(mean -> scale * requireNonNullElse(mean, Double.NaN))
                    .toArray();
        }
    }

    private final JobReport report;
    private final Page page;

    private JobPage(JobReport report) {
        this.report = report;
        JobScore job = report.jobs().get(report.jobs().size() - 1).job();
        page = report.jobs().size() == 1
                ? new Page(title(job), facts(job))
                : new Page(
                        "Job " + Text.shorten(job.jobId(), LONGEST_NAME),
                        report.jobs().size() + " jobs have this id" + (report.synthetic() ? " · Synthetic data" : ""));
    }

    public static String of(JobReport report) {
        return new JobPage(report).render();
    }

    private String render() {
        for (int i = 0; i < report.jobs().size(); i++) {
            JobReport.Entry entry = report.jobs().get(i);
            Section section;
            if (report.jobs().size() == 1) {
                page.open(verdict(entry));
                section = page.section("Over time", "What the GPUs did");
            } else {
                section = page.section("Job " + (i + 1), title(entry.job()))
                        .text(facts(entry.job()))
                        .add(verdict(entry));
            }
            curves(section, entry);
            attempts(section, entry.attempts());
        }
        if (!report.warnings().isEmpty()) {
            page.section("Cautions", "Cautions on the data as a whole").add(HtmlBlocks.warnings(report.warnings()));
        }
        return page.render();
    }

    private static String title(JobScore job) {
        return Text.shorten("Job " + job.jobId() + (job.jobName() == null ? "" : ": " + job.jobName()), LONGEST_NAME);
    }

    private String facts(JobScore job) {
        return Stream.of(
                        job.user(),
                        job.account(),
                        job.cluster().equals(Job.UNNAMED_CLUSTER) ? null : job.cluster(),
                        job.partition(),
                        job.startTime() == null || report.zone() == null ? null : time(job.startTime()),
                        job.state(),
                        report.synthetic() ? "Synthetic data" : null)
                .filter(Objects::nonNull)
                .map(fact -> Text.shorten(fact, LONGEST_NAME))
                .collect(Collectors.joining(" · "));
    }

    private String time(@Nullable Instant time) {
        return time == null || report.zone() == null
                ? "–"
                : DateTimeFormatter.ofPattern("d MMM yyyy HH:mm", Locale.ENGLISH)
                                .format(time.atZone(ZoneId.of(report.zone())))
                        + " " + report.zone();
    }

    private Html verdict(JobReport.Entry entry) {
        JobScore job = entry.job();
        Double used = job.utilization();
        String finding = job.pattern() != null
                ? VerdictWords.finding(job.pattern())
                : entry.attempts().isEmpty()
                        ? "The job never ran."
                        : used == null || job.basis() == Basis.ASSUMED
                                ? "No measurement covers this job."
                                : !job.counted()
                                        ? "The job ends outside the window, so it gets no verdict."
                                        : job.advice() == Advice.WITHHELD_FEW_SAMPLES
                                                ? "Too little of the run has samples for a verdict."
                                                : "The measurements show no pattern of waste.";
        return Html.of(
                "<div class='hero'><div class='verdict'><span class='label'>{}</span><b class='figure'>{}</b><p>{}</p></div>"
                        + "<div class='lede'><p class='answer'>{}</p>{}{}</div></div>{}",
                ("The job used " + ReportWords.qualifier(job.basis())).strip(),
                used == null ? "Unknown" : Text.percent(used),
                "of " + Text.gpus(job.requestedGpus()) + " over " + Text.duration(job.runSeconds()),
                finding,
                job.remedy() == null
                        ? Html.EMPTY
                        : Html.of("<p><b>The one change:</b> {} {}</p>", entry.change(), VerdictWords.saving(job)),
                entry.scriptLine() == null ? Html.EMPTY : Html.of("<code class='script'>{}</code>", entry.scriptLine()),
                HtmlBlocks.tiles(tiles(entry)));
    }

    private List<Html> tiles(JobReport.Entry entry) {
        JobScore job = entry.job();
        Double cost = Site.sumOfKnown(Stream.of(entry.gpuCost(), entry.energyCost()));
        return List.of(
                HtmlBlocks.tile("Waited", ReportWords.orDash(entry.waitSeconds(), Text::duration), "in the queue"),
                HtmlBlocks.tile("Held", Text.number(job.gpuHoursAllocated()), "GPU-hours"),
                HtmlBlocks.tile(
                        "Energy",
                        ReportWords.orDash(entry.kwh(), kwh -> Text.number(kwh) + " kWh"),
                        entry.energyOrigin() == null ? "unknown" : Text.label(entry.energyOrigin())),
                HtmlBlocks.tile(
                        "Cost",
                        ReportWords.orDash(
                                cost, money -> report.currency() + " " + String.format(Locale.ROOT, "%,.2f", money)),
                        cost == null
                                ? "needs a site file with prices"
                                : entry.gpuCost() == null
                                        ? "electricity alone"
                                        : entry.energyCost() == null ? "GPU-hours alone" : "GPU-hours and electricity"),
                HtmlBlocks.tile(
                        "Samples", ReportWords.orDash(job.sampleCoverage(), Text::percent), "of those expected"));
    }

    private void curves(Section section, JobReport.Entry entry) {
        JobReport.Curves curves = entry.curves();
        if (curves == null) {
            section.text("There are no samples to draw for this job.");
            return;
        }
        List<Measure> measures = Stream.of(Measure.values())
                .filter(measure -> measure.of(curves.mean()).length > 0)
                .toList();
        if (measures.isEmpty()) {
            section.text("This job has too few samples to draw.");
            return;
        }
        int steps = measures.get(0).of(curves.mean()).length;
        double seconds = Times.secondsBetween(curves.from(), curves.to()) / steps;
        double[] edges = IntStream.range(0, 2 * steps)
                .mapToDouble(i -> (double) curves.from().getEpochSecond() + seconds * (i / 2.0 + i % 2 * 0.499))
                .toArray();
        Axis across = Axis.time(
                curves.from(), curves.to(), ZoneId.of(requireNonNullElse(report.zone(), "UTC")), report.zone() != null);
        section.text("Means over " + Text.duration(seconds) + " of " + Text.count(curves.gpus(), "GPU") + " on "
                + Text.count(curves.nodes(), "node")
                + ", as the devices reported them. A break is time without samples."
                + (requireNonNullElse(entry.job().videoGpus(), 0) > 0
                        ? " A video encoder or decoder also worked, which utilization does not show."
                        : ""));
        section.add(HtmlBlocks.columns(measures.stream()
                .map(measure -> {
                    double[] means = Chart.level(measure.of(curves.mean()));
                    Axis up = Axis.numbers(measure.unit, measure == Measure.USE ? 100 : Chart.largest(means));
                    return HtmlBlocks.figure(
                            measure.title + (curves.gpus() > 1 ? ", mean of the GPUs" : ""),
                            new Chart(measure.title + " over time", across, up)
                                    .area("", measure.tone, edges, means)
                                    .line(measure.heading, measure.tone, edges, means)
                                    .html(),
                            "");
                })
                .toList()));
        if (curves.gpus() > 1) {
            section.add(rows(curves, measures));
        }
    }

    private static Html rows(JobReport.Curves curves, List<Measure> measures) {
        boolean byGpu = curves.rows().get(0).gpu() != null;
        HtmlTable<JobReport.Curve> table = new HtmlTable<>(curves.rows()).name("Node", JobReport.Curve::node);
        if (byGpu) {
            table.name("GPU", JobReport.Curve::gpu);
        }
        table.number(
                "Used",
                row -> Arrays.stream(Measure.USE.of(row)).filter(Double::isFinite).average().stream()
                        .boxed()
                        .findAny()
                        .orElse(null),
                percent -> Text.percent(percent / 100));
        for (Measure measure : measures) {
            double full = measure == Measure.USE
                    ? 100
                    : Chart.largest(curves.rows().stream().map(measure::of).toArray(double[][]::new));
            table.markup(
                    measure.heading + ", 0 to " + Math.round(full) + " " + measure.unit,
                    "strips",
                    row -> measure.of(row).length == 0
                            ? Html.of("no samples")
                            : Strip.of(measure.title + " over time", measure.tone, measure.of(row), full));
        }
        return HtmlBlocks.figure(
                byGpu ? "Each GPU" : "Each node, as the mean of its GPUs",
                table.html(),
                "Each strip runs from the job's start to its end."
                        + (!byGpu && curves.rows().size() < curves.nodes()
                                ? " These are the " + curves.rows().size() + " least and most used nodes."
                                : ""));
    }

    private void attempts(Section section, List<JobReport.AttemptFigures> attempts) {
        if (attempts.size() > 1) {
            Html table = new HtmlTable<>(attempts.subList(0, Math.min(attempts.size(), ATTEMPTS_SHOWN)))
                    .text("Start", attempt -> time(attempt.startTime()))
                    .text("State", JobReport.AttemptFigures::state)
                    .number("GPUs", JobReport.AttemptFigures::gpus)
                    .number("Ran", JobReport.AttemptFigures::runSeconds, Text::duration)
                    .text(
                            "Used",
                            attempt -> ReportWords.orDash(
                                    attempt.utilization(),
                                    used -> ReportWords.qualifier(attempt.basis()) + Text.percent(used)))
                    .html();
            section.add(HtmlBlocks.figure(
                    Text.count(attempts.size(), "attempt"),
                    table,
                    attempts.size() > ATTEMPTS_SHOWN ? "These are the first " + ATTEMPTS_SHOWN + "." : ""));
        }
    }
}
