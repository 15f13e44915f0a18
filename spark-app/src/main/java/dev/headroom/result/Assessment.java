package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's scores, what to do next and the evidence, as docs/assessment.md defines them. Null is unknown.
 *
 * @param sha256 of this record's JSON with this field empty
 * @param inputSha256 of the selected jobs and their measurements, whatever files they came from
 * @param actions ATLAS, the best first
 * @param recoverable null where no job has a remedy
 * @param pools those that held the most first
 * @param site the facts that the operator gave
 */
public record Assessment(
        int formatVersion,
        String sha256,
        String inputSha256,
        boolean synthetic,
        boolean pseudonymised,
        List<String> warnings,
        ClusterProfile profile,
        Scorecard scores,
        List<Action> actions,
        @Nullable Recoverable recoverable,
        FleetUse fleet,
        List<PoolUse> pools,
        Bill bill,
        AceResult ace,
        Usage usage,
        Energy energy,
        @Nullable FlexResult flexibility,
        @Nullable Simulation simulation,
        Map<String, Object> site,
        Map<String, Object> settings)
        implements Result {

    /**
     * What the remedies for unused time save, over all jobs.
     *
     * @param actions how many of the listed actions recover a part of it
     * @param upperBound the most that they gain, the firm part included
     */
    public record Recoverable(int actions, Cost firm, Cost upperBound) {}

    /**
     * How the cluster was used.
     *
     * @param utilization ten bins of a tenth each; empty without measurements
     * @param waits how many jobs waited how long; empty without start times
     * @param rightsizing the jobs whose advice saves most
     */
    public record Usage(
            List<Bin> utilization,
            List<Bin> waits,
            List<Waits> waitsBySize,
            List<Interval> timeline,
            List<JobScore> rightsizing) {}

    /** The jobs whose figure is at least {@code from}, and below that of the next bin. */
    public record Bin(double from, long jobs, double gpuHours) {}

    /** The time that jobs of one size spent in the queue. */
    public record Waits(String size, long jobs, double medianSeconds, double p90Seconds) {}

    /** Means over a stretch of time. The GPUs used are among those measured, and the draw is that of the runs with a known one. */
    public record Interval(
            Instant start,
            Instant end,
            @Nullable Double gpusInstalled,
            double gpusAllocated,
            double gpusMeasured,
            @Nullable Double gpusUsed,
            double reservedKw,
            @Nullable Double drawnKw) {}

    /**
     * Energy and power.
     *
     * @param footprint of the hours whose energy is known; its money is electricity alone
     * @param waste of the GPU-hours that were allocated and not used
     * @param applications by job name, the most energy first
     */
    public record Energy(
            EnergyUse total,
            @Nullable Cost footprint,
            @Nullable Cost waste,
            @Nullable PowerCap cap,
            List<EnergyUse> applications) {}

    /** GPU-hours at the site's rates. The energy includes the facility's where the site gives a PUE. */
    public record Cost(
            double gpuHours,
            @Nullable Double kwh,
            @Nullable Double co2Kg,
            @Nullable Double money) {}

    /**
     * The load of the runs whose draw is known, each at its mean.
     *
     * @param freedKw peak minus cap
     * @param freedFromReservedKw the highest reservation minus the cap
     * @param kwhAboveCap the energy that the cap would have delayed
     */
    public record PowerCap(
            double percentile,
            double stepMinutes,
            double reservedPeakKw,
            double peakKw,
            double meanKw,
            double capKw,
            double freedKw,
            double freedFromReservedKw,
            double kwhAboveCap) {}
}
