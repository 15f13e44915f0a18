package dev.headroom.model;

import dev.headroom.core.Numbers;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What one source says about an attempt's use of its GPUs. Null is unknown.
 *
 * @param utilization used GPUs / requested GPUs, at most 1
 * @param capped whether the source said more than 1
 * @param sampled whether it was worked out from the samples table, not reported with the attempt
 * @param memoryShare peak memory used / memory present, as a mean over the attempt's GPUs
 * @param measuredGpus how many of the attempt's GPUs have a figure of their own
 * @param idleGpus how many of those did no work
 * @param longestIdleSeconds the longest stretch in which none of its GPUs worked
 * @param meanWatts the mean draw of all the attempt's GPUs together
 * @param peakWatts the sum of its GPUs' highest draws
 * @param sampleCoverage samples present / samples expected
 * @param idleness when and where it was idle; null without samples
 * @param overTime null where the use is even, or its course is unknown
 */
public record Measurement(
        InputPath inputPath,
        Basis basis,
        double utilization,
        boolean capped,
        boolean sampled,
        @Nullable Double memoryShare,
        @Nullable Integer measuredGpus,
        @Nullable Integer idleGpus,
        @Nullable Double longestIdleSeconds,
        @Nullable Double meanWatts,
        @Nullable Double peakWatts,
        @Nullable Double sampleCoverage,
        @Nullable Idleness idleness,
        @Nullable UseOverTime overTime)
        implements Serializable {

    /** A figure that came with the job's record; one above 1 is capped, and marked so. */
    public static Measurement reported(InputPath inputPath, Basis basis, double utilization) {
        return new Measurement(
                inputPath,
                basis,
                Math.min(1, utilization),
                Numbers.below(1, utilization),
                false,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    /** As a figure that came with the job's record, which no later join replaces. */
    public Measurement asReported() {
        return copy(utilization, false, memoryShare, measuredGpus, idleGpus, meanWatts, peakWatts, overTime);
    }

    /** Returns the means of a part of the run, which are these multiples of the whole run's. */
    Measurement scaled(double utilizationFactor, double powerFactor) {
        Double watts = Numbers.product(meanWatts, powerFactor);
        return copy(
                utilization * utilizationFactor, sampled, memoryShare, measuredGpus, idleGpus, watts, peakWatts, null);
    }

    public Measurement withOverTime(@Nullable UseOverTime course) {
        return copy(utilization, sampled, memoryShare, measuredGpus, idleGpus, meanWatts, peakWatts, course);
    }

    public Measurement withMemoryShare(@Nullable Double share) {
        return copy(utilization, sampled, share, measuredGpus, idleGpus, meanWatts, peakWatts, overTime);
    }

    public Measurement withGpus(int measured, int idle) {
        return copy(utilization, sampled, memoryShare, measured, idle, meanWatts, peakWatts, overTime);
    }

    public Measurement withWatts(@Nullable Double mean, @Nullable Double peak) {
        return copy(utilization, sampled, memoryShare, measuredGpus, idleGpus, mean, peak, overTime);
    }

    private Measurement copy(
            double use,
            boolean fromSamples,
            @Nullable Double memory,
            @Nullable Integer measured,
            @Nullable Integer idle,
            @Nullable Double mean,
            @Nullable Double peak,
            @Nullable UseOverTime course) {
        return new Measurement(
                inputPath,
                basis,
                use,
                capped,
                fromSamples,
                memory,
                measured,
                idle,
                longestIdleSeconds,
                mean,
                peak,
                sampleCoverage,
                idleness,
                course);
    }
}
