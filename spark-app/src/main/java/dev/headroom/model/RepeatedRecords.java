package dev.headroom.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apache.commons.lang3.ObjectUtils.firstNonNull;

import dev.headroom.core.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges the records that describe one attempt. Exports overlap, gain columns and cut jobs off at their edges, so such
 * records need not be equal. The result does not depend on which record came first.
 */
public final class RepeatedRecords {
    /** Orders records of one attempt by how far it had come when they were made. */
    public static final Comparator<Attempt> BY_PROGRESS = Comparator.<Attempt, Boolean>comparing(
                    attempt -> !attempt.state().unfinished())
            .thenComparing(attempt -> attempt.state() != JobState.PENDING)
            .thenComparing(attempt -> requireNonNullElse(attempt.runSeconds(), 0.0))
            .thenComparing(attempt -> attempt.state() != JobState.UNKNOWN);

    /** Past this many records under one id, only those with the same start are compared. */
    private static final int MOST_COMPARED = 200;

    /** The id of an attempt that was made from a row of {@code Trace.jobs()}: its job, and its place in that job. */
    private static final Pattern RESTATED = Pattern.compile("(.*/\\d{6})/\\d{6}");

    private static final List<Function<Attempt, @Nullable Object>> OUTCOME = List.of(
            Attempt::submitTime,
            Attempt::endTime,
            Attempt::runSeconds,
            Attempt::gpus,
            attempt -> attempt.state() == JobState.UNKNOWN ? null : attempt.state());

    private static final List<Function<Attempt, @Nullable Object>> DESCRIPTION = List.of(
            Attempt::rawId,
            Attempt::user,
            Attempt::account,
            Attempt::partition,
            Attempt::jobName,
            Attempt::release,
            Attempt::gpuModel,
            Attempt::eligibleTime,
            Attempt::limitSeconds,
            Attempt::cpus,
            Attempt::nodes,
            Attempt::nodeEnergyJoules,
            attempt -> attempt.labels().isEmpty() ? null : attempt.labels(),
            attempt -> attempt.placements().isEmpty() ? null : attempt.placements(),
            attempt -> attempt.measurements().isEmpty()
                    ? null
                    : attempt.measurements().get(0).utilization());

    private static final Comparator<Attempt> BY_PROGRESS_THEN_DETAIL = BY_PROGRESS
            .thenComparing(attempt -> restatedJob(attempt) == null)
            .thenComparing(RepeatedRecords::detail)
            .thenComparing(Attempt::attemptId);

    private static final Comparator<Attempt> BY_START = Comparator.comparing(
                    Attempt::startTime, Comparator.nullsLast(Comparator.<Instant>naturalOrder()))
            .thenComparing(Attempt::attemptId);

    private RepeatedRecords() {}

    /** One record for each attempt among records that share a job id. */
    public static List<Attempt> merged(List<Attempt> records) {
        Map<String, Attempt> byId = new HashMap<>();
        records.forEach(found -> byId.merge(found.attemptId(), found, RepeatedRecords::fuller));
        List<Attempt> merged = new ArrayList<>();
        boolean few = byId.size() <= MOST_COMPARED;
        for (Attempt record : byId.values().stream().sorted(BY_START).toList()) {
            int place = few ? 0 : Math.max(0, merged.size() - 1);
            while (place < merged.size()
                    && !sameAttempt(merged.get(place), record)
                    && !cutInTwo(merged.get(place), record)) {
                place++;
            }
            if (place == merged.size()) {
                merged.add(record);
            } else {
                Attempt earlier = merged.get(place);
                merged.set(place, sameAttempt(earlier, record) ? fuller(earlier, record) : joined(earlier, record));
            }
        }
        return withoutPlaceholders(merged);
    }

    /** Tells whether two records with different attempt ids describe one attempt. */
    public static boolean sameAttempt(Attempt first, Attempt second) {
        String firstJob = restatedJob(first);
        String secondJob = restatedJob(second);
        if (firstJob != null || secondJob != null) {
            return !Objects.equals(firstJob, secondJob)
                    && first.ran() == second.ran()
                    && Objects.equals(first.startTime(), second.startTime())
                    && agree(first, second, first.startTime() == null ? OUTCOME : List.of(Attempt::submitTime));
        }
        if (!isWholeRecord(first) || !isWholeRecord(second)) {
            return false;
        }
        if (first.startTime() != null && second.startTime() != null) {
            return first.startTime().equals(second.startTime()) && agree(first, second, List.of(Attempt::submitTime));
        }
        // Without a start, a requeued job's rows differ only in their outcome, and without any time in anything.
        return agree(first, second, OUTCOME)
                && ((first.submitTime() != null && second.submitTime() != null) || agree(first, second, DESCRIPTION));
    }

    /** A row whose id a spreadsheet rounded has its line number after an {@code @}, and may be of any job. */
    private static boolean isWholeRecord(Attempt record) {
        return record.idReusable()
                && !record.task()
                && !record.onlyDeletes()
                && !record.attemptId().contains("@");
    }

    private static @Nullable String restatedJob(Attempt record) {
        Matcher id = RESTATED.matcher(record.attemptId());
        return id.matches() ? id.group(1) : null;
    }

    /** A row of {@code jobs()} only counts its attempts that never ran. The job's own records describe them. */
    private static List<Attempt> withoutPlaceholders(List<Attempt> records) {
        Set<Instant> described = records.stream()
                .filter(record -> restatedJob(record) == null)
                .map(Attempt::submitTime)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return records.stream()
                .filter(record ->
                        record.ran() || restatedJob(record) == null || !described.contains(record.submitTime()))
                .toList();
    }

    private static boolean agree(Attempt first, Attempt second, List<Function<Attempt, @Nullable Object>> fields) {
        return fields.stream().allMatch(field -> {
            Object value = field.apply(first);
            Object other = field.apply(second);
            return value == null || other == null || value.equals(other);
        });
    }

    /** {@code sacct -T} moves a job's start and end to the edges of each export. Slurm gives a requeued job a new submit time. */
    private static boolean cutInTwo(Attempt earlier, Attempt later) {
        Instant cut = earlier.endTime();
        Instant resumed = later.startTime();
        return cut != null
                && resumed != null
                && earlier.ran()
                && isNamedByItsStart(earlier)
                && isNamedByItsStart(later)
                && earlier.submitTime() != null
                && earlier.submitTime().equals(later.submitTime())
                && (earlier.state() == JobState.RUNNING || earlier.state() == later.state() || resumed.isBefore(cut))
                && (!earlier.state().mayRunAgain() || resumed.isBefore(cut));
    }

    /** A scheduler's own record has its start as its id, in either reading of autumn's repeated hour. */
    private static boolean isNamedByItsStart(Attempt record) {
        Instant start = record.startTime();
        return start != null
                && record.idReusable()
                && (record.attemptId().equals(Long.toString(start.getEpochSecond()))
                        || record.attemptId().equals(Long.toString(start.getEpochSecond() - 3600)));
    }

    /** The attempt ran through any time between the two parts. */
    private static Attempt joined(Attempt earlier, Attempt later) {
        Instant cut = requireNonNull(earlier.endTime());
        double added = Times.secondsBetween(cut, requireNonNullElse(later.lastSeen(), cut));
        if (added <= 0) {
            return earlier;
        }
        double between = Times.secondsBetween(cut, requireNonNull(later.startTime()));
        double suspended = Math.min(added, requireNonNullElse(later.suspendedSeconds(), 0.0));
        double allSuspended = suspended + requireNonNullElse(earlier.suspendedSeconds(), 0.0);
        Attempt whole = later.toBuilder()
                .attemptId(earlier.attemptId())
                .startTime(earlier.startTime())
                .runSeconds(requireNonNull(earlier.runSeconds()) + added - suspended)
                .suspendedSeconds(allSuspended > 0 ? allSuspended : null)
                .build();
        StepPeaks first = earlier.stepPeaks();
        StepPeaks second = later.stepPeaks();
        StepPeaks steps = first != null && second != null
                ? first.followedBy(second, Math.max(0, between))
                : first != null ? first : second;
        return steps == null ? whole : whole.withStepPeaks(steps);
    }

    /** The record in the later state or, of two in one state, the one that says more, with what the other adds. */
    private static Attempt fuller(Attempt first, Attempt second) {
        if (first.logEnd() != null && second.logEnd() != null && !first.logEnd().equals(second.logEnd())) {
            // Later logs may show that the attempt has lost its end, and then it has no run time.
            return first.logEnd().isAfter(second.logEnd()) ? first : second;
        }
        boolean secondWins = BY_PROGRESS_THEN_DETAIL.compare(second, first) > 0;
        Attempt kept = secondWins ? second : first;
        Attempt other = secondWins ? first : second;
        boolean sameEnd = agree(kept, other, OUTCOME.subList(2, OUTCOME.size()));
        Attempt merged = sameEnd ? completed(kept, other) : kept;
        // Each export shows only the steps within its window.
        StepPeaks steps = kept.stepPeaks();
        StepPeaks more = other.stepPeaks();
        if (steps != null) {
            return merged.withStepPeaks(more == null ? steps : steps.plus(more, sameEnd));
        }
        return more != null && sameEnd ? merged.withStepPeaks(more) : merged;
    }

    /** Fills in what the kept record lacks. */
    private static Attempt completed(Attempt kept, Attempt other) {
        List<Measurement> all = new ArrayList<>(kept.measurements());
        other.measurements().stream()
                .filter(found -> kept.measurements().stream()
                        .noneMatch(own -> own.inputPath() == found.inputPath() && own.basis() == found.basis()))
                .forEach(all::add);
        AttemptBuilder filled = kept.toBuilder()
                .measurements(all)
                .user(firstNonNull(kept.user(), other.user()))
                .account(firstNonNull(kept.account(), other.account()))
                .partition(firstNonNull(kept.partition(), other.partition()))
                .jobName(firstNonNull(kept.jobName(), other.jobName()))
                .release(firstNonNull(kept.release(), other.release()))
                .gpuModel(firstNonNull(kept.gpuModel(), other.gpuModel()))
                .submitTime(firstNonNull(kept.submitTime(), other.submitTime()))
                .eligibleTime(firstNonNull(kept.eligibleTime(), other.eligibleTime()))
                .startTime(firstNonNull(kept.startTime(), other.startTime()))
                .limitSeconds(firstNonNull(kept.limitSeconds(), other.limitSeconds()))
                .cpus(firstNonNull(kept.cpus(), other.cpus()))
                .nodes(firstNonNull(kept.nodes(), other.nodes()))
                .placements(kept.placements().isEmpty() ? other.placements() : kept.placements());
        if (!kept.state().unfinished()) {
            filled.endTime(firstNonNull(kept.endTime(), other.endTime()));
        }
        other.labels().stream()
                .filter(label ->
                        kept.labels().stream().noneMatch(own -> own.name().equals(label.name())))
                .forEach(label -> filled.label(label.name(), label.value()));
        return filled.build();
    }

    private static long detail(Attempt attempt) {
        return Stream.concat(OUTCOME.stream(), DESCRIPTION.stream())
                .filter(field -> field.apply(attempt) != null)
                .count();
    }
}
