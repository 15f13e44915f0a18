package dev.headroom.ingest.join;

import dev.headroom.model.Span;
import dev.headroom.model.UseOverTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a run's {@link UseOverTime} from the time bins of its hosts and days. */
final class UseCurves {
    private final int binMillis;
    private final int first;

    /** The run's milliseconds in each bin. Only the first and the last bin can be partial. */
    private final double[] lengths;

    private final int bridgedBins;

    private UseCurves(TimeBins work, Span sampled, int sampleStepMillis) {
        binMillis = work.binMillis();
        first = work.binOf(sampled.from());
        lengths = new double[work.binOf(sampled.to() - 1) - first + 1];
        Arrays.fill(lengths, binMillis);
        lengths[0] -= (double) (sampled.from() - (long) first * binMillis);
        lengths[lengths.length - 1] -= (double) ((long) (first + lengths.length) * binMillis - sampled.to());
        bridgedBins = 1 + 2 * sampleStepMillis / binMillis;
    }

    /**
     * Returns null for a run whose use is even.
     *
     * @param utilization the run's mean, to which the curve is fitted
     * @param absentIsIdle whether a GPU without samples did no work, while other GPUs have samples
     */
    static @Nullable UseOverTime of(
            List<PartialUse> partials, Span run, int sampleStepMillis, double utilization, boolean absentIsIdle) {
        int width = TimeBins.widthFor(run.millis());
        if (run.from() / width == (run.to() - 1) / width) {
            return null;
        }
        TimeBins work = added(partials, PartialUse::work, width);
        Span sampled = work.span().within(run);
        if (sampled.millis() == 0) {
            return null;
        }
        UseCurves curves = new UseCurves(work, sampled, sampleStepMillis);
        double[] use = curves.means(work, absentIsIdle);
        if (use == null) {
            return null;
        }
        curves.fit(use, utilization);
        return UseOverTime.of(curves.first, width, use, curves.means(added(partials, PartialUse::power, width), false));
    }

    private static TimeBins added(List<PartialUse> partials, Function<PartialUse, TimeBins> binsOf, int width) {
        List<TimeBins> parts = partials.stream()
                .map(binsOf)
                .filter(bins -> bins.span().millis() > 0)
                .toList();
        TimeBins all = new TimeBins(width);
        parts.stream().map(TimeBins::span).reduce(Span::spanning).ifPresent(all::reserve);
        parts.forEach(bins -> all.add(bins, 1));
        return all;
    }

    /**
     * Returns each bin's mean, or null if no bin has a sample. A gap of a few scrapes takes the value before it, and a
     * longer one the mean of the run.
     */
    private double @Nullable [] means(TimeBins bins, boolean absentIsIdle) {
        if (bins.span().millis() == 0) {
            return null;
        }
        double[] means = new double[lengths.length];
        double total = 0;
        double sampledMillis = 0;
        for (int i = 0; i < means.length; i++) {
            double weight = bins.weight(first + i);
            means[i] = weight == 0 ? Double.NaN : bins.sum(first + i) / (absentIsIdle ? lengths[i] : weight);
            total += weight == 0 ? 0 : means[i] * lengths[i];
            sampledMillis += weight == 0 ? 0 : lengths[i];
        }
        if (sampledMillis == 0) {
            return null;
        }
        for (int from = 0; from < means.length; from++) {
            int end = from;
            while (end < means.length && Double.isNaN(means[end])) {
                end++;
            }
            if (end > from) {
                boolean brief = end - from <= bridgedBins;
                Arrays.fill(means, from, end, brief ? means[from > 0 ? from - 1 : end] : total / sampledMillis);
                from = end;
            }
        }
        return means;
    }

    /** Scales a curve to a mean. No bin goes above 1: the others take what a full one cannot hold. */
    private void fit(double[] curve, double mean) {
        double target = 0;
        double present = 0;
        for (int i = 0; i < curve.length; i++) {
            target += mean * lengths[i];
            present += curve[i] * lengths[i];
        }
        double factor = present == 0 ? 0 : target / present;
        double excess = present == 0 ? target : 0;
        // The bins that have work take the excess first, and the idle ones only what is left.
        double[] room = new double[2];
        for (int i = 0; i < curve.length; i++) {
            double scaled = curve[i] * factor;
            curve[i] = Math.min(1, scaled);
            excess += (scaled - curve[i]) * lengths[i];
            room[curve[i] > 0 ? 0 : 1] += (1 - curve[i]) * lengths[i];
        }
        if (excess > 1e-9 * target) {
            double working = room[0] == 0 ? 0 : Math.min(1, excess / room[0]);
            double idle = room[1] == 0 ? 0 : Math.min(1, (excess - working * room[0]) / room[1]);
            Arrays.setAll(curve, i -> curve[i] + (1 - curve[i]) * (curve[i] > 0 ? working : idle));
        }
    }
}
