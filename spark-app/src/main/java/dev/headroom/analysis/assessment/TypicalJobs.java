package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.model.UseOverTime;
import dev.headroom.result.Action;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds a job with about the median saving. It keeps one job for each power of two, so it stays small. */
final class TypicalJobs implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int STEPS = 48;

    /** A run's use over time fills the gaps in its samples, so only a run without gaps is drawn. */
    private static final double FULL_COVERAGE = 0.99;

    private static final Comparator<Example> BEST_FIRST = Comparator.comparing((Example job) -> job.drawn == null)
            .thenComparing(Example::jobId)
            .thenComparingDouble(Example::seconds)
            .thenComparingDouble(Example::utilization)
            .thenComparingDouble(Example::gpus);

    private record Example(
            String jobId,
            double gpus,
            double seconds,
            double utilization,
            @Nullable Span drawn,
            @Nullable UseOverTime overTime)
            implements Serializable {

        List<Double> curve() {
            Span run = drawn;
            if (run == null || run.millis() < STEPS) {
                return List.of();
            }
            if (overTime == null) {
                return Collections.nCopies(STEPS, utilization);
            }
            List<Double> means = new ArrayList<>();
            for (int i = 0; i < STEPS; i++) {
                Span step =
                        new Span(run.from() + run.millis() * i / STEPS, run.from() + run.millis() * (i + 1) / STEPS);
                double[] sum = new double[1];
                overTime.forEachStep(run, step, (time, factor, power) -> sum[0] += factor * (double) time.millis());
                means.add(Math.min(1, Math.rint(1000 * utilization * sum[0] / (double) step.millis()) / 1000));
            }
            return means;
        }
    }

    private record Peers(long jobs, Example example) implements Serializable {
        Peers plus(Peers other) {
            return new Peers(
                    jobs + other.jobs, BEST_FIRST.compare(example, other.example) <= 0 ? example : other.example);
        }
    }

    private final TreeMap<Integer, Peers> bySaving = new TreeMap<>();

    void add(Job job, double savingGpuHours) {
        Run run = job.runs().get(0);
        for (Run other : job.runs()) {
            run = other.seconds() > run.seconds() ? other : run;
        }
        Measurement use = run.mean();
        boolean watched =
                use != null && use.sampled() && requireNonNullElse(use.sampleCoverage(), 0.0) >= FULL_COVERAGE;
        Example example = new Example(
                job.jobId(),
                run.gpus(),
                run.seconds(),
                use == null ? 0 : use.utilization(),
                watched ? JobSelection.spanOf(run) : null,
                watched && use != null ? use.overTime() : null);
        bySaving.merge(Math.getExponent(savingGpuHours), new Peers(1, example), Peers::plus);
    }

    void merge(TypicalJobs other) {
        other.bySaving.forEach((size, peers) -> bySaving.merge(size, peers, Peers::plus));
    }

    Action.@Nullable TypicalJob median() {
        long remaining = bySaving.values().stream().mapToLong(Peers::jobs).sum();
        for (Peers peers : bySaving.descendingMap().values()) {
            remaining -= 2 * peers.jobs;
            if (remaining <= 0) {
                Example job = peers.example;
                return new Action.TypicalJob(job.jobId, job.gpus, job.seconds, job.curve());
            }
        }
        return null;
    }
}
