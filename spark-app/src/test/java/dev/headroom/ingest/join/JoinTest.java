package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.SparkTest;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.distributed.SparkScope;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.JobTag;
import dev.headroom.model.Measurement;
import dev.headroom.model.Metric;
import dev.headroom.model.Placement;
import dev.headroom.model.Reject;
import dev.headroom.model.SampleSink;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.result.InputPath;
import dev.headroom.result.Reconciliation;
import dev.headroom.store.RawTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds attempts and series, and joins them. Times are minutes from an hour before midnight. */
abstract class JoinTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final Instant ORIGIN = Instant.parse("2026-03-02T23:00:00Z");

    private final transient List<AttemptBuilder> attempts = new ArrayList<>();
    private final transient List<Series> series = new ArrayList<>();
    private transient List<Job> jobs = List.of();
    transient Settings settings = Settings.defaults();
    transient List<Capacity> capacity = List.of();
    String warnings = "";
    List<Warning> found = List.of();
    Reconciliation work;

    static Instant minute(double minute) {
        return ORIGIN.plusMillis(Math.round(60_000 * minute));
    }

    AttemptBuilder attempt(String id, double gpus, int from, int to, String... hosts) {
        return attempt(Attempt.of("default", id, "from " + from), gpus, from, to, hosts)
                .rawId(id);
    }

    AttemptBuilder attempt(AttemptBuilder attempt, double gpus, int from, int to, String... hosts) {
        attempts.add(attempt);
        return attempt.idReusable()
                .state(JobState.COMPLETED)
                .gpus(gpus)
                .startTime(minute(from))
                .endTime(minute(to))
                .runSeconds(60.0 * (to - from))
                .placements(Arrays.stream(hosts)
                        .map(host -> new Placement(host, List.of()))
                        .toList());
    }

    Device gpu(String host, int index) {
        return new Device(host, index);
    }

    /** Describes series, and adds their samples. */
    final class Device {
        private final String host;
        private final int index;
        private InputPath path = InputPath.DCGM;
        private @Nullable String cluster;
        private @Nullable String slice;
        private @Nullable JobTag job;
        private double share = 1;
        private boolean numberedByJob;
        private @Nullable Boolean perPod;
        private Metric metric = Metric.GPU_UTIL;

        private Device(String host, int index) {
            this.host = host;
            this.index = index;
        }

        Device job(String id) {
            job = new JobTag(id, null, null, null);
            return job.pod() ? by(InputPath.K8S_METRICS) : this;
        }

        /** A pod's series that may hold its own part of the work. */
        Device ownPart(String pod) {
            perPod = true;
            return job(pod);
        }

        /** As slurm-job-exporter writes it, with the index counted within the job. */
        Device within(String id) {
            numberedByJob = true;
            return job(id);
        }

        Device by(InputPath inputPath) {
            path = inputPath;
            return this;
        }

        Device in(String name) {
            cluster = name;
            return this;
        }

        Device slice(String id, int sevenths) {
            slice = id;
            share = sevenths / 7.0;
            return this;
        }

        Device of(Metric measured) {
            metric = measured;
            return this;
        }

        /** The same value every five minutes. */
        Device steady(int from, int to, double value) {
            double[] values = new double[(to - from + 4) / 5];
            Arrays.fill(values, value);
            return every(5, from, values);
        }

        Device every(double step, double from, double... values) {
            SampleSink sink = new SampleSink(series::add);
            SampleSink.Channel channel = sink.channel(new SeriesKey(
                    path,
                    cluster,
                    host,
                    numberedByJob ? SeriesKey.gpuOfJob(job.id(), "" + index) : "" + index,
                    slice,
                    share,
                    "A100",
                    job,
                    metric,
                    0,
                    null,
                    perPod));
            for (int i = 0; i < values.length; i++) {
                channel.add(minute(from + i * step).toEpochMilli(), values[i]);
            }
            sink.flush();
            return this;
        }
    }

    List<Job> join() {
        try (SparkScope scope = new SparkScope(spark())) {
            JoinedTables tables = new JoinedTables(
                    new RawTables(
                            scope.records(
                                    Attempt.class,
                                    attempts.stream().map(AttemptBuilder::build).toList()),
                            Set.of(),
                            scope.records(Series.class, series),
                            series.stream().map(Series::date).collect(Collectors.toSet()),
                            capacity,
                            scope.records(Reject.class, List.of()),
                            List.of(),
                            List.of()),
                    settings);
            found = tables.provenance().warnings();
            warnings = String.join("\n", Wording.COMMAND_LINE.of(found));
            work = tables.provenance().reconciliation();
            jobs = tables.jobs().collect().stream()
                    .sorted(Comparator.comparing(Job::jobId)
                            .thenComparing(Job::cluster)
                            .thenComparing(Job::occurrence))
                    .toList();
            return jobs;
        }
    }

    /** Each job as "id GPUs x minutes at utilization". */
    List<String> joined() {
        return described(join());
    }

    /** The same without Spark. */
    List<String> joinedLocally() {
        LocalJoin join = joinLocally();
        jobs = join.jobs;
        warnings = join.warnings;
        work = join.work;
        return described(jobs);
    }

    LocalJoin joinLocally() {
        return new LocalJoin(attempts.stream().map(AttemptBuilder::build).toList(), series, settings);
    }

    private static List<String> described(List<Job> all) {
        return all.stream()
                .map(job -> job.jobId() + " " + round(job.gpus()) + " x " + round(job.runSeconds() / 60) + " at "
                        + (job.utilization() == null ? "unknown" : round(job.utilization())))
                .toList();
    }

    private static String round(double value) {
        return Double.toString(Math.round(1000 * value) / 1000.0).replaceFirst("\\.0$", "");
    }

    /** Of a job's first run, after the join. */
    Measurement measurement(String id) {
        Job job =
                jobs.stream().filter(one -> one.jobId().equals(id)).findFirst().orElseThrow();
        return requireNonNull(job.runs().get(0).mean());
    }
}
