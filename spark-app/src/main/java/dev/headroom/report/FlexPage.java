package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.model.Job;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.FlexMultiCall;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexSingleCall;
import dev.headroom.result.FlexStudy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A flexibility result as one self-contained page. With several studies, each figure shows them side by side. */
public final class FlexPage {
    private static final int MOST_CALLS_LISTED = 200;

    private final FlexResult result;
    private final List<FlexStudy> studies;
    private final FlexStudy first;
    private final Page page;

    private FlexPage(FlexResult result) {
        this.result = result;
        studies = result.studies();
        first = studies.get(0);
        page = new Page(
                "Grid flexibility"
                        + (studies.size() > 1 || first.cluster().equals(Job.UNNAMED_CLUSTER)
                                ? ""
                                : ": " + first.cluster()),
                (result.synthetic() ? "Synthetic data. " : "")
                        + "How much power could pausing jobs give back when the grid calls for it?");
    }

    public static String of(FlexResult result) {
        FlexPage view = new FlexPage(result);
        view.opening();
        view.baseline();
        view.oneCall();
        view.manyCalls();
        view.day();
        view.sweeps();
        view.fileCalls();
        view.method();
        return view.page.render();
    }

    private void opening() {
        for (FlexStudy study : studies) {
            Html answer = Html.of(
                    "<p class='answer'>{}</p><p class='plain'>{}</p>", FlexWords.answer(study), FlexWords.terms(study));
            page.open(studies.size() == 1 ? answer : HtmlBlocks.figure(study.title(), answer, ""))
                    .open(tiles(study));
        }
        page.open(
                Html.of(
                        "<p class='plain'><b>Take this as a ceiling.</b> It assumes that the calls, and each job's length, are known in advance."
                                + " Before you promise anything to the grid, run <code>headroom simulate</code>, which tests an offer without that knowledge.</p>"));
        page.open(HtmlBlocks.warnings(result.warnings()));
    }

    static Html tiles(FlexStudy study) {
        List<Html> tiles = new ArrayList<>();
        FlexStudy.Firm firm = study.firm();
        if (firm != null) {
            tiles.add(HtmlBlocks.tile(
                    FlexWords.qualified(study, "Firm, at every call"),
                    FlexWords.power(study, firm.size()),
                    FlexWords.promise(firm)));
            if (firm.yearlyRevenue() != null && firm.pricePerKilowattYear() != null) {
                tiles.add(HtmlBlocks.tile(
                        "Revenue a year",
                        Text.number(Math.rint(firm.yearlyRevenue())),
                        "at your price of " + Text.number(firm.pricePerKilowattYear()) + " a firm kW"));
            }
        }
        FlexSingleCall single = study.singleCall();
        tiles.add(HtmlBlocks.tile(
                FlexWords.qualified(study, "One call"),
                FlexWords.power(study, single.medianSize()),
                "a typical call; " + FlexWords.shareOfBaseline(single)));
        if (!study.multiCall().isEmpty()) {
            FlexMultiCall most = study.multiCall().get(study.multiCall().size() - 1);
            tiles.add(HtmlBlocks.tile(
                    "Average of " + Text.number(most.callsPerYear()) + " calls a year",
                    FlexWords.power(study, most.meanSize()),
                    "some get less; " + FlexWords.percent(most.meanRelative()) + " of the baseline at the calls"));
        }
        tiles.add(HtmlBlocks.tile(
                "Peak without calls", FlexWords.power(study, study.peakPower()), FlexWords.powerBasis(study)));
        return HtmlBlocks.tiles(tiles);
    }

    private String titled(String title, FlexStudy study) {
        return studies.size() == 1 ? title : title + ": " + study.title();
    }

    /** One figure for each study. */
    private List<Html> figures(String title, Function<FlexCharts, Html> chart, Function<FlexStudy, String> caption) {
        return studies.stream()
                .map(study -> HtmlBlocks.figure(
                        titled(title, study), chart.apply(new FlexCharts(result, study)), caption.apply(study)))
                .toList();
    }

    /** One study's figures share a row; several studies get a row for each figure. */
    private void addRows(Section section, List<Html> left, List<Html> right) {
        if (studies.size() == 1) {
            List<Html> both = new ArrayList<>(left);
            both.addAll(right);
            section.add(HtmlBlocks.columns(both));
        } else {
            section.add(HtmlBlocks.columns(left)).add(HtmlBlocks.columns(right));
        }
    }

    private void baseline() {
        addRows(
                page.section("Baseline", "What runs when nobody calls")
                        .text("This is the baseline. What a call gives back is the drop below it."),
                figures(
                        "1. Load and capacity",
                        FlexCharts::load,
                        study -> "From " + FlexWords.baseline(study) + ". The study covers "
                                + FlexWords.scope(result, study) + "."),
                studies.stream()
                        .filter(study -> study.watts() != null)
                        .map(study -> HtmlBlocks.figure(
                                titled("Power that can be shed", study),
                                new FlexCharts(result, study).power(),
                                "The jobs' " + FlexWords.powerBasis(study) + "."))
                        .toList());
    }

    private void oneCall() {
        Section section = page.section(
                        "One call", "If the grid calls once in " + Text.count(first.horizonDays(), "day"))
                .text(
                        "The records are cut into stretches of that length, called horizons. A box holds the middle half of the calls, its line is their median, and its whiskers reach the"
                                + " smallest and the largest.");
        addRows(
                section,
                figures(
                        "2. Share of the peak given back (normalized flexibility)",
                        FlexCharts::normalizedByHour,
                        study -> "The median of "
                                + Text.count(study.singleCall().calls(), "call") + " is "
                                + Text.percent(study.singleCall().medianNormalized()) + "."),
                figures(
                        "3. Share of the load at the call (relative flexibility)",
                        FlexCharts::relativeByHour,
                        FlexPage::relativeCaption));
        section.add(HtmlBlocks.columns(figures(
                "By day of the horizon",
                FlexCharts::relativeByDay,
                study -> "A steady fall towards the last day would be an effect of where the horizon is cut.")));
    }

    private static String relativeCaption(FlexStudy study) {
        Double queueShare = study.singleCall().queueShare();
        return "The median is " + FlexWords.percent(study.singleCall().medianRelative()) + "."
                + (queueShare == null ? "" : " Of the power shed, " + Text.percent(queueShare) + " needs no delay.");
    }

    private void manyCalls() {
        if (first.multiCall().isEmpty()) {
            return;
        }
        Section section = page.section("Many calls", "If it calls often")
                .text("The calls share the jobs' slack, so each gets less. These schedules make the sum of the calls as"
                        + " large as they can, and may give a single call nothing; only a firm size can be promised.")
                .add(HtmlBlocks.columns(figures(
                        "4. The mean call",
                        FlexCharts::manyCalls,
                        study -> "Bands reach one standard deviation either way, over "
                                + Text.count(study.multiCall().get(0).draws(), "random draw") + ".")));
        studies.forEach(study -> section.add(sizes(study)));
        Section costs = page.section("Cost", "What it costs the jobs");
        studies.forEach(study -> costs.add(costs(study)));
    }

    private Html sizes(FlexStudy study) {
        String unit = study.powerUnit().symbol();
        HtmlTable<FlexMultiCall> table = byCalls(study)
                .number("In a horizon", FlexMultiCall::calls)
                .number("Mean call, " + unit, FlexMultiCall::meanSize)
                .number("Upper bound, " + unit, FlexMultiCall::meanUpperBound)
                .number("Gap", FlexMultiCall::meanGap, Text::percent)
                .number("Of the peak", FlexMultiCall::meanNormalized, Text::percent)
                .number("Of the baseline", FlexMultiCall::meanRelative, Text::percent);
        if (study.singleCall().queueShare() != null) {
            table.number("Needs no delay", FlexMultiCall::queueShare, Text::percent);
        }
        return HtmlBlocks.figure(
                titled("How far from the best possible", study),
                table.html(),
                "The mean call comes from schedules that keep every rule. No schedule can pass the upper bound.");
    }

    private Html costs(FlexStudy study) {
        return HtmlBlocks.figure(
                titled("In a horizon of " + Text.count(study.horizonDays(), "day"), study),
                byCalls(study)
                        .number("Preemptions", many -> Math.round(many.cost().preemptions()))
                        .number(
                                "Extra " + study.sizeUnit().symbol().replaceFirst("s$", "-hours"),
                                many -> Math.round(many.cost().extraHours()))
                        .number("Jobs that end late", many -> many.cost().delayedShare(), Text::percent)
                        .number("Median delay", many -> many.cost().medianDelayMinutes(), FlexPage::duration)
                        .number("95th percentile", many -> many.cost().p95DelayMinutes(), FlexPage::duration)
                        .number("Longest", many -> many.cost().largestDelayMinutes(), FlexPage::duration)
                        .number("Largest growth", many -> many.cost().largestRelativeDelay(), Text::percent)
                        .html(),
                "Delays are those of the jobs that end late; the schedules do not seek the least cost. Rounding to whole"
                        + " steps can let a short job's time grow by more than "
                        + ReportWords.plainPercent(study.maxDelay())
                        + ", and can hide the extra work of a job that is seldom preempted.");
    }

    private static HtmlTable<FlexMultiCall> byCalls(FlexStudy study) {
        return new HtmlTable<>(study.multiCall()).text("Calls a year", many -> Text.number(many.callsPerYear()));
    }

    private static String duration(double minutes) {
        return Text.duration(60 * minutes);
    }

    private void day() {
        page.section("One day", "A day with several calls")
                .add(HtmlBlocks.columns(
                        figures("5. Scheduled against baseline power", FlexCharts::day, this::dayCaption)));
    }

    private String dayCaption(FlexStudy study) {
        Instant noon = study.day().get(study.day().size() / 2).start();
        return (result.relativeTimes() ? "" : FlexWords.time(study, "EEEE d MMMM yyyy'. '", noon))
                + "Work that is put off may be made up on later days.";
    }

    private void sweeps() {
        if (first.sweeps().isEmpty()) {
            return;
        }
        List<Html> charts = new ArrayList<>();
        for (FlexStudy.Parameter parameter : FlexStudy.Parameter.values()) {
            for (FlexStudy study : studies) {
                List<FlexStudy.SweepPoint> points = FlexWords.sweep(study, parameter);
                if (!points.isEmpty()) {
                    charts.add(HtmlBlocks.figure(
                            titled(FlexWords.parameter(parameter), study),
                            new FlexCharts(result, study).sweep(points),
                            ""));
                }
            }
        }
        FlexMultiCall point = first.sweeps().get(0).result();
        page.section("Sweeps", "If the terms were different")
                .text("One term changes at a time, at " + Text.number(point.callsPerYear()) + " calls a year.")
                .add(HtmlBlocks.columns(charts));
    }

    private void fileCalls() {
        if (first.fileCalls().isEmpty()) {
            return;
        }
        Section section = page.section("Your calls", "The calls that you gave");
        for (FlexStudy study : studies) {
            String unit = study.powerUnit().symbol();
            List<FlexStudy.FileCall> calls = study.fileCalls();
            section.add(HtmlBlocks.figure(
                    titled(Text.count(calls.size(), "call"), study),
                    new HtmlTable<>(calls.stream().limit(MOST_CALLS_LISTED).toList())
                            .sortable()
                            .text("Start", call -> FlexWords.time(study, "yyyy-MM-dd HH:mm", call.start()))
                            .number("Minutes", FlexStudy.FileCall::minutes)
                            .number("Baseline, " + unit, FlexStudy.FileCall::baseline)
                            .number("Shed, " + unit, FlexStudy.FileCall::size)
                            .html(),
                    calls.size() > MOST_CALLS_LISTED ? "The first " + MOST_CALLS_LISTED + "; flex.json has all." : ""));
        }
    }

    private void method() {
        List<String> notes = new ArrayList<>(result.assumptions());
        if (result.period() != null) {
            notes.add(0, "The records cover " + DataPeriod.describe(result.period()) + ".");
        }
        for (FlexStudy study : studies) {
            String subject = studies.size() == 1 ? "The jobs" : "The jobs of " + study.title();
            if (study.merging() != null) {
                notes.add(subject + " were merged " + FlexWords.merging(study.merging()) + ".");
            }
            if (study.firm() != null) {
                notes.add(subject + " could give a firm size of at most "
                        + FlexWords.power(study, study.firm().upperBound()) + " on these draws, under any schedule.");
            }
        }
        page.section("Method", "Method and assumptions")
                .text(
                        "The problem is that of Zhou, Paredes, Essayeh and Morstyn, “Evaluating and Comparing the"
                                + " Potentials in Primary Response for GPU and CPU Data Centers”. Figures 1 to 5 follow theirs.")
                .add(HtmlBlocks.list(notes))
                .add(HtmlBlocks.figure(
                        "What became of the jobs",
                        new HtmlTable<>(studies)
                                .name("Cluster", FlexStudy::title)
                                .number("Studied", study -> study.jobs().studied())
                                .number(
                                        "Too short for a step",
                                        study -> study.jobs().tooShort())
                                .number("Too large", study -> study.jobs().oversize())
                                .number("No size or time", study -> study.jobs().incomplete())
                                .number(
                                        "Hours that may pause",
                                        study -> study.jobs().pausableShare(),
                                        Text::percent)
                                .number("Mean wait", study -> 60 * study.jobs().meanWaitHours(), FlexPage::duration)
                                .number(
                                        "Capacity lifted",
                                        study -> study.capacity().liftedShare(),
                                        Text::percent)
                                .html(),
                        "Each attempt that ran counts as a job."));
    }
}
