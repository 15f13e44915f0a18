package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.Load;
import dev.headroom.fleet.StepCurve;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.store.CoveredPeriod;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the jobs against their limits, their cluster's size and the calendar, in one pass. */
final class RecordChecks implements Summary<Job, RecordChecks> {
    private static final long serialVersionUID = 1L;
    private static final int HOUR = 3600;
    private static final long HOUR_MILLIS = 1000L * HOUR;

    /** Schedulers grant some overtime, but not half the limit and an hour. */
    private static final double FAR_PAST_LIMIT = 1.5;

    /** A missing day of records leaves a pause of a little under a day, because earlier jobs end in it. */
    private static final int LEAST_SILENT_HOURS = 20;

    /** With fewer pauses than this, their usual length cannot be told. */
    private static final int LEAST_ACTIVE_HOURS = 6;

    private final WarningTally overruns = new WarningTally();
    private final TreeMap<String, BitSet> activeHours = new TreeMap<>();

    /** The GPUs held in each cluster of known size. */
    private final TreeMap<String, Load> loads = new TreeMap<>();

    private RecordChecks(List<String> sizedClusters) {
        sizedClusters.forEach(cluster -> loads.put(cluster, Load.hourly()));
    }

    static Supplier<List<Warning>> warnings(Pass pass, Records<Job> jobs, List<Capacity> capacity, Provenance read) {
        List<Capacity> sizes = capacity.stream()
                .filter(size -> size.unit() == Capacity.Unit.GPUS)
                .toList();
        List<String> sized = sizes.stream().map(Capacity::cluster).distinct().toList();
        Supplier<RecordChecks> checks = pass.summarize(jobs, () -> new RecordChecks(sized));
        JobSelection all = JobSelection.of(Settings.defaults(), ZoneOffset.UTC);
        Supplier<CoveredPeriod.Finder> activity = pass.summarize(jobs, () -> new CoveredPeriod.Finder(all));
        return () -> warnings(checks.get(), activity.get(), jobs, sizes, read);
    }

    private static List<Warning> warnings(
            RecordChecks checks,
            CoveredPeriod.Finder activity,
            Records<Job> jobs,
            List<Capacity> sizes,
            Provenance read) {
        List<Warning> warnings = new ArrayList<>();
        checks.loads.forEach((cluster, held) -> OverCapacity.warnings(
                        held,
                        StepCurve.of(sizes.stream()
                                .filter(size -> size.cluster().equals(cluster))
                                .toList()),
                        "cluster has",
                        Message.of(", on {}", Message.quoted(cluster)),
                        jobs.filter(job -> job.cluster().equals(cluster)))
                .forEach(warning -> warnings.add(warning.in(cluster))));
        if (!read.relativeTimes()) {
            CoveredPeriod period = activity.period(read::exportGaps);
            checks.activeHours.forEach((cluster, hours) -> aboutSilence(
                    cluster,
                    checks.activeHours.size() > 1 ? Message.of(" on {}", Message.quoted(cluster)) : Message.text(""),
                    untold(silences(hours), period.only((name, gpu) -> name.equals(cluster)), read.exportGaps(cluster)),
                    warnings));
        }
        warnings.addAll(checks.overruns.toList());
        return warnings;
    }

    @Override
    public void add(Job job) {
        BitSet hours = activeHours.computeIfAbsent(job.cluster(), cluster -> new BitSet());
        mark(hours, job.submitTime());
        Load held = loads.get(job.cluster());
        for (Run run : job.runs()) {
            mark(hours, run.startTime());
            mark(hours, run.endTime());
            if (held != null && run.startTime() != null) {
                long start = run.startTime().toEpochMilli();
                held.add(new Span(start, start + (long) (1000 * run.seconds())), run.gpus());
            }
        }
        Double limit = job.limitSeconds();
        if (limit != null && limit > 0 && job.ran()) {
            // The limit is that of the last attempt.
            Run last = job.runs().get(job.runs().size() - 1);
            double seconds = last.seconds();
            if (seconds > FAR_PAST_LIMIT * limit && seconds > limit + HOUR) {
                overruns.add(JoinWarning.PAST_TIME_LIMIT
                        .of()
                        .example(Message.job(job.jobId()), Math.max(1, job.gpus()) * (seconds - limit))
                        .in(job.cluster())
                        .during(JobSelection.startOf(last), JobSelection.endOf(last)));
            }
        }
    }

    private static void mark(BitSet hours, @Nullable Instant time) {
        long hour = time == null ? -1 : time.getEpochSecond() / HOUR;
        if (hour >= 0 && hour < Integer.MAX_VALUE / 16) {
            hours.set((int) hour);
        }
    }

    @Override
    public void merge(RecordChecks other) {
        overruns.merge(other.overruns);
        other.activeHours.forEach((cluster, hours) ->
                activeHours.computeIfAbsent(cluster, absent -> new BitSet()).or(hours));
        loads.forEach((cluster, held) -> held.merge(requireNonNull(other.loads.get(cluster))));
    }

    /** A silence counts if it is most of a day, and well above the cluster's own longer pauses. */
    private static List<Span> silences(BitSet hours) {
        int[] active = hours.stream().toArray();
        if (active.length < LEAST_ACTIVE_HOURS) {
            return List.of();
        }
        double[] pauses = new double[active.length - 1];
        Arrays.setAll(pauses, i -> active[i + 1] - active[i] - 1);
        double[] sorted = pauses.clone();
        Arrays.sort(sorted);
        double usual = Numbers.percentile(Arrays.copyOf(sorted, sorted.length - 1), 0.9);
        List<Span> silences = new ArrayList<>();
        for (int i = 0; i < pauses.length; i++) {
            if (pauses[i] >= LEAST_SILENT_HOURS && pauses[i] > 1.5 * usual) {
                silences.add(new Span((active[i] + 1L) * HOUR_MILLIS, active[i + 1] * HOUR_MILLIS));
            }
        }
        return silences;
    }

    /** Time outside the period, or between two exports, has a warning of its own. */
    private static List<Span> untold(List<Span> silences, CoveredPeriod period, List<Span> exportGaps) {
        Span covered = period.span().orElse(Span.ALWAYS);
        return silences.stream()
                .filter(silence -> silence.within(covered).without(exportGaps).stream()
                        .anyMatch(rest -> rest.millis() >= LEAST_SILENT_HOURS * HOUR_MILLIS))
                .toList();
    }

    private static void aboutSilence(String cluster, Message where, List<Span> silences, List<Warning> warnings) {
        WarningTally tally = new WarningTally();
        for (Span silence : silences) {
            Message when = Message.of(
                    "from {} to {}", Instant.ofEpochMilli(silence.from()), Instant.ofEpochMilli(silence.to()));
            tally.add(silence.dating(JoinWarning.DAYS_WITHOUT_RECORDS
                    .of(where)
                    .example(when, silence.hours())
                    .in(cluster)));
        }
        warnings.addAll(tally.toList());
    }
}
