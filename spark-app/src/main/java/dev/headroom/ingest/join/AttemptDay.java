package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Times;
import dev.headroom.ingest.format.MigProfile;
import dev.headroom.model.Attempt;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.JobTag;
import dev.headroom.model.Placement;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the join of one UTC day needs to know of an attempt's record.
 *
 * @param label what telemetry calls it
 * @param recorded when it held its GPUs; null where the record does not say
 * @param labelled when samples with its label are its own. This has no end for a pod that was still running
 * @param gpus 0 where only the telemetry can tell
 * @param sliced whether {@code gpus} is the size of MIG slices, and no count of devices
 */
record AttemptDay(
        String date,
        String cluster,
        String jobId,
        String attemptId,
        String label,
        @Nullable Span recorded,
        Span labelled,
        List<Placement> placements,
        double gpus,
        boolean sliced,
        @Nullable GpuAccess access,
        long suspendedMillis) {

    /** Records are exact to the second, some only to the minute. */
    static final int CLOCK_SLACK_SECONDS = 60;

    /** Returns one for each attempt and each of its days that has samples. The attempts have one job id and are in time order. */
    static List<AttemptDay> of(List<Attempt> attempts, TreeSet<Long> sampledDays) {
        List<AttemptDay> attemptDays = new ArrayList<>();
        for (int i = 0; i < attempts.size(); i++) {
            Attempt attempt = attempts.get(i);
            Span recorded = recorded(attempt);
            Span labelled = openEnded(attempt)
                    ? untilNext(requireNonNull(attempt.startTime()), attempts.subList(i + 1, attempts.size()))
                    : attempt.ran() && attempt.gpus() > 0 && attempt.startTime() == null ? Span.ALWAYS : recorded;
            if (labelled == null) {
                continue;
            }
            Span repeated = attempt.repeatedHour();
            if (repeated == null) {
                add(attemptDays, attempt, recorded, labelled, sampledDays);
            } else {
                // It ran in one of the hour's two passes, and only samples with its label can tell which.
                add(attemptDays, attempt, null, labelled, sampledDays);
                add(
                        attemptDays,
                        attempt,
                        null,
                        new Span(labelled.from() + repeated.millis(), labelled.to() + repeated.millis()),
                        sampledDays);
            }
        }
        return attemptDays;
    }

    private static void add(
            List<AttemptDay> attemptDays, Attempt attempt, @Nullable Span recorded, Span labelled, TreeSet<Long> days) {
        for (long day : days.subSet(day(labelled.from()), true, day(labelled.to()), true)) {
            attemptDays.add(new AttemptDay(
                    Series.dateOf(day),
                    attempt.cluster(),
                    attempt.jobId(),
                    attempt.attemptId(),
                    requireNonNullElse(attempt.rawId(), attempt.jobId()),
                    recorded,
                    labelled,
                    attempt.placements(),
                    attempt.gpus(),
                    sliced(attempt),
                    attempt.access(),
                    Math.round(1000 * suspendedSeconds(attempt))));
        }
    }

    /** A list of pods does not say when it was made, so a running pod lasts as long as samples bear its name. */
    static boolean openEnded(Attempt attempt) {
        return attempt.state() == JobState.RUNNING
                && JobTag.namesPod(attempt.jobId())
                && attempt.startTime() != null
                && attempt.runSeconds() != null;
    }

    /** Whether the record asks for MIG slices. Slurm gives their profile as the GPU's type. */
    static boolean sliced(Attempt attempt) {
        return attempt.holds(GpuAccess.Kind.SLICES)
                || (attempt.gpuModel() != null
                        && MigProfile.share(attempt.gpuModel(), "").isPresent());
    }

    /** Returns the time suspended. If the record does not state it, it is the time from start to end less the run time. */
    static double suspendedSeconds(Attempt attempt) {
        if (attempt.suspendedSeconds() != null) {
            return attempt.suspendedSeconds();
        }
        if (attempt.startTime() == null || attempt.endTime() == null || attempt.runSeconds() == null) {
            return 0;
        }
        double lacking = Times.secondsBetween(attempt.startTime(), attempt.endTime()) - attempt.runSeconds();
        return lacking > CLOCK_SLACK_SECONDS ? lacking : 0;
    }

    /** Returns when the attempt held its GPUs; null if the record does not say. */
    static @Nullable Span recorded(Attempt attempt) {
        Instant start = attempt.startTime();
        Instant end = attempt.lastSeen();
        return !attempt.ran() || start == null || end == null || end.isBefore(start)
                ? null
                : new Span(start.toEpochMilli(), end.toEpochMilli());
    }

    /** A pod without an end has ended when another of its name starts. */
    private static Span untilNext(Instant start, List<Attempt> later) {
        for (Attempt other : later) {
            if (other.startTime() != null && other.startTime().isAfter(start)) {
                return new Span(start.toEpochMilli(), other.startTime().toEpochMilli());
            }
        }
        return new Span(start.toEpochMilli(), Span.ALWAYS.to());
    }

    private static long day(long epochMillis) {
        return Math.floorDiv(epochMillis, Series.DAY_MILLIS);
    }

    /** Telemetry or records that name no cluster fit any. */
    boolean fits(SeriesKey key) {
        return key.cluster() == null || key.cluster().equalsIgnoreCase(cluster) || cluster.equals(Job.UNNAMED_CLUSTER);
    }

    boolean holds(GpuAccess.Kind kind) {
        return access != null && access.kind() == kind;
    }

    List<String> groups() {
        return access == null ? List.of() : access.groups();
    }

    /** Whether {@code gpus} adds up the sizes of slices. Otherwise devices are counted, be they GPUs or slices. */
    boolean countsSize() {
        return countsSize(gpus, sliced, access);
    }

    static boolean countsSize(double gpus, boolean sliced, @Nullable GpuAccess access) {
        return (access == null || access.kind() != GpuAccess.Kind.FRACTION) && (sliced || gpus != Math.rint(gpus));
    }

    /** Returns the most devices that the attempt can have on one node. Its other nodes may have no GPU at all. */
    double mostOnOneNode() {
        return access != null && holds(GpuAccess.Kind.FRACTION) ? access.devices() : gpus;
    }

    /** Whether the other ran within this attempt, and for no longer than this one was suspended. */
    boolean suspendedFor(AttemptDay other) {
        return suspendedMillis > 0
                && recorded != null
                && other.recorded != null
                && recorded.from() < other.recorded.from()
                && other.recorded.to() <= recorded.to()
                && other.recorded.millis() <= suspendedMillis + 1000L * CLOCK_SLACK_SECONDS;
    }
}
