package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.result.Assessment;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.PoolUse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** An assessment's timeline. Each value is a mean, drawn level from the start of its interval to the end. */
final class TimeChart {
    private final ClusterProfile profile;
    private final boolean gaps;
    private final List<Assessment.Interval> intervals;

    TimeChart(Assessment assessment) {
        profile = assessment.profile();
        gaps = assessment.ace().period() != null
                && !assessment.ace().period().gaps().isEmpty();
        intervals = assessment.usage().timeline();
    }

    boolean isEmpty() {
        return intervals.isEmpty();
    }

    String caption() {
        Assessment.Interval first = intervals.get(0);
        return "Means over "
                + Text.duration(
                        (double) Duration.between(first.start(), first.end()).toSeconds()) + "."
                + (gaps ? " A gap in the records is blank, and enters no mean or cap." : "")
                + (profile.startsRecorded()
                        ? ""
                        : " Runs without a recorded start are counted back from their end, or else placed as if they never waited, so the load may pass the cluster's size.");
    }

    Html gpus(boolean measured) {
        double[] allocated = values(Assessment.Interval::gpusAllocated);
        double[] installed = values(Assessment.Interval::gpusInstalled);
        Chart chart = chart("GPUs over time", "GPUs", allocated, installed);
        if (measured) {
            double[] used = values(Assessment.Interval::gpusUsed);
            double[] known = values(interval -> interval.gpusUsed() == null ? null : interval.gpusMeasured());
            chart.area("Used", ChartColour.MAIN, times(), used)
                    .layer("Unused", ChartColour.WASTE, times(), used, known)
                    .layer(
                            "Not measured",
                            ChartColour.MUTED,
                            times(),
                            values(Assessment.Interval::gpusMeasured),
                            allocated);
        } else {
            chart.area("Allocated", ChartColour.MAIN, times(), allocated);
        }
        if (Arrays.stream(installed).anyMatch(Double::isFinite)) {
            chart.line("Installed", ChartColour.INK, times(), installed);
        }
        return chart.html();
    }

    Html power(String origin, Assessment.@Nullable PowerCap cap) {
        double[] reserved = values(Assessment.Interval::reservedKw);
        double[] drawn = values(Assessment.Interval::drawnKw);
        Chart chart = chart("GPU power over time", "kW", reserved, drawn)
                .area("Reserved", ChartColour.MUTED, times(), reserved)
                .area("Drawn, " + origin, ChartColour.MAIN, times(), drawn);
        return (cap == null ? chart : chart.rule("Cap", ChartColour.INK, cap.capKw())).html();
    }

    /** Draws a pool's GPUs, with those that waiting jobs asked for on top of those allocated. */
    Html occupancy(PoolUse pool) {
        List<PoolUse.Occupancy> means = new ArrayList<>();
        for (PoolUse.Occupancy mean : pool.occupancy()) {
            Instant reached =
                    means.isEmpty() ? mean.start() : means.get(means.size() - 1).end();
            if (reached.isBefore(mean.start())) {
                means.add(new PoolUse.Occupancy(reached, mean.start(), null, Double.NaN, Double.NaN));
            }
            means.add(mean);
        }
        double[] times = means.stream()
                .flatMapToDouble(mean -> edges(mean.start(), mean.end()))
                .toArray();
        double[] installed = Chart.level(Chart.values(means, PoolUse.Occupancy::gpusInstalled));
        double[] held = Chart.level(Chart.values(means, PoolUse.Occupancy::gpusAllocated));
        double[] asked = Chart.level(Chart.values(means, mean -> mean.gpusAllocated() + mean.gpusWaiting()));
        Chart chart = chart(
                        "GPUs held and waited for over time",
                        "GPUs",
                        means.get(0).start(),
                        means.get(means.size() - 1).end(),
                        asked,
                        installed)
                .area("Held", ChartColour.MAIN, times, held);
        if (pool.occupancy().stream().anyMatch(mean -> mean.gpusWaiting() > 0)) {
            chart.layer("Waited for", ChartColour.WASTE, times, held, asked);
        }
        if (pool.gpus() != null) {
            chart.line(
                    FleetWords.inferred(pool) ? "Installed, inferred" : "Installed", ChartColour.INK, times, installed);
        }
        return chart.html();
    }

    private Chart chart(String description, String unit, double[] first, double[] second) {
        return chart(
                description,
                unit,
                intervals.get(0).start(),
                intervals.get(intervals.size() - 1).end(),
                first,
                second);
    }

    private Chart chart(String description, String unit, Instant from, Instant to, double[] first, double[] second) {
        Axis x = Axis.time(from, to, ZoneId.of(profile.zone()), profile.calendar());
        return new Chart(description, x, Axis.numbers(unit, Chart.largest(first, second)));
    }

    private double[] times() {
        return intervals.stream()
                .flatMapToDouble(interval -> edges(interval.start(), interval.end()))
                .toArray();
    }

    private static DoubleStream edges(Instant start, Instant end) {
        return DoubleStream.of(start.toEpochMilli() / 1e3, (end.toEpochMilli() - 1) / 1e3);
    }

    private double[] values(Function<Assessment.Interval, @Nullable Double> figure) {
        return Chart.level(Chart.values(intervals, figure));
    }
}
