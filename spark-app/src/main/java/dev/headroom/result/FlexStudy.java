package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The flexibility of one cluster's GPU jobs, or of its CPU-only jobs.
 *
 * @param sizeUnit of jobs, load and capacity; {@link Unit#GPUS} marks a GPU study
 * @param powerUnit of calls and power: kilowatts above idle, or else the size unit
 * @param zone of days and times of day
 * @param from the start of the first horizon
 * @param to the end of the last horizon
 * @param peakPower the baseline's peak, by which sizes are normalized
 * @param watts null unless the power unit is kilowatts
 * @param timeline the baseline, as means over at most a thousand equal periods
 * @param day one day with several calls, step by step
 * @param fileCalls the calls that were read from a file
 */
public record FlexStudy(
        String cluster,
        Unit sizeUnit,
        Unit powerUnit,
        Baseline baseline,
        String zone,
        Instant from,
        Instant to,
        int horizons,
        int horizonDays,
        double callMinutes,
        double maxDelay,
        double peakPower,
        Jobs jobs,
        Capacity capacity,
        @Nullable Watts watts,
        @Nullable Merging merging,
        FlexSingleCall singleCall,
        List<FlexMultiCall> multiCall,
        @Nullable Firm firm,
        List<SweepPoint> sweeps,
        List<FileCall> fileCalls,
        List<Period> timeline,
        List<Step> day) {

    /** Such as "Venus (GPU jobs)". */
    public String title() {
        return cluster + (sizeUnit == Unit.GPUS ? " (GPU jobs)" : " (CPU jobs)");
    }

    public enum Unit implements Labelled {
        GPUS,
        NODES,
        CPUS,
        KILOWATTS;

        /** As it is written after a number. */
        public String symbol() {
            return switch (this) {
                case GPUS -> "GPUs";
                case NODES -> "nodes";
                case CPUS -> "CPUs";
                case KILOWATTS -> "kW";
            };
        }
    }

    /** Where the jobs' undisturbed starts come from. */
    public enum Baseline implements Labelled {
        /** A replay in strict order of submission. */
        FIFO,
        /** The records. */
        OBSERVED
    }

    /** What a sweep varies. */
    public enum Parameter implements Labelled {
        /** The allowed delay, as a fraction. */
        DELAY,
        /** In minutes. */
        CALL_LENGTH,
        /** The minutes of work that one preemption adds. */
        PREEMPTION
    }

    /**
     * What became of the jobs; each attempt that ran counts as one.
     *
     * @param tooShort left with no step by rounding
     * @param oversize larger than the cluster
     * @param incomplete without a size, or without the times that the baseline needs
     * @param pausableShare of the studied jobs' hours
     * @param meanWaitHours in the baseline
     */
    public record Jobs(
            long studied, long tooShort, long oversize, long incomplete, double pausableShare, double meanWaitHours) {}

    /**
     * The stated capacity, and how far it was lifted where the baseline exceeds it.
     *
     * @param liftedShare of the steps
     */
    public record Capacity(double largest, double peakLoad, long liftedSteps, double liftedShare, double largestLift) {}

    /**
     * Where the kilowatts come from, as shares of the studied jobs' hours.
     *
     * @param modelledShare draw modelled from measured utilization
     * @param assumedShare neither draw nor utilization is known
     */
    public record Watts(
            double measuredShare,
            double modelledShare,
            double assumedShare,
            @Nullable Double pue) {}

    /**
     * How well the baseline of the merged jobs follows that of the real ones.
     *
     * @param meanAbsoluteError over the real baseline's peak
     */
    public record Merging(long mergedJobs, @Nullable Double r2, double meanAbsoluteError) {}

    /**
     * What can be promised: the size that every call of a horizon gets, in a share of the draws.
     *
     * @param calls in each horizon
     * @param reliability that share
     * @param size in the study's power unit
     * @param upperBound no schedules give a larger {@code size} on these draws
     */
    public record Firm(
            int calls,
            double callsPerYear,
            int draws,
            double reliability,
            double size,
            double upperBound,
            double normalized,
            @Nullable Double kilowatts,
            @Nullable Double pricePerKilowattYear,
            @Nullable Double yearlyRevenue) {}

    /** The result with one parameter changed. */
    public record SweepPoint(Parameter parameter, double value, FlexMultiCall result) {}

    /** A call, widened to whole steps. Its figures are null if it lies outside the studied period. */
    public record FileCall(
            Instant start,
            double minutes,
            @Nullable Double baseline,
            @Nullable Double size) {}

    /** Load and capacity are in the size unit, and power is in the power unit. */
    public record Period(Instant start, double load, double capacity, double power) {}

    /** Power without and with the calls. */
    public record Step(Instant start, double baseline, double scheduled, boolean called) {}
}
