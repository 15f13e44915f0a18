package dev.headroom.ingest.format.pbs;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Warning;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.format.pbs.PbsEntry.Kind;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes attempts of the entries under one id. What only another day's log tells is settled when attempts are merged.
 *
 * @param logEnd the time of the logs' last line; null if there are no logs
 * @param clockError how far the stamps, as they were read, are ahead of the records' Unix times
 */
record PbsJoiner(@Nullable Instant logEnd, Duration clockError) implements ParseRunner.Joiner<PbsEntry> {
    private static final Warning LOST_END = PbsWarning.PBS_LOST_END.of();

    /** The E of a deleted job follows well within this. */
    private static final Duration LONGEST_EXIT = Duration.ofHours(1);

    private static final Comparator<PbsEntry> ORDER = Comparator.comparing(
                    PbsEntry::stamp, Comparator.nullsFirst(Instant::compareTo))
            .thenComparing(PbsEntry::kind)
            .thenComparing(
                    entry -> String.valueOf(requireNonNull(entry.attempt()).partition()));

    @Override
    public List<Attempt> join(List<PbsEntry> group, Consumer<Warning> note) {
        List<Attempt> attempts = new ArrayList<>();
        Map<String, List<PbsEntry>> byAttempt = new LinkedHashMap<>();
        List<Instant> deletions = new ArrayList<>();
        List<Instant> reruns = new ArrayList<>();
        for (PbsEntry entry : group.stream().sorted(ORDER).toList()) {
            Attempt attempt = requireNonNull(entry.attempt());
            switch (entry.kind()) {
                case LISTED -> attempts.add(attempt);
                case DELETED -> deletions.add(requireNonNull(entry.stamp()).minus(clockError));
                case BARE_RERUN -> reruns.add(requireNonNull(entry.stamp()).minus(clockError));
                default ->
                    byAttempt
                            .computeIfAbsent(attempt.attemptId(), id -> new ArrayList<>())
                            .add(entry);
            }
        }
        for (List<PbsEntry> entries : byAttempt.values()) {
            Attempt attempt = merged(entries);
            if (attempt.state() == JobState.RUNNING) {
                attempt = unended(attempt, group, reruns, deletions, note);
            } else if (attempt.startTime() != null && attempt.runSeconds() == null) {
                note.accept(RunTime.UNKNOWN);
            }
            if (deleted(attempt, deletions)) {
                attempt = attempt.toBuilder().state(JobState.CANCELLED).build();
            }
            attempts.add(attempt);
        }
        if (!reruns.isEmpty() && starts(group).allMatch(reruns.get(0)::isBefore)) {
            note.accept(RunTime.UNKNOWN);
        }
        Attempt any = requireNonNull(group.get(0).attempt());
        deletions.forEach(time -> attempts.add(Attempt.deletion(any.cluster(), any.jobId(), time)));
        return attempts;
    }

    /** Older servers write an R twice, and the E of a job that was deleted after its R repeats that attempt's start. */
    private static Attempt merged(List<PbsEntry> entries) {
        PbsEntry last = entries.get(0);
        PbsEntry timed = last;
        for (PbsEntry entry : entries) {
            last = entry.kind().compareTo(last.kind()) >= 0 ? entry : last;
            boolean ended = timed.kind().compareTo(Kind.RERUN) >= 0;
            timed = entry.metered() || !ended ? entry : timed;
        }
        return requireNonNull(timed.attempt()).toBuilder()
                .state(requireNonNull(last.attempt()).state())
                .build();
    }

    private static Stream<Instant> starts(List<PbsEntry> group) {
        return group.stream()
                .flatMap(entry ->
                        Stream.ofNullable(requireNonNull(entry.attempt()).startTime()));
    }

    /**
     * It runs on to a rerun or a deletion, else to the end of the logs, unless it has started again by then or is long
     * past its limit.
     */
    private Attempt unended(
            Attempt attempt,
            List<PbsEntry> group,
            List<Instant> reruns,
            List<Instant> deletions,
            Consumer<Warning> note) {
        Instant start = requireNonNull(attempt.startTime());
        Stream<Instant> settled = deletions.stream()
                .filter(time -> logEnd != null && time.plus(LONGEST_EXIT).isBefore(logEnd));
        Instant end = Stream.concat(reruns.stream(), settled)
                .filter(start::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(null);
        boolean startedAgain =
                starts(group).anyMatch(other -> other.isAfter(start) && (end == null || other.isBefore(end)));
        Double seconds = RunTime.seconds(start, end == null ? logEnd : end);
        if (startedAgain || (seconds != null && RunTime.runaway(seconds, attempt.limitSeconds()))) {
            note.accept(LOST_END);
            return attempt.toBuilder().logEnd(logEnd).build();
        }
        JobState state = end == null ? JobState.RUNNING : reruns.contains(end) ? JobState.REQUEUED : JobState.CANCELLED;
        return attempt.toBuilder()
                .state(state)
                .endTime(end)
                .runSeconds(seconds)
                .logEnd(end == null ? logEnd : null)
                .build();
    }

    /** A script that is told to stop may end with any status. */
    private static boolean deleted(Attempt attempt, List<Instant> deletions) {
        Instant start = attempt.startTime();
        Instant end = attempt.endTime();
        return attempt.state() == JobState.FAILED
                && start != null
                && end != null
                && deletions.stream().anyMatch(time -> !time.isBefore(start) && !time.isAfter(end));
    }
}
