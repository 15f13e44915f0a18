package dev.headroom.tools.generate;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ACE figures of a generated trace under the default settings, tallied from what each writer put in its files. It
 * must share no code with the analysis, which it exists to check.
 */
final class Truth {
    static final double HOUR_SECONDS = 3600;
    private static final int EARLY_SECONDS = 300;

    /**
     * An attempt with a start and an end, and its utilization from 0 to 1 on each basis that the files give.
     *
     * @param overlapSeconds how long an earlier attempt of the job ran beside it
     */
    record Attempt(
            double gpus,
            long seconds,
            long overlapSeconds,
            boolean task,
            @Nullable Reading mean,
            @Nullable Reading peak) {
        Attempt(double gpus, long seconds, @Nullable Reading mean, @Nullable Reading peak) {
            this(gpus, seconds, 0, false, mean, peak);
        }

        static Attempt unmeasured(double gpus, long seconds) {
            return new Attempt(gpus, seconds, null, null);
        }

        static Attempt measured(double gpus, long seconds, double utilization) {
            return new Attempt(gpus, seconds, new Reading(utilization, null), null);
        }

        Attempt overlapping(long overlap) {
            return new Attempt(gpus, seconds, overlap, false, mean, peak);
        }

        /** As a further task, which runs all the while beside the job's first. */
        Attempt alongside() {
            return new Attempt(gpus, seconds, seconds, true, mean, peak);
        }

        double gpuHours() {
            return gpus * seconds / HOUR_SECONDS;
        }
    }

    /** The memory is the mean of the GPUs' peak shares, where the files give both its use and its size. */
    record Reading(double utilization, @Nullable Double memoryShare, double sampledShare) {
        Reading(double utilization, @Nullable Double memoryShare) {
            this(utilization, memoryShare, 1);
        }
    }

    private final TrueScores means = new TrueScores(Attempt::mean);
    private final TrueScores peaks = new TrueScores(Attempt::peak);
    private final Map<SyntheticOutcome, Long> outcomes = new EnumMap<>(SyntheticOutcome.class);
    private long submitted;
    private long ran;
    private long failedEarly;
    private double allocatedHours;
    private long completedWithLimit;
    private long padded;
    private double limitShareSum;
    private long samplesDropped;

    /** A GPU job in a layout that records neither names nor limits. */
    void add(SyntheticOutcome outcome, List<Attempt> attempts) {
        add(outcome, attempts, 0, null);
    }

    /** A GPU job; a limit of 0 means none. */
    void add(SyntheticOutcome outcome, List<Attempt> attempts, int limitMinutes, @Nullable SyntheticJob named) {
        submitted++;
        outcomes.merge(outcome, 1L, Long::sum);
        long seconds = 0;
        for (Attempt attempt : attempts) {
            seconds += attempt.seconds() - attempt.overlapSeconds();
            allocatedHours += attempt.gpuHours();
        }
        boolean failed = outcome == SyntheticOutcome.FAILED || outcome == SyntheticOutcome.OUT_OF_MEMORY;
        failedEarly += failed && !attempts.isEmpty() && seconds < EARLY_SECONDS ? 1 : 0;
        if (seconds == 0) {
            return;
        }
        List<Attempt> runs =
                attempts.stream().filter(attempt -> attempt.seconds() > 0).toList();
        ran++;
        if (outcome == SyntheticOutcome.COMPLETED && limitMinutes > 0) {
            // The limit starts afresh with each attempt.
            double share = runs.get(runs.size() - 1).seconds() / (limitMinutes * 60.0);
            completedWithLimit++;
            limitShareSum += share;
            padded += share < 0.5 ? 1 : 0;
        }
        means.add(runs, seconds, named);
        peaks.add(runs, seconds, named);
    }

    void dropSamples(long count) {
        samplesDropped += count;
    }

    /** The figures under the names that a result gives them; null where they are undefined. */
    Map<String, @Nullable Object> fields() {
        boolean byPeak = peaks.requestedHours() > 2 * means.requestedHours();
        TrueScores scores = byPeak ? peaks : means;
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(scores.fields());
        fields.put("utilization_basis", scores.jobs() == 0 ? null : byPeak ? "peak" : "mean");
        fields.put("jobs_submitted", submitted);
        fields.put("jobs_unmeasured", ran - scores.jobs());
        fields.put("gpu_hours_allocated", allocatedHours);
        fields.put("measurement_coverage", share(scores.requestedHours(), allocatedHours));
        fields.put("compute_hours_per_job", share(allocatedHours, (double) ran));
        fields.put("job_failure_rate", shareEnding(SyntheticOutcome.FAILED, SyntheticOutcome.OUT_OF_MEMORY));
        fields.put("node_fail_rate", shareEnding(SyntheticOutcome.NODE_FAIL));
        fields.put("job_cancel_rate", shareEnding(SyntheticOutcome.CANCELLED));
        fields.put("job_timeout_rate", shareEnding(SyntheticOutcome.TIMEOUT));
        fields.put("early_fail_rate", share((double) failedEarly, (double) submitted));
        fields.put("walltime_efficiency_rate", share(limitShareSum, (double) completedWithLimit));
        fields.put("walltime_overrequest_pct", share((double) padded, (double) completedWithLimit));
        fields.put("rows_rejected", 0);
        fields.put("samples_dropped", samplesDropped);
        return fields;
    }

    private @Nullable Double shareEnding(SyntheticOutcome... endings) {
        double jobs = 0;
        for (SyntheticOutcome ending : endings) {
            jobs += outcomes.getOrDefault(ending, 0L);
        }
        return share(jobs, (double) submitted);
    }

    static @Nullable Double share(double part, double whole) {
        return whole == 0 ? null : part / whole;
    }
}
