package dev.headroom.store;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.model.ClusterActivity;
import dev.headroom.model.CoveredTime;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * The time that the job records cover. It is found separately for each cluster's GPU jobs and for its other jobs, and
 * the period is the union of those times.
 */
public final class CoveredPeriod implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A submission up to this long before a cluster's first run is taken to lie within the records. */
    private static final long FIRST_WAIT_MILLIS = Duration.ofDays(2).toMillis();

    private record JobKind(String cluster, boolean gpu) implements Serializable {}

    private final JobSelection asked;
    private final Map<JobKind, CoveredTime> times = new HashMap<>();

    private CoveredPeriod(JobSelection asked) {
        this.asked = asked;
    }

    /** Finds the period of the selected jobs in one pass. */
    public static CoveredPeriod find(Records<Job> jobs, JobSelection asked, Provenance read) {
        return jobs.summarize(() -> new Finder(asked)).period(read::exportGaps);
    }

    /** Finds the period as one summary among others in a pass over the jobs. */
    public static final class Finder implements Summary<Job, Finder> {
        private static final long serialVersionUID = 1L;

        private final JobSelection asked;
        private final Map<JobKind, ClusterActivity> activity = new HashMap<>();

        public Finder(JobSelection asked) {
            this.asked = asked;
        }

        @Override
        public void add(Job job) {
            for (Run run : asked.matchesButForOwner(job) ? job.runs() : List.<Run>of()) {
                asked.inside(run)
                        .ifPresent(span -> activity.computeIfAbsent(
                                        new JobKind(job.cluster(), job.gpuJob()), any -> new ClusterActivity())
                                .add(span, job.gpuJob() ? run.gpus() : requireNonNullElse(run.cpus(), 1.0)));
            }
        }

        @Override
        public void merge(Finder other) {
            other.activity.forEach((kind, hours) -> activity.merge(kind, hours, ClusterActivity::merge));
        }

        /** @param exportGaps gives the times that a cluster's exports leave out */
        public CoveredPeriod period(Function<String, List<Span>> exportGaps) {
            CoveredPeriod period = new CoveredPeriod(asked);
            activity.forEach((kind, hours) -> period.times.put(
                    kind,
                    hours.withExportGaps(
                            hours.covered(asked.from() != null, asked.to() != null),
                            exportGaps.apply(kind.cluster()))));
            return period;
        }
    }

    /** Returns the time covered for one kind of job, or nothing if no selected run of that kind has a time. */
    public Optional<CoveredTime> of(String cluster, boolean gpu) {
        return Optional.ofNullable(times.get(new JobKind(cluster, gpu)));
    }

    /**
     * Returns the time in which all submissions are known, for a replay. Before it, only the jobs that reach into the period
     * are known. If the user set the window's start, all earlier submissions count, since they fill the cluster.
     */
    public Span arrivals(String cluster, boolean gpu) {
        return of(cluster, gpu)
                .map(time -> new Span(
                        asked.from() != null
                                ? Long.MIN_VALUE
                                : Math.max(time.bounds().from(), time.span().from() - FIRST_WAIT_MILLIS),
                        time.bounds().to()))
                .orElse(new Span(Long.MIN_VALUE, Long.MAX_VALUE));
    }

    /** Restricts the period to some kinds of job. The predicate gets the cluster, and whether the jobs have GPUs. */
    public CoveredPeriod only(BiPredicate<String, Boolean> wanted) {
        CoveredPeriod some = new CoveredPeriod(asked);
        some.times.putAll(times);
        some.times.keySet().removeIf(kind -> !wanted.test(kind.cluster, kind.gpu));
        return some;
    }

    /** Returns the parts of a job's run that lie within the period. */
    public List<Span> partsOf(Job job, Span run) {
        return of(job.cluster(), job.gpuJob()).map(time -> time.partsOf(run)).orElse(List.of(run));
    }

    /** Whether the job ends before or after the time that its cluster's records cover. */
    public boolean isStray(Job job) {
        Instant end = JobSelection.countedAt(job);
        return end != null
                && of(job.cluster(), job.gpuJob())
                        .filter(time -> end.toEpochMilli() < time.bounds().from()
                                || end.toEpochMilli() > time.bounds().to())
                        .isPresent();
    }

    public Optional<Span> span() {
        return times.values().stream().map(CoveredTime::span).reduce(Span::spanning);
    }

    /** Returns the parts of the span that no cluster's records cover. */
    public List<Span> gaps() {
        List<Span> covered = times.values().stream()
                .flatMap(time -> time.partsOf(time.span()).stream())
                .toList();
        return span().map(span -> span.without(covered)).orElse(List.of());
    }

    /** Returns the user's selection, with its window narrowed to the period where runs lie outside it. */
    public JobSelection selection() {
        Span span = span().orElse(Span.ALWAYS);
        boolean before = times.values().stream().anyMatch(time -> time.bounds().from() != Long.MIN_VALUE);
        boolean after = times.values().stream().anyMatch(time -> time.bounds().to() != Long.MAX_VALUE);
        return asked.between(
                before ? Instant.ofEpochMilli(span.from()) : asked.from(),
                after ? Instant.ofEpochMilli(span.to()) : asked.to());
    }

    /** Returns an empty summary that counts the runs outside the period, and gives the period in the form of results. */
    public OutsideTotals outside() {
        return new OutsideTotals(this, asked);
    }
}
