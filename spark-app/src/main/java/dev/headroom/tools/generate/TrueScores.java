package dev.headroom.tools.generate;

import dev.headroom.model.NameStem;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The part of the {@link Truth} that depends on the basis of measurement. */
final class TrueScores {
    private static final double THRESHOLD = 0.40;
    private static final double NEAR_ZERO = 0.05;
    private static final int SHORT_SECONDS = 300;
    private static final double TARGET_UTILIZATION = 0.8;
    private static final double MEMORY_LIMIT = 0.8;
    private static final double LEAST_SAMPLED_SHARE = 0.25;
    private static final double ROUNDING = 1e-9;

    private final Function<Truth.Attempt, Truth.@Nullable Reading> basis;
    private final Map<String, Group> groups = new HashMap<>();
    private final Map<String, Group> workloads = new HashMap<>();
    private long jobs;
    private long flagged;
    private long nearZero;
    private long brief;
    private long unnamedOversized;
    private long withMemory;
    private double utilizationSum;
    private double memorySum;
    private double requestedHours;
    private double usedHours;
    private double requestedGpus;
    private double usedGpus;

    /** The runs of one job name, or of one user's workload. */
    private static final class Group {
        private final DoubleStream.Builder utilizations = DoubleStream.builder();
        private long oversized;
    }

    TrueScores(Function<Truth.Attempt, Truth.@Nullable Reading> basis) {
        this.basis = basis;
    }

    long jobs() {
        return jobs;
    }

    double requestedHours() {
        return requestedHours;
    }

    void add(List<Truth.Attempt> attempts, long seconds, @Nullable SyntheticJob named) {
        double requested = 0;
        double used = 0;
        double sampled = 0;
        long measuredSeconds = 0;
        boolean allMeasured = true;
        double memory = -1;
        for (Truth.Attempt attempt : attempts) {

            Truth.Reading reading = basis.apply(attempt);
            if (reading != null) {
                requested += attempt.gpuHours();
                measuredSeconds += attempt.seconds();
                used += attempt.gpuHours() * reading.utilization();
                sampled += attempt.gpuHours() * reading.sampledShare();
                memory = reading.memoryShare() == null ? memory : Math.max(memory, reading.memoryShare());
            }
            allMeasured &= reading != null;
        }
        if (requested == 0) {
            return;
        }
        double utilization = used / requested;
        // A job measured throughout has its mean size over the time in which any of its attempts ran.
        double gpus = requested
                * Truth.HOUR_SECONDS
                / (allMeasured && attempts.stream().anyMatch(Truth.Attempt::task) ? seconds : measuredSeconds);
        jobs++;
        utilizationSum += utilization;
        requestedHours += requested;
        usedHours += used;
        requestedGpus += gpus;
        usedGpus += gpus * utilization;
        flagged += under(utilization, THRESHOLD) ? 1 : 0;
        nearZero += under(utilization, NEAR_ZERO) ? 1 : 0;
        brief += seconds < SHORT_SECONDS ? 1 : 0;
        withMemory += memory < 0 ? 0 : 1;
        memorySum += Math.max(0, memory);
        int oversized =
                isOversized(gpus, utilization, memory) && !under(sampled / requested, LEAST_SAMPLED_SHARE) ? 1 : 0;
        if (named == null) {
            unnamedOversized += oversized;
        } else {
            groups.computeIfAbsent(named.name(), unused -> new Group())
                    .utilizations
                    .add(utilization);
            Group group =
                    workloads.computeIfAbsent(named.user() + " " + NameStem.of(named.name()), unused -> new Group());
            group.utilizations.add(utilization);
            group.oversized += oversized;
        }
    }

    private static boolean isOversized(double gpus, double utilization, double memory) {
        double enough = Math.max(1, Math.ceil(gpus * utilization / TARGET_UTILIZATION - ROUNDING));
        return under(utilization, THRESHOLD)
                && under(enough, gpus)
                && memory <= MEMORY_LIMIT
                && memory * gpus <= enough;
    }

    private static boolean under(double value, double limit) {
        return value + ROUNDING < limit;
    }

    /** Can be asked for once. */
    Map<String, @Nullable Object> fields() {
        double count = (double) jobs;
        Double score = Truth.share(utilizationSum, count);
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("gpu_efficiency_score", score);
        fields.put("avg_job_gpu_utilization", score);
        fields.put("gpu_efficiency_rate", Truth.share(usedHours, requestedHours));
        fields.put("score_band", score == null ? null : bandOf(score));
        fields.put("jobs_analyzed", jobs);
        fields.put("gpu_hours_requested", requestedHours);
        fields.put("gpu_hours_used", usedHours);
        fields.put("flagged_jobs_count", flagged);
        fields.put("flagged_jobs_pct", Truth.share((double) flagged, count));
        fields.put("near_zero_jobs_pct", Truth.share((double) nearZero, count));
        fields.put("short_jobs_pct", Truth.share((double) brief, count));
        fields.put("over_request_ratio", Truth.share(requestedGpus, usedGpus));
        fields.put("gpu_memory_capacity_pct", Truth.share(memorySum, (double) withMemory));
        addGroupFields(fields);
        return fields;
    }

    private void addGroupFields(Map<String, @Nullable Object> fields) {
        long repeated = 0;
        long chronic = 0;
        long advised = unnamedOversized;
        for (Group group : groups.values()) {
            double[] runs = group.utilizations.build().toArray();

            repeated += runs.length > 1 ? 1 : 0;
            chronic += runs.length > 1 && !usuallyWell(runs) ? 1 : 0;
        }
        for (Group workload : workloads.values()) {
            advised += usuallyWell(workload.utilizations.build().toArray()) ? 0 : workload.oversized;
        }
        fields.put("job_groups_total", groups.isEmpty() ? null : repeated);
        fields.put("chronic_underutil_groups", groups.isEmpty() ? null : chronic);
        fields.put("jobs_flagged_for_rightsizing", advised);
    }

    private static boolean usuallyWell(double[] runs) {
        return runs.length > 1 && !under(ninetiethPercentile(runs), THRESHOLD);
    }

    private static double ninetiethPercentile(double[] values) {
        Arrays.sort(values);
        double rank = 0.9 * (values.length - 1);
        int lower = (int) rank;
        return values[lower] + (rank - lower) * (values[lower + 1] - values[lower]);
    }

    private static String bandOf(double score) {
        if (under(score, 0.45)) {
            return "Baseline";
        } else if (under(score, 0.60)) {
            return "Developing";
        } else if (under(score, 0.70)) {
            return "Capable";
        }
        return under(score, 0.85) ? "Optimized" : "Frontier";
    }
}
