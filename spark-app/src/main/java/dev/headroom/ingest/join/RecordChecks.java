package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the jobs against their limits, their cluster's size and the calendar, in one pass. */
public final class RecordChecks implements Summary<Job, RecordChecks> {
    private static final long serialVersionUID = 1L;
    private static final int HOUR = 3600;
    private static final long HOUR_MILLIS = 1000L * HOUR;

    /** Schedulers grant some overtime, but not half the limit and an hour. */
    private static final double FAR_PAST_LIMIT = 1.5;

    /** An export that misses a day leaves a little less, as jobs run into it. */
    private static final int LEAST_SILENT_HOURS = 20;

    /** With fewer, nothing tells what is usual. */
    private static final int LEAST_ACTIVE_HOURS = 6;

    /** Clusters state their size by the day. */
    private static final double OVER_CAPACITY = 1.02;

    private static final int GAPS_SHOWN = 3;

    /** Stands for a cluster where one size is given for all the jobs. No cluster has a blank name. */
    private static final String WHOLE_SITE = "";

    private final Culprits overruns = new Culprits();
    private final TreeMap<String, BitSet> activeHours = new TreeMap<>();

    /** For each cluster of known size: by hour, the change in thousandths of GPU-seconds held. */
    private final TreeMap<String, Map<Long, Long>> loadChanges = new TreeMap<>();

    private RecordChecks(List<String> sizedClusters) {
        sizedClusters.forEach(cluster -> loadChanges.put(cluster, new HashMap<>()));
    }

    static Supplier<List<String>> warningsLater(Records<Job> jobs, List<Capacity> capacity, Provenance read) {
        List<Capacity> sizes = capacity.stream()
                .filter(size -> size.unit() == Capacity.Unit.GPUS)
                .toList();
        List<String> sized = sizes.stream().map(Capacity::cluster).distinct().toList();
        Supplier<RecordChecks> checks = jobs.summarizeLater(() -> new RecordChecks(sized));
        JobSelection all = JobSelection.of(Settings.defaults(), ZoneOffset.UTC);
        Supplier<CoveredPeriod.Finder> activity = jobs.summarizeLater(() -> new CoveredPeriod.Finder(all));
        return () -> warnings(jobs.scope().describing("record checks", checks), activity.get(), jobs, sizes, read);
    }

    private static List<String> warnings(
            RecordChecks checks,
            CoveredPeriod.Finder activity,
            Records<Job> jobs,
            List<Capacity> sizes,
            Provenance read) {
        List<String> warnings = new ArrayList<>();
        checks.loadChanges.forEach((cluster, changes) -> aboutLoad(cluster, changes, sizes, jobs, warnings));
        if (!read.relativeTimes()) {
            CoveredPeriod period = activity.period();
            checks.activeHours.forEach((cluster, hours) -> aboutSilence(
                    checks.activeHours.size() > 1 ? " on " + Text.quote(cluster) : "",
                    untold(silences(hours), period.only((name, gpu) -> name.equals(cluster)), read.exportGaps(cluster)),
                    warnings));
        }
        if (checks.overruns.any()) {
            warnings.add("Ran far past the time limit, by the records: " + checks.overruns.named("job")
                    + ". The hours count as recorded; if the ends are wrong, they are too many.");
        }
        return warnings;
    }

    /** Checks some jobs, of whichever clusters, against the GPUs that a site file lists. */
    public static List<String> againstSite(Records<Job> jobs, double gpus) {
        List<String> warnings = new ArrayList<>();
        List<Capacity> size = List.of(new Capacity(WHOLE_SITE, Capacity.Unit.GPUS, null, gpus));
        jobs.summarize(() -> new RecordChecks(List.of(WHOLE_SITE)))
                .loadChanges
                .forEach((site, changes) -> aboutLoad(site, changes, size, jobs, warnings));
        return warnings;
    }

    @Override
    public void add(Job job) {
        BitSet hours = activeHours.computeIfAbsent(job.cluster(), cluster -> new BitSet());
        mark(hours, job.submitTime());
        Map<Long, Long> changes = loadChanges.get(loadChanges.containsKey(WHOLE_SITE) ? WHOLE_SITE : job.cluster());
        for (Run run : job.runs()) {
            mark(hours, run.startTime());
            mark(hours, run.endTime());
            if (changes != null && run.startTime() != null) {
                long start = run.startTime().getEpochSecond();
                change(changes, start, Math.round(1000 * run.gpus()));
                change(changes, start + (long) run.seconds(), -Math.round(1000 * run.gpus()));
            }
        }
        Double limit = job.limitSeconds();
        if (limit != null && limit > 0 && job.ran()) {
            // The limit is that of the last attempt.
            double seconds = job.runs().get(job.runs().size() - 1).seconds();
            if (seconds > FAR_PAST_LIMIT * limit && seconds > limit + HOUR) {
                overruns.add(job.jobId(), Math.max(1, job.gpus()) * (seconds - limit));
            }
        }
    }

    private static void mark(BitSet hours, @Nullable Instant time) {
        long hour = time == null ? -1 : time.getEpochSecond() / HOUR;
        if (hour >= 0 && hour < Integer.MAX_VALUE / 16) {
            hours.set((int) hour);
        }
    }

    private static void change(Map<Long, Long> changes, long second, long milliGpus) {
        long past = Math.floorMod(second, HOUR);
        changes.merge(Math.floorDiv(second, HOUR), milliGpus * (HOUR - past), Long::sum);
        changes.merge(Math.floorDiv(second, HOUR) + 1, milliGpus * past, Long::sum);
    }

    @Override
    public void merge(RecordChecks other) {
        overruns.merge(other.overruns);
        other.activeHours.forEach((cluster, hours) ->
                activeHours.computeIfAbsent(cluster, absent -> new BitSet()).or(hours));
        loadChanges.forEach((cluster, changes) -> other.loadChanges
                .getOrDefault(cluster, Map.of())
                .forEach((hour, change) -> changes.merge(hour, change, Long::sum)));
    }

    private static void aboutLoad(
            String cluster, Map<Long, Long> changes, List<Capacity> sizes, Records<Job> jobs, List<String> warnings) {
        TreeMap<Instant, Double> sizeSince = new TreeMap<>();
        sizes.stream()
                .filter(size -> size.cluster().equals(cluster))
                .forEach(size -> sizeSince.put(requireNonNullElse(size.since(), Instant.MIN), size.amount()));
        long load = 0;
        double worstHeld = 0;
        double worstSize = 0;
        Instant worst = null;
        for (Map.Entry<Long, Long> change : new TreeMap<>(changes).entrySet()) {
            load += change.getValue();
            Instant hour = Instant.ofEpochSecond(change.getKey() * HOUR);
            Map.Entry<Instant, Double> size = sizeSince.floorEntry(hour);
            double held = (double) load / (1000 * HOUR);
            if (size != null
                    && held > OVER_CAPACITY * size.getValue()
                    && held - size.getValue() > worstHeld - worstSize) {
                worst = hour;
                worstHeld = held;
                worstSize = size.getValue();
            }
        }
        if (worst != null) {
            boolean site = cluster.equals(WHOLE_SITE);
            warnings.add("More GPUs are allocated than the " + (site ? "site file lists: " : "cluster has: ")
                    + Text.number(worstHeld) + " of "
                    + Text.number(worstSize) + " in the hour from " + clock(worst) + " UTC"
                    + (site ? "" : ", on " + Text.quote(cluster))
                    + ", to " + runningIn(jobs, cluster, worst).named("job")
                    + ". Some ends are recorded late, jobs share GPUs, or the size is wrong.");
        }
    }

    private static Culprits runningIn(Records<Job> jobs, String cluster, Instant hour) {
        return jobs.filter(job -> (cluster.equals(WHOLE_SITE) || job.cluster().equals(cluster))
                        && job.gpus() > 0
                        && job.runs().stream()
                                .anyMatch(run -> run.startTime() != null
                                        && run.startTime().isBefore(hour.plusSeconds(HOUR))
                                        && run.startTime()
                                                .plusSeconds((long) run.seconds())
                                                .isAfter(hour)))
                .map(Culprits.Culprit.class, job -> new Culprits.Culprit(job.jobId(), job.gpuHours()))
                .summarize(Culprits::new);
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

    /** What lies outside the period, or between two exports, has a warning of its own. */
    private static List<Span> untold(List<Span> silences, CoveredPeriod period, List<Span> exportGaps) {
        Span covered = period.span().orElse(Span.ALWAYS);
        return silences.stream()
                .filter(silence -> silence.within(covered).without(exportGaps).stream()
                        .anyMatch(rest -> rest.millis() >= LEAST_SILENT_HOURS * HOUR_MILLIS))
                .toList();
    }

    private static void aboutSilence(String where, List<Span> silences, List<String> warnings) {
        if (silences.isEmpty()) {
            return;
        }
        List<String> longest = silences.stream()
                .sorted(Comparator.comparingLong(silence -> -silence.millis()))
                .limit(GAPS_SHOWN)
                .sorted(Comparator.comparingLong(Span::from))
                .map(silence -> "from " + clock(Instant.ofEpochMilli(silence.from())) + " to "
                        + clock(Instant.ofEpochMilli(silence.to())))
                .toList();
        int more = silences.size() - longest.size();
        warnings.add("There are days without records" + where + ": no job was submitted, started or ended "
                + String.join(", ", longest) + " UTC" + (more > 0 ? ", nor in " + Text.count(more, "shorter gap") : "")
                + ". Unless the cluster stood still, an export is missing and the hours are too few.");
    }

    private static String clock(Instant time) {
        return time.toString().replace('T', ' ').replaceFirst(":00Z$", "");
    }
}
