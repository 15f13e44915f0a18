package dev.headroom.report;

import static dev.headroom.report.Chart.largest;
import static dev.headroom.report.Chart.values;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.FlexMultiCall;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexSingleCall;
import dev.headroom.result.FlexStudy;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The charts of one flexibility study. */
final class FlexCharts {
    private static final double BOX_WIDTH = 0.62;
    private static final String OF_PEAK = "Share of the peak";
    private static final String OF_BASELINE = "Share of the baseline at the call";

    private final FlexStudy study;
    private final boolean calendar;
    private final List<DataPeriod.Stretch> gaps;

    FlexCharts(FlexResult result, FlexStudy study) {
        this.study = study;
        calendar = !result.relativeTimes();
        gaps = result.period() == null ? List.of() : result.period().gaps();
    }

    /** Returns a figure of the baseline over time. It is unknown in the gaps of the records. */
    private double[] baseline(Function<FlexStudy.Period, Double> figure) {
        return values(
                study.timeline(),
                period -> gaps.stream()
                                .anyMatch(gap -> !period.start().isBefore(gap.from())
                                        && period.start().isBefore(gap.to()))
                        ? null
                        : figure.apply(period));
    }

    Html load() {
        double[] load = baseline(FlexStudy.Period::load);
        double[] capacity = values(study.timeline(), FlexStudy.Period::capacity);
        Axis y = Axis.numbers(study.sizeUnit().symbol(), largest(load, capacity));
        return new Chart("The baseline's load and the capacity over time", period(), y)
                .area("Baseline", ChartColour.MAIN, times(), load)
                .line("Capacity", ChartColour.INK, times(), capacity)
                .html();
    }

    Html power() {
        double[] power = baseline(FlexStudy.Period::power);
        return new Chart("The baseline's power over time", period(), Axis.numbers(powerTitle(), largest(power)))
                .area("Baseline", ChartColour.MAIN, times(), power)
                .html();
    }

    private String powerTitle() {
        return study.powerUnit().symbol() + (study.watts() == null ? "" : " above idle");
    }

    private double[] times() {
        return values(study.timeline(), period -> (double) period.start().getEpochSecond());
    }

    private Axis period() {
        List<FlexStudy.Period> timeline = study.timeline();
        return Axis.time(
                timeline.get(0).start(), timeline.get(timeline.size() - 1).start(), ZoneId.of(study.zone()), calendar);
    }

    Html normalizedByHour() {
        return boxes(hours(), OF_PEAK, study.singleCall().byHour(), 0, FlexSingleCall.Group::normalized);
    }

    Html relativeByHour() {
        return boxes(hours(), OF_BASELINE, study.singleCall().byHour(), 0, FlexSingleCall.Group::relative);
    }

    Html relativeByDay() {
        List<String> days = IntStream.rangeClosed(1, study.horizonDays())
                .mapToObj(Integer::toString)
                .toList();
        return boxes(
                Axis.categories("Day of the horizon", days),
                OF_BASELINE,
                study.singleCall().byDay(),
                1,
                FlexSingleCall.Group::relative);
    }

    private Axis hours() {
        return Axis.categories(
                "Time of day" + (calendar ? " (" + study.zone() + ")" : ""),
                IntStream.range(0, 24)
                        .mapToObj(hour -> String.format(Locale.ROOT, "%02d:00", hour))
                        .toList());
    }

    private static Html boxes(
            Axis x,
            String measure,
            List<FlexSingleCall.Group> groups,
            int first,
            Function<FlexSingleCall.Group, FlexSingleCall.@Nullable Box> figure) {
        List<Chart.Box> boxes = new ArrayList<>();
        for (FlexSingleCall.Group group : groups) {
            FlexSingleCall.Box box = figure.apply(group);
            if (box != null) {
                boxes.add(new Chart.Box(
                        group.at() - first,
                        box.min(),
                        box.lowerQuartile(),
                        box.median(),
                        box.upperQuartile(),
                        box.max()));
            }
        }
        return new Chart("Box plots of one call's size", x, Axis.percents(measure, 1))
                .boxes("One call", ChartColour.MAIN, BOX_WIDTH, boxes)
                .html();
    }

    Html manyCalls() {
        List<FlexMultiCall> many = study.multiCall();
        Axis x = Axis.categories(
                "Calls a year",
                many.stream().map(point -> Text.number(point.callsPerYear())).toList());
        Chart chart = new Chart("The mean call by the number of calls", x, Axis.percents("Mean call", 1));
        spread(
                chart,
                "Of the baseline",
                ChartColour.WASTE,
                values(many, FlexMultiCall::meanRelative),
                values(many, point -> requireNonNullElse(point.deviationRelative(), 0.0)));
        spread(
                chart,
                "Of the peak",
                ChartColour.MAIN,
                values(many, FlexMultiCall::meanNormalized),
                values(many, point -> requireNonNullElse(point.deviationNormalized(), 0.0)));
        return chart.html();
    }

    private static void spread(Chart chart, String name, ChartColour tone, double[] means, double[] deviations) {
        double[] places = IntStream.range(0, means.length).asDoubleStream().toArray();
        double[] lows = new double[means.length];
        double[] highs = new double[means.length];
        Arrays.setAll(lows, i -> means[i] - deviations[i]);
        Arrays.setAll(highs, i -> means[i] + deviations[i]);
        chart.band("", tone, places, lows, highs).line(name, tone, places, means);
    }

    Html day() {
        List<FlexStudy.Step> day = study.day();
        Instant midnight = day.get(0).start();
        long step = Duration.between(midnight, day.get(1).start()).toSeconds();
        // Power holds through a step, so each value is drawn at its start and again at its end.
        double[] times = day.stream()
                .flatMapToDouble(at -> DoubleStream.of(
                        (double) at.start().getEpochSecond(),
                        (double) at.start().getEpochSecond() + step - 1))
                .toArray();
        double[] baseline = Chart.level(values(day, FlexStudy.Step::baseline));
        double[] scheduled = Chart.level(values(day, FlexStudy.Step::scheduled));
        Axis x = Axis.time(midnight, midnight.plusSeconds(step * day.size()), ZoneId.of(study.zone()), true);
        Axis y = Axis.numbers(powerTitle(), largest(baseline, scheduled));
        double[] called = Chart.level(values(day, at -> at.called() ? y.most() : Double.NaN));
        return new Chart("Scheduled and baseline power on one day", x, y)
                .band("Call", ChartColour.WASTE, times, new double[times.length], called)
                .line("Baseline", ChartColour.SECOND, times, baseline)
                .line("Scheduled", ChartColour.MAIN, times, scheduled)
                .html();
    }

    Html sweep(List<FlexStudy.SweepPoint> points) {
        Axis x = Axis.categories("", points.stream().map(FlexWords::sweptValue).toList());
        double[] bounds = values(points, point -> point.result().meanUpperBound());
        Axis y = Axis.numbers("Mean call, " + study.powerUnit().symbol(), largest(bounds));
        double[] sizes = values(points, point -> point.result().meanSize());
        return new Chart("The mean call at each value", x, y)
                .bars(
                        new Chart.Bars("Scheduled", ChartColour.MAIN, sizes),
                        new Chart.Bars("Upper bound", ChartColour.MUTED, bounds))
                .html();
    }
}
