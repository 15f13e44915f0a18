package dev.headroom.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.headroom.core.Internal;
import dev.headroom.core.Warning;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A replay of the recorded jobs under a scheduler that knows only the past. The fields are those of {@code
 * simulation.json}, which docs/simulation.md defines. Null is unknown or not asked for.
 *
 * @param sizeUnit of jobs and capacity
 * @param unit of loads and commitments: kilowatts above idle, or else the size unit
 * @param scheduler that of the pool with the most jobs
 * @param poolOrigin null, and {@code pools} empty, in results of earlier releases
 * @param currency that of the site file
 * @param from with {@code to}, the time in which jobs were submitted, within {@code period}
 * @param period that the records cover
 * @param jobs the attempts that were replayed
 * @param meanWaitSeconds in the table of runs, so with the calls if a commitment was given
 * @param watts where the kilowatts come from
 * @param cappableShare of the jobs' hours, on GPUs with a cap curve; 0 where caps are off
 * @param calls how the given commitment fared
 * @param noOffer why there is no offer, where one was sought
 * @param baseline the replay without calls
 * @param alternatives right-sizing and ending idle jobs, replayed unasked to stand beside a purchase
 * @param timeline the baseline's mean load over equal periods
 */
public record Simulation(
        int formatVersion,
        String cluster,
        FlexStudy.Unit sizeUnit,
        FlexStudy.Unit unit,
        Scheduler scheduler,
        @Nullable FleetOrigin poolOrigin,
        List<PoolFit> pools,
        @Nullable String currency,
        String zone,
        Instant from,
        Instant to,
        @Nullable DataPeriod period,
        long jobs,
        double meanWaitSeconds,
        FlexStudy.@Nullable Watts watts,
        double cappableShare,
        @Nullable Calls calls,
        @Nullable Offer offer,
        @Nullable String noOffer,
        Outcome baseline,
        @Nullable Waits recordedWaits,
        List<WhatIf> whatIfs,
        List<WhatIf> alternatives,
        List<Load> timeline,
        boolean synthetic,
        boolean relativeTimes,
        List<String> assumptions,
        List<String> warnings,
        // An assessment words these again, with or without pseudonyms. Earlier releases did not store them.
        @Internal @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        List<Warning> warningData,

        Map<String, Object> settings)
        implements Result {
    @Internal
    public Simulation {}

    /** The rule by which queued jobs start. */
    public enum Scheduler implements Labelled {
        /** Only the head of the queue. */
        FIFO,
        /** Also later jobs that do not delay the head. */
        EASY,
        /** Every job that fits, in the order of the queue. */
        FIRST_FIT
    }

    /**
     * A pool, its scheduler, and how near its replay comes to the records. The waits are null where under half of its
     * jobs have a recorded one.
     *
     * @param fitted whether the scheduler was chosen by its fit, and not given or assumed
     * @param fits whether the two means lie within a factor of two
     * @param tried the mean wait under each scheduler
     */
    public record PoolFit(
            String name,
            double meanCapacity,
            FleetOrigin sizeOrigin,
            Scheduler scheduler,
            boolean fitted,
            @Nullable Double recordedMeanSeconds,
            @Nullable Double replayedMeanSeconds,
            @Nullable Boolean fits,
            List<SchedulerWait> tried) {}

    /** A pool's mean wait under one scheduler. */
    public record SchedulerWait(Scheduler scheduler, double meanSeconds) {}

    /** The calls in the tables. */
    public record Calls(double commitment, long count, long met, UserCost cost) {}

    /**
     * What calls cost users.
     *
     * @param hoursLost in the size unit: pauses, restarts and slowing
     * @param lateShare of the jobs, against the replay without calls
     */
    public record UserCost(double hoursLost, @Nullable Double lateShare, List<Late> bySize, List<Late> byLength) {}

    /** The share of a group of jobs that ends late. */
    public record Late(String group, long jobs, double share) {}

    /**
     * The time from submission to start.
     *
     * @param boundedSlowdown the mean of turnaround over run time, which counts as ten seconds at least
     */
    public record Waits(
            String group,
            long jobs,
            double meanSeconds,
            double medianSeconds,
            double p95Seconds,
            double boundedSlowdown) {}

    /**
     * One replay's figures.
     *
     * @param occupancy held over installed devices, in the period
     * @param setAside the jobs that are larger than their pool
     * @param cost of the electricity alone
     */
    public record Outcome(
            double meanCapacity,
            @Nullable Double occupancy,
            long setAside,
            @Nullable Waits waits,
            List<Waits> waitsBySize,
            List<Waits> waitsByPool,
            @Nullable Double energyKwh,
            @Nullable Double cost,
            @Nullable Double carbonKg) {}

    /**
     * A scenario beside the baseline.
     *
     * @param changedJobs those that it resizes, ends or caps for their whole run
     * @param pool that gets its added devices
     * @param waitHoursSaved by all jobs together in the period; null where it runs other jobs than the baseline
     * @param purchaseCost of the added devices, where the site file has their price
     * @param hoursFreed that resized or ended jobs no longer hold, and {@code hoursFreedValue} at their pools' prices
     * @param killedJobs those that its idle timeout would have ended before their work was done; null without a timeout
     * @param workKilledGpuHours all the work of those jobs, which is the most that they would have lost
     * @param upperBound whether its gain is the most that could come of it; null in results of earlier releases
     * @param unfitPools the pools that it changes whose replay is not within a factor of two of their recorded waits
     */
    public record WhatIf(
            String name,
            long changedJobs,
            Outcome outcome,
            Ratios toBaseline,
            @Nullable String pool,
            @Nullable Double waitHoursSaved,
            @Nullable Double purchaseCost,
            @Nullable Double costPerWaitHourSaved,
            @Nullable Double hoursFreed,
            @Nullable Double hoursFreedValue,
            @Nullable Long killedJobs,
            @Nullable Double workKilledGpuHours,
            @Nullable Boolean upperBound,
            List<String> unfitPools) {}

    /** A scenario's figures over the baseline's; null where the baseline's is zero or unknown. */
    public record Ratios(
            @Nullable Double occupancy,
            @Nullable Double meanWait,
            @Nullable Double medianWait,
            @Nullable Double p95Wait,
            @Nullable Double boundedSlowdown,
            @Nullable Double energy,
            @Nullable Double cost,
            @Nullable Double carbon) {}

    /** The mean load from this time to the next. */
    public record Load(Instant start, double load) {}
}
