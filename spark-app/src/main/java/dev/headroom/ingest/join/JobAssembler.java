package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Numbers;
import dev.headroom.core.Times;
import dev.headroom.model.Attempt;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.model.RepeatedRecords;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes jobs of the records that share a cluster and a job id. */
final class JobAssembler {

    private static final Comparator<Attempt> BY_TIME = Comparator.comparing(JobAssembler::place)
            .thenComparing(attempt -> attempt.state() == JobState.COMPLETED)
            .thenComparing(attempt -> !attempt.state().mayRunAgain())
            .thenComparing(Attempt::attemptId);

    private JobAssembler() {}

    private static Instant place(Attempt attempt) {
        return Stream.of(attempt.startTime(), attempt.endTime(), attempt.submitTime())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Instant.MIN);
    }

    /** Each attempt once, in its latest state, in time order. */
    static List<Attempt> latest(List<Attempt> records) {
        if (records.size() == 1) {
            return List.of(records.get(0).corrected());
        }
        List<Attempt> distinct =
                RepeatedRecords.merged(records.stream().map(Attempt::corrected).toList());
        List<Attempt> attempts = distinct.stream()
                .filter(attempt -> !outdated(attempt, distinct))
                .sorted(BY_TIME)
                .toList();
        return attempts.stream().anyMatch(Attempt::onlyDeletes) ? withDeletions(attempts) : attempts;
    }

    /** A deletion ends the wait before it. A run has a record of its own end, and what has no other record is kept. */
    private static List<Attempt> withDeletions(List<Attempt> attempts) {
        List<Attempt> kept = new ArrayList<>(attempts);
        kept.removeIf(Attempt::onlyDeletes);
        if (kept.isEmpty()) {
            return attempts.subList(attempts.size() - 1, attempts.size());
        }
        Attempt last = kept.get(kept.size() - 1);
        attempts.stream()
                .filter(deletion -> deletion.onlyDeletes() && ends(place(deletion), last))
                .findFirst()
                .ifPresent(deletion -> kept.set(
                        kept.size() - 1,
                        last.toBuilder()
                                .state(JobState.CANCELLED)
                                .endTime(last.state() == JobState.PENDING ? deletion.endTime() : last.endTime())
                                .build()));
        return kept;
    }

    /** A deletion's time may be off by a zone's offset; one from long before is of an earlier job with the id. */
    private static boolean ends(Instant deleted, Attempt last) {
        return (last.state() == JobState.PENDING || last.state() == JobState.REQUEUED)
                && deleted.plus(Duration.ofDays(1)).isAfter(place(last));
    }

    /** An export caught the job before its end, and a later one shows what became of it. */
    private static boolean outdated(Attempt attempt, Collection<Attempt> all) {
        return attempt.idReusable()
                && attempt.state().unfinished()
                && all.stream()
                        .anyMatch(other -> Objects.equals(other.submitTime(), attempt.submitTime())
                                && (attempt.startTime() == null
                                        || attempt.startTime().equals(other.startTime()))
                                && RepeatedRecords.BY_PROGRESS.compare(other, attempt) > 0);
    }

    /** From attempts in time order. */
    static List<Job> jobs(List<Attempt> attempts) {
        List<Job> jobs = new ArrayList<>();
        int first = 0;
        for (int i = 0; i < attempts.size(); i++) {
            Attempt attempt = attempts.get(i);
            if (i + 1 == attempts.size() || endsJob(attempt, attempts.get(i + 1))) {
                jobs.add(job(attempts.subList(first, i + 1), jobs.size()));
                first = i + 1;
            }
        }
        return jobs;
    }

    /** Telemetry can show the run of a job that the records last saw waiting, and the record of a requeue can be lost. */
    private static boolean endsJob(Attempt attempt, Attempt next) {
        return attempt.idReusable()
                && !attempt.state().mayRunAgain()
                && !(attempt.state() == JobState.PENDING && next.inferred())
                && !(attempt.state() == JobState.RUNNING
                        && attempt.submitTime() != null
                        && attempt.submitTime().equals(next.submitTime()));
    }

    private static Job job(List<Attempt> attempts, int occurrence) {
        Attempt last = attempts.get(attempts.size() - 1);
        List<Run> runs = new ArrayList<>(attempts.size());
        String gpuModel = null;
        boolean gpuJob = false;
        Instant submit = null;
        Instant start = null;
        Instant end = null;
        for (Attempt attempt : attempts) {
            if (attempt.ran()) {
                runs.add(run(attempt));
            }
            gpuModel = attempt.gpuModel() != null ? attempt.gpuModel() : gpuModel;
            gpuJob |= attempt.gpuJob() || attempt.gpus() > 0;
            submit = earlier(submit, attempt.submitTime());
            start = earlier(start, attempt.startTime());
            end = later(end, attempt.lastSeen());
        }
        double seconds = secondsRunning(runs);
        double gpuHours = sum(runs, Run::gpuHours);
        // Tasks add up to the job's size. Retries do not, even where their recorded times overlap.
        double sizedOver = last.task() ? seconds : sum(runs, Run::seconds);
        double gpus = runs.isEmpty()
                ? last.gpus()
                : runs.size() == 1 ? runs.get(0).gpus() : Numbers.tidy(3600 * gpuHours / sizedOver);
        Double mean = Run.utilization(runs, Basis.MEAN);
        Double peak = Run.utilization(runs, Basis.PEAK);
        return new Job(
                last.cluster(),
                last.jobId(),
                occurrence,
                last.rawId(),
                last.user(),
                last.account(),
                last.partition(),
                last.jobName(),
                last.release(),
                gpuModel,
                last.labels(),
                last.state(),
                gpuJob,
                attempts.size(),
                submit,
                attempts.get(0).eligibleTime(),
                start,
                end,
                seconds,
                last.limitSeconds(),
                gpus,
                gpuHours,
                mean != null ? mean : peak,
                mean != null ? Basis.MEAN : peak != null ? Basis.PEAK : null,
                runs);
    }

    /** Most jobs have one run, and a stream costs more than the rest of their assembly. */
    private static double sum(List<Run> runs, ToDoubleFunction<Run> term) {
        return runs.size() == 1
                ? term.applyAsDouble(runs.get(0))
                : runs.stream().mapToDouble(term).sum();
    }

    private static @Nullable Instant earlier(@Nullable Instant first, @Nullable Instant second) {
        return first == null || (second != null && second.isBefore(first)) ? second : first;
    }

    private static @Nullable Instant later(@Nullable Instant first, @Nullable Instant second) {
        return first == null || (second != null && second.isAfter(first)) ? second : first;
    }

    /** Attempts may run side by side, as a job's tasks do. */
    private static double secondsRunning(List<Run> runs) {
        double seconds = 0;
        Instant reached = Instant.MIN;
        for (Run run : runs) {
            Instant start = run.startTime();
            Instant end = run.endTime();
            seconds += run.seconds();
            if (start != null && end != null) {
                if (start.isBefore(reached)) {
                    seconds -= Math.min(run.seconds(), Times.secondsBetween(start, reached));
                }
                reached = end.isAfter(reached) ? end : reached;
            }
        }
        return seconds;
    }

    private static Run run(Attempt attempt) {
        return new Run(
                attempt.state(),
                attempt.submitTime(),
                attempt.startTime(),
                attempt.lastSeen(),
                requireNonNull(attempt.runSeconds()),
                attempt.gpus(),
                attempt.cpus(),
                attempt.nodes(),
                attempt.nodeEnergyJoules(),
                best(attempt, Basis.MEAN),
                best(attempt, Basis.PEAK));
    }

    private static @Nullable Measurement best(Attempt attempt, Basis basis) {
        Measurement best = null;
        for (Measurement found : attempt.measurements()) {
            if (found.basis() == basis
                    && attempt.gpus() > 0
                    && (best == null || found.inputPath().compareTo(best.inputPath()) < 0)) {
                best = found;
            }
        }
        return best;
    }
}
