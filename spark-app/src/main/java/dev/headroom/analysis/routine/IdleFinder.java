package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.routine.DeviceSpell.Claim;
import dev.headroom.analysis.routine.IdleJobs.IdleJob;
import dev.headroom.core.Message;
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
import dev.headroom.model.JobTag;
import dev.headroom.model.Measurement;
import dev.headroom.model.Metric;
import dev.headroom.model.Provenance;
import dev.headroom.model.Run;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import dev.headroom.model.TraceWarnings;
import dev.headroom.store.RowKey;
import dev.headroom.store.SelectionCheck;
import dev.headroom.store.SqlTables.Attributor;
import dev.headroom.store.TraceTables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the samples that the join gave to each running job back from the end of the data. It reads the last day's
 * samples, and earlier ones only as far as some job stays idle.
 */
public final class IdleFinder {
    private static final int FORMAT_VERSION = 1;
    private static final double MILLIS_PER_HOUR = 3.6e6;

    /** The sizes of MIG slices are rounded. */
    private static final double GPU_SLACK = 0.05;

    /** Each further look at the samples reaches this many times as far back. */
    private static final int WIDENING = 8;

    private static final Comparator<IdleJob> MOST_FIRST = Comparator.comparingDouble(IdleJob::idleGpuHours)
            .reversed()
            .thenComparing(IdleJob::cluster)
            .thenComparing(IdleJob::jobId);

    private final TraceTables tables;
    private final Settings settings;
    private final IdleSettings rules;
    private final JobSelection selection;

    /** @param open whether the idle stretch may begin before the samples that were read */
    private record Verdict(
            String job,
            boolean measured,
            boolean open,
            @Nullable IdleJob idle) {}

    private IdleFinder(TraceTables tables, Settings settings) {
        this.tables = tables;
        this.settings = settings;
        rules = IdleSettings.of(settings);
        selection = JobSelection.of(settings, tables.provenance());
    }

    public static IdleJobs find(TraceTables tables, Attributor attributions, Settings settings, Instant now) {
        return new IdleFinder(tables, settings).find(attributions, now);
    }

    private IdleJobs find(Attributor attributions, Instant now) {
        SelectionCheck.check(tables.uncachedJobs(), selection);
        JobSelection chosen = selection;
        String cluster = selection.cluster();
        Records<Job> unfinished = tables.uncachedJobs()
                .filter(job -> (cluster == null || cluster.equalsIgnoreCase(job.cluster())) && mayRun(job))
                .cache();
        // A cluster runs only so many jobs at a time, so the driver can hold them.
        List<Span> recorded = unfinished
                // A running pod lasts as long as its samples, so its end is on its node's clock.
                .filter(job -> job.state() == JobState.RUNNING && !(JobTag.namesPod(job.jobId()) && isSampled(job)))
                .map(Span.class, IdleFinder::currentRun)
                .collect();
        DataEnd end = DataEnd.find(
                recorded.stream().map(Span::to).toList(),
                tables.sampleDates(),
                dates -> seriesOn(dates, Metric::isUtilization),
                rules.maxLag().toMillis(),
                now.toEpochMilli());
        // A job that only samples show has no state. It runs if its label is still there at the last of them.
        long lastSample = end.lastSample();
        List<Job> running = unfinished
                .filter(job ->
                        (job.state() == JobState.RUNNING || currentRun(job).to() > lastSample)
                                && job.gpuJob()
                                && chosen.matches(job))
                .collect();
        List<Job> judged = running.stream().filter(job -> !rules.exempts(job)).toList();
        Collection<Verdict> verdicts = judged.isEmpty() ? List.of() : verdicts(judged, attributions, end);
        long unmeasured =
                verdicts.stream().filter(verdict -> !verdict.measured()).count();

        Provenance provenance = tables.provenance();
        Instant dataEnd =
                end.millis() == DataEnd.NONE || provenance.relativeTimes() ? null : Instant.ofEpochMilli(end.millis());
        Double age = dataEnd == null ? null : Times.secondsBetween(dataEnd, now);
        return new IdleJobs(
                FORMAT_VERSION,
                provenance.synthetic(),
                TraceWarnings.worded(provenance, settings, warnings(end, unmeasured, age)),
                (double) rules.least().toMillis() / MILLIS_PER_HOUR,
                dataEnd,
                age == null ? null : age / 3600,
                running.size(),
                running.size() - judged.size(),
                unmeasured,
                verdicts.stream()
                        .flatMap(verdict -> Stream.ofNullable(verdict.idle()))
                        .sorted(MOST_FIRST)
                        .toList());
    }

    private List<Warning> warnings(DataEnd end, long unmeasured, @Nullable Double age) {
        List<Warning> warnings = new ArrayList<>();
        if (end.hostEnds().isEmpty()) {
            warnings.add(RoutineWarning.IDLE_NO_SAMPLES.of());
        } else if (unmeasured > 0) {
            warnings.add(RoutineWarning.IDLE_UNMEASURED.of().times(unmeasured));
        }
        end.hostEnds().forEach((host, last) -> {
            if (last > end.millis() + rules.maxLag().toMillis()) {
                warnings.add(RoutineWarning.IDLE_CLOCK_AHEAD.of().example(Message.host(host), (double) last));
            }
        });
        if (age != null && age > (double) rules.staleAfter().toSeconds()) {
            warnings.add(RoutineWarning.IDLE_STALE_DATA.of(Text.duration(age)));
        }
        return warnings;
    }

    private Records<Series> seriesOn(Set<String> dates, TaskFunction<Metric, Boolean> wanted) {
        String cluster = selection.cluster();
        return tables.samples(dates)
                .filter(series -> series.size() > 0
                        && wanted.apply(series.key().metric())
                        && (cluster == null
                                || series.key().cluster() == null
                                || cluster.equalsIgnoreCase(series.key().cluster())));
    }

    /** A store's is the one that it was joined with. */
    private double idleUtilization() {
        List<Ingestion> all = tables.provenance().ingestions();
        String key = "input.idle-utilization";
        Object joinedWith =
                all.isEmpty() ? null : all.get(all.size() - 1).settings().get(key);
        return JoinSettings.of(settings.withIfGiven(key, joinedWith)).idleUtilization();
    }

    /** Tells whether the records show the job running, or only samples show it at all. */
    private static boolean mayRun(Job job) {
        return job.ran()
                && (job.state() == JobState.RUNNING
                        || (job.state() == JobState.UNKNOWN && job.submitTime() == null && isSampled(job)))
                && JobSelection.startOf(lastRun(job)) != null;
    }

    private static boolean isSampled(Job job) {
        Measurement mean = lastRun(job).mean();
        return mean != null && mean.sampled();
    }

    private static Run lastRun(Job job) {
        return job.runs().get(job.runs().size() - 1);
    }

    private static Span currentRun(Job job) {
        return new Span(
                requireNonNull(JobSelection.startOf(lastRun(job))).toEpochMilli(),
                requireNonNull(JobSelection.endOf(lastRun(job))).toEpochMilli());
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

    private Collection<Verdict> verdicts(List<Job> jobs, Attributor attributions, DataEnd end) {
        Map<String, Span> runs = jobs.stream().collect(Collectors.toMap(IdleFinder::key, IdleFinder::currentRun));
        Records<Claim> claims = attributions
                .of(jobs.stream()
                        .map(job -> RowKey.of(job.cluster(), job.jobId()))
                        .collect(Collectors.toSet()))
                .flatMap(Claim.class, row -> claim(row, runs))
                .cache();
        Map<String, Verdict> verdicts = new HashMap<>();
        List<Job> open = jobs;
        for (long back = Series.DAY_MILLIS + rules.maxLag().toMillis(); !open.isEmpty(); back *= WIDENING) {
            String first = DataEnd.date(end.millis() - back);
            String last = DataEnd.date(end.millis() + Series.DAY_MILLIS);
            Set<String> dates = tables.sampleDates().stream()
                    .filter(date -> date.compareTo(first) >= 0 && date.compareTo(last) <= 0)
                    .collect(Collectors.toSet());
            judge(open, claims, dates, end).forEach(verdict -> verdicts.put(verdict.job(), verdict));
            boolean earlierSamples = tables.sampleDates().stream().anyMatch(date -> date.compareTo(first) < 0);
            open = open.stream()
                    .filter(job -> earlierSamples
                            && requireNonNull(verdicts.get(key(job))).open()
                            && DataEnd.date(currentRun(job).from()).compareTo(first) < 0)
                    .toList();
        }
        return verdicts.values();
    }

    private static List<Claim> claim(Attribution row, Map<String, Span> runs) {
        String job = ShuffleKeys.of(row.cluster(), row.jobId(), Integer.toString(row.occurrence()));
        Span run = runs.get(job);
        return run == null || row.to().toEpochMilli() <= run.from()
                ? List.of()
                : Stream.of(row.series().metric(), Metric.ENCODER_UTIL, Metric.DECODER_UTIL)
                        .map(metric -> new Claim(
                                job,
                                row.series().withMetric(metric),
                                row.from().toEpochMilli(),
                                row.to().toEpochMilli(),
                                run.from(),
                                run.to()))
                        .toList();
    }

    private List<Verdict> judge(List<Job> jobs, Records<Claim> claims, Set<String> dates, DataEnd end) {
        Set<String> keys = jobs.stream().map(IdleFinder::key).collect(Collectors.toSet());
        double idleUtilization = idleUtilization();
        IdleSettings limits = rules;
        Records<DeviceSpell> spells = claims.filter(claim -> keys.contains(claim.job()))
                .cogroup(
                        claim -> key(claim.series()),
                        seriesOn(dates, metric -> metric.isUtilization() || metric.isVideo()),
                        series -> key(series.key()))
                .flatMap(DeviceSpell.class, (ofSeries, days) -> DeviceSpell.of(ofSeries, days, idleUtilization, end));
        return claims.scope()
                .records(Job.class, jobs)
                .cogroup(IdleFinder::key, spells, DeviceSpell::job)
                .flatMap(Verdict.class, (job, ofJob) -> List.of(judge(job.get(0), ofJob, end.millis(), limits)))
                .collect();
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
            return new Verdict(key(job), false, false, null);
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
        boolean open = lastWork == 0;
        long millis = 0;
        long since = end;
        for (int i = idle.size() - 1; i >= 0; i--) {
            Duration allowed = i == idle.size() - 1 ? rules.maxLag() : rules.maxGap();
            if (since - idle.get(i).to() > allowed.toMillis()) {
                open = false;
                break;
            }
            millis += idle.get(i).millis();
            since = idle.get(i).from();
        }
        double hours = (double) millis / MILLIS_PER_HOUR;
        return new Verdict(
                key(job),
                true,
                open,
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
