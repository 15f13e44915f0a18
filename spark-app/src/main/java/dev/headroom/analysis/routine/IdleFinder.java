package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.routine.DeviceSpell.Claim;
import dev.headroom.analysis.routine.IdleJobs.IdleJob;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.ingest.join.JoinSettings;
import dev.headroom.model.Attribution;
import dev.headroom.model.Ingestion;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.model.Provenance;
import dev.headroom.model.Run;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import dev.headroom.model.TraceWarnings;
import dev.headroom.store.SelectionCheck;
import dev.headroom.store.TraceTables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the samples that the join gave to each running job back from the end of the data. */
public final class IdleFinder {
    private static final int FORMAT_VERSION = 1;
    private static final double MILLIS_PER_HOUR = 3.6e6;

    /** The sizes of MIG slices are rounded. */
    private static final double GPU_SLACK = 0.05;

    private static final Comparator<IdleJob> MOST_FIRST = Comparator.comparingDouble(IdleJob::idleGpuHours)
            .reversed()
            .thenComparing(IdleJob::cluster)
            .thenComparing(IdleJob::jobId);

    private record Verdict(boolean measured, @Nullable IdleJob idle) {}

    private IdleFinder() {}

    public static IdleJobs find(
            TraceTables tables, Supplier<Records<Attribution>> attributions, Settings settings, Instant now) {
        IdleSettings rules = IdleSettings.of(settings);
        Provenance provenance = tables.provenance();
        JobSelection selection = JobSelection.of(settings, provenance);
        SelectionCheck.check(tables.jobs(), selection);
        String cluster = selection.cluster();
        Records<Series> samples = tables.samples()
                .filter(series -> series.size() > 0
                        && series.key().metric().isUtilization()
                        && (cluster == null
                                || series.key().cluster() == null
                                || cluster.equalsIgnoreCase(series.key().cluster())));
        long lastSample = latest(samples, series -> series.midnightMillis() + series.unpackTimes()[series.size() - 1]);
        Records<Job> unfinished = tables.jobs()
                .filter(job ->
                        (cluster == null || cluster.equalsIgnoreCase(job.cluster())) && isRunning(job, lastSample));
        Records<Job> recorded = unfinished.filter(job -> job.state() == JobState.RUNNING);
        long end = Math.max(
                lastSample,
                latest(recorded, job -> requireNonNull(currentRun(job)).to()));
        Records<Job> running = unfinished.filter(job -> job.gpuJob() && selection.matches(job));
        Records<Job> judged = running.filter(job -> !rules.exempts(job));
        long count = running.count();
        List<Verdict> verdicts = count == 0
                ? List.of()
                : judged.cogroup(
                                IdleFinder::key,
                                spells(judged, samples, attributions.get(), threshold(provenance, settings)),
                                DeviceSpell::job)
                        .flatMap(Verdict.class, (jobs, spells) -> List.of(judge(jobs.get(0), spells, end, rules)))
                        .collect();
        long unmeasured =
                verdicts.stream().filter(verdict -> !verdict.measured()).count();
        Instant dataEnd = end == Long.MIN_VALUE || provenance.relativeTimes() ? null : Instant.ofEpochMilli(end);
        Double age = dataEnd == null ? null : Times.secondsBetween(dataEnd, now);
        List<Warning> warnings = new ArrayList<>();
        if (lastSample == Long.MIN_VALUE) {
            warnings.add(RoutineWarning.IDLE_NO_SAMPLES.of());
        } else if (unmeasured > 0) {
            warnings.add(RoutineWarning.IDLE_UNMEASURED.of().times(unmeasured));
        }
        if (age != null && age > (double) rules.staleAfter().toSeconds()) {
            warnings.add(RoutineWarning.IDLE_STALE_DATA.of(Text.duration(age)));
        }
        return new IdleJobs(
                FORMAT_VERSION,
                provenance.synthetic(),
                TraceWarnings.worded(provenance, settings, warnings),
                (double) rules.least().toMillis() / MILLIS_PER_HOUR,
                dataEnd,
                age == null ? null : age / 3600,
                count,
                count - verdicts.size(),
                unmeasured,
                verdicts.stream()
                        .flatMap(verdict -> Stream.ofNullable(verdict.idle()))
                        .sorted(MOST_FIRST)
                        .toList());
    }

    /** A store's is the one that it was joined with. */
    private static double threshold(Provenance provenance, Settings settings) {
        List<Ingestion> all = provenance.ingestions();
        String key = "input.idle-utilization";
        Object joinedWith =
                all.isEmpty() ? null : all.get(all.size() - 1).settings().get(key);
        return JoinSettings.of(settings.withIfGiven(key, joinedWith)).idleUtilization();
    }

    private static <T extends Record> long latest(Records<T> records, TaskFunction<T, Long> millis) {
        return records.rdd().map(millis::apply).fold(Long.MIN_VALUE, Math::max);
    }

    /** A job that only samples show has no state: it runs if its label is still there at the last of them. */
    private static boolean isRunning(Job job, long lastSample) {
        Span span = currentRun(job);
        Measurement mean = span == null ? null : lastRun(job).mean();
        return span != null
                && (job.state() == JobState.RUNNING
                        || (job.state() == JobState.UNKNOWN
                                && job.submitTime() == null
                                && mean != null
                                && mean.sampled()
                                && span.to() > lastSample));
    }

    private static Run lastRun(Job job) {
        return job.runs().get(job.runs().size() - 1);
    }

    private static @Nullable Span currentRun(Job job) {
        Instant start = job.ran() ? JobSelection.startOf(lastRun(job)) : null;
        Instant end = job.ran() ? JobSelection.endOf(lastRun(job)) : null;
        return start == null || end == null ? null : new Span(start.toEpochMilli(), end.toEpochMilli());
    }

    private static String key(Job job) {
        return ShuffleKeys.of(job.cluster(), job.jobId(), Integer.toString(job.occurrence()));
    }

    private static String key(SeriesKey series) {
        return ShuffleKeys.of(
                series.inputPath().name(),
                requireNonNullElse(series.cluster(), ""),
                series.host(),
                series.gpu(),
                requireNonNullElse(series.slice(), ""),
                series.job() == null ? "" : series.job().id(),
                series.metric().name());
    }

    private static Records<DeviceSpell> spells(
            Records<Job> running, Records<Series> samples, Records<Attribution> attributions, double idleUtilization) {
        long firstStart =
                -latest(running, job -> -requireNonNull(currentRun(job)).from());
        return running.cogroup(
                        job -> key(job),
                        attributions,
                        row -> ShuffleKeys.of(row.cluster(), row.jobId(), Integer.toString(row.occurrence())))
                .flatMap(Claim.class, (jobs, rows) -> jobs.isEmpty() ? List.of() : claims(jobs.get(0), rows))
                .cogroup(
                        claim -> key(claim.series()),
                        samples.filter(series -> series.midnightMillis() + Series.DAY_MILLIS > firstStart),
                        series -> key(series.key()))
                .flatMap(DeviceSpell.class, (claims, days) -> DeviceSpell.of(claims, days, idleUtilization));
    }

    private static List<Claim> claims(Job job, List<Attribution> rows) {
        Span run = requireNonNull(currentRun(job));
        return rows.stream()
                .filter(row -> row.to().toEpochMilli() > run.from())
                .map(row -> new Claim(
                        key(job),
                        row.series(),
                        row.from().toEpochMilli(),
                        row.to().toEpochMilli(),
                        run.from(),
                        run.to()))
                .toList();
    }

    private static Verdict judge(Job job, List<DeviceSpell> spells, long end, IdleSettings rules) {
        Collection<List<DeviceSpell>> devices = spells.stream()
                .collect(Collectors.groupingBy(DeviceSpell::device))
                .values();
        long recently = end - rules.maxLag().toMillis();
        double gpus = lastRun(job).gpus();
        if (devices.isEmpty()
                || devices.stream().mapToDouble(device -> device.get(0).share()).sum() < gpus - GPU_SLACK
                || devices.stream().anyMatch(device -> device.stream().allMatch(spell -> spell.to() < recently))) {
            return new Verdict(false, null);
        }
        long lastWork = spells.stream()
                .filter(DeviceSpell::busy)
                .mapToLong(DeviceSpell::to)
                .max()
                .orElse(0);
        Span sinceWork = new Span(Math.min(lastWork, end), end);
        List<Span> unseen = devices.stream()
                .flatMap(device ->
                        sinceWork.without(device.stream().map(DeviceSpell::span).toList()).stream())
                .toList();
        List<Span> idle = sinceWork.without(unseen);
        long millis = 0;
        long since = end;
        for (int i = idle.size() - 1; i >= 0; i--) {
            Duration allowed = i == idle.size() - 1 ? rules.maxLag() : rules.maxGap();
            if (since - idle.get(i).to() > allowed.toMillis()) {
                break;
            }
            millis += idle.get(i).millis();
            since = idle.get(i).from();
        }
        double hours = (double) millis / MILLIS_PER_HOUR;
        return new Verdict(
                true,
                millis < rules.least().toMillis()
                        ? null
                        : new IdleJob(
                                job.cluster(),
                                job.jobId(),
                                job.user(),
                                job.account(),
                                job.partition(),
                                job.jobName(),
                                gpus,
                                hours,
                                gpus * hours,
                                Instant.ofEpochMilli(since)));
    }
}
