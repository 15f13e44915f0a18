package dev.headroom.ingest.format.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Warning;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.JobState;
import dev.headroom.model.Placement;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.StepPeaks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes an entry of a record's fields, whatever form the export has. One instance serves one split. */
final class SacctRowReader {
    private static final int REMEMBERED = 20_000;
    /** Slurm's markers for "not measured" lie above this. */
    private static final double MOST_JOULES = 1e18;

    private final SacctSettings rules;
    private final int export;
    private final Map<String, JobState> states = new HashMap<>();
    private final Map<String, Placement> placements = new HashMap<>();

    /** A row that was read but is not yet counted, since its last field may go on in the next line. */
    record Reading(SacctEntry entry, List<Warning> notes, int droppedValues) {
        void writeTo(ParseOutput<SacctEntry> out) {
            out.row(entry);
            notes.forEach(note -> out.note(note, entry.attempt()));
            out.dropValues(droppedValues);
        }
    }

    SacctRowReader(SacctSettings rules, int export) {
        this.rules = rules;
        this.export = export;
    }

    Reading read(SacctFields fields, long position) {
        SacctColumn idColumn = fields.has(SacctColumn.JOB_ID) ? SacctColumn.JOB_ID : SacctColumn.JOB_ID_RAW;
        JobId id = JobId.parse(fields.get(idColumn))
                .orElseThrow(() -> BadRow.value(idColumn.title(), fields.get(idColumn), "a job id"));
        String cluster = fields.filled(SacctColumn.CLUSTER) ? fields.get(SacctColumn.CLUSTER) : rules.cluster();
        String clusterKey = cluster.toLowerCase(Locale.ROOT);
        JobState state = state(fields);
        SacctTiming timing = SacctTiming.of(fields, rules.times());
        if (id.step() != null) {
            return step(fields, id, state, timing, clusterKey, position);
        }
        // A job that was cancelled while it waited has a start in some versions, and a waiting one an estimate.
        boolean started = timing.ran()
                || (timing.start() != null
                        && state != JobState.PENDING
                        && !unassigned(fields.get(SacctColumn.NODE_LIST))
                        && (fields.filled(SacctColumn.ALLOC_TRES) || !fields.has(SacctColumn.ALLOC_TRES)));
        if (started && timing.seconds() == null && !state.unfinished()) {
            throw new BadRow("the job started, but has no run time");
        }
        Double limit = limit(fields);
        boolean runaway = state == JobState.RUNNING
                && timing.end() == null
                && timing.seconds() != null
                && RunTime.runaway(timing.seconds(), limit);
        SacctTiming own = started && !runaway
                ? timing
                : new SacctTiming(started ? timing.start() : null, timing.end(), null, null);
        List<Warning> notes = new ArrayList<>();
        JobstatsSummary jobstats = JobstatsSummary.read(fields.get(SacctColumn.ADMIN_COMMENT), rules);
        AttemptBuilder attempt = describe(fields, cluster, id, own).state(state).limitSeconds(limit);
        AllocatedGpus gpus = resources(fields, started, jobstats, attempt, notes);
        if (gpus.devices() > 0 && own.ran()) {
            attempt.placements(placements(fields.get(SacctColumn.NODE_LIST), notes));
            Optional.ofNullable(jobstats.measurement()).ifPresent(attempt::measurement);
            Optional.ofNullable(jobstats.fault()).ifPresent(notes::add);
        }
        if (id.range() != null) {
            checkRange(id, id.range(), own, notes);
        }
        boolean local = rules.times().isLocal(fields.get(SacctColumn.START));
        SacctEntry.Job job =
                new SacctEntry.Job(attempt.build(), id.range(), gpus.devices(), gpus.sliced(), local, runaway);
        return new Reading(
                new SacctEntry(
                        export,
                        clusterKey,
                        id.job(),
                        position,
                        own.clockStart(rules.times().zone()),
                        job,
                        null),
                notes,
                jobstats.dropped());
    }

    private void checkRange(JobId id, String range, SacctTiming timing, List<Warning> notes) {
        if (timing.ran()) {
            throw new BadRow("a range of array tasks has a run time, which only a single task can have");
        }
        boolean none = JobId.tasks(range, rules.maxArrayTasks()).findAny().isEmpty();
        if (id.shortened() || none) {
            notes.add(SacctWarning.SACCT_ARRAY_SHORTENED.of());
        }
    }

    private Reading step(
            SacctFields fields, JobId id, JobState state, SacctTiming timing, String cluster, long position) {
        Tres usage = Tres.of(fields, SacctColumn.USAGE_TOTAL);
        Double peak = null;
        boolean impossible = false;
        try {
            peak = usage.count("gres/gpuutil");
        } catch (BadRow e) {
            impossible = true;
        }
        StepPeaks.Step step = new StepPeaks.Step(
                requireNonNull(id.step()).toLowerCase(Locale.ROOT),
                requireNonNullElse(timing.seconds(), 0.0),
                peak,
                impossible || (peak == null ? state.unfinished() : timing.seconds() == null));
        return new Reading(
                new SacctEntry(
                        export,
                        cluster,
                        id.job(),
                        position,
                        timing.clockStart(rules.times().zone()),
                        null,
                        step),
                List.of(),
                impossible ? 1 : 0);
    }

    private JobState state(SacctFields fields) {
        if (Cells.isMissing(fields.get(SacctColumn.STATE))) {
            return JobState.UNKNOWN;
        }
        return remembered(
                states,
                fields.get(SacctColumn.STATE),
                text -> JobState.parse(text).orElseThrow(() -> BadRow.value("State", text, "a job state")));
    }

    private static <T> T remembered(Map<String, T> known, String text, Function<String, T> reader) {
        if (known.size() > REMEMBERED) {
            known.clear();
        }
        return known.computeIfAbsent(text, reader);
    }

    private AttemptBuilder describe(SacctFields fields, String cluster, JobId id, SacctTiming timing) {
        Instant submit = SlurmTimes.time(fields, SacctColumn.SUBMIT, rules.times());
        Long start = timing.clockStart(rules.times().zone());
        String attemptId = start != null ? start.toString() : "submitted " + requireNonNullElse(submit, "once");
        String rawId = fields.filled(SacctColumn.JOB_ID_RAW) ? fields.get(SacctColumn.JOB_ID_RAW) : id.job();
        return Attempt.of(cluster, id.job(), attemptId)
                .idReusable()
                .rawId(id.range() == null ? rawId : null)
                .user(fields.get(SacctColumn.USER))
                .account(fields.get(SacctColumn.ACCOUNT))
                .partition(fields.get(SacctColumn.PARTITION))
                .jobName(fields.get(SacctColumn.JOB_NAME))
                .submitTime(submit)
                .eligibleTime(SlurmTimes.time(fields, SacctColumn.ELIGIBLE, rules.times()))
                .startTime(timing.start())
                .endTime(timing.end())
                .runSeconds(timing.seconds())
                .suspendedSeconds(timing.suspended())
                .repeatedHour(rules.times().repeatedHour(fields.get(SacctColumn.START), timing.start(), timing.end()))
                .nodeEnergyJoules(joules(fields.get(SacctColumn.ENERGY)));
    }

    private static @Nullable Double limit(SacctFields fields) {
        Double limit = SlurmTimes.rawSeconds(fields, SacctColumn.LIMIT_RAW, 60);
        limit = limit == null ? SlurmTimes.seconds(fields, SacctColumn.LIMIT) : limit;
        return limit == null || limit == 0 ? null : limit;
    }

    /** Zero is what a cluster without energy accounting reports. */
    private static @Nullable Double joules(String text) {
        double joules = Cells.number(text);
        return joules > 0 && joules < MOST_JOULES ? joules : null;
    }

    private static AllocatedGpus resources(
            SacctFields fields,
            boolean started,
            JobstatsSummary jobstats,
            AttemptBuilder attempt,
            List<Warning> notes) {
        boolean allocated = fields.filled(SacctColumn.ALLOC_TRES) && (started || !fields.filled(SacctColumn.REQ_TRES));
        Tres tres = Tres.of(fields, allocated ? SacctColumn.ALLOC_TRES : SacctColumn.REQ_TRES);
        Double nodes = count(fields, SacctColumn.NODES, tres.count("node"));
        AllocatedGpus gpus = AllocatedGpus.of(tres);
        SacctColumn gres =
                started && fields.has(SacctColumn.ALLOC_GRES) ? SacctColumn.ALLOC_GRES : SacctColumn.REQ_GRES;
        if (fields.filled(gres) && (gpus.devices() == 0 || (!allocated && gres == SacctColumn.ALLOC_GRES))) {
            gpus = AllocatedGpus.ofGres(gres, fields.get(gres), requireNonNullElse(nodes, 1.0));
        } else if (started && !allocated && gpus.devices() > 0) {
            notes.add(SacctWarning.SACCT_GPUS_REQUESTED.of());
        }
        if (gpus.devices() == 0 && jobstats.gpus() > 0 && !tres.text().contains("gres/")) {
            gpus = new AllocatedGpus(jobstats.gpus(), jobstats.gpus(), null);
        }
        if (gpus.devices() == 0
                && (tres.text().contains("gres/shard") || tres.text().contains("gres/mps"))) {
            notes.add(SacctWarning.SACCT_SHARDS.of());
            attempt.gpuJob();
        }
        if (!started && !allocated && !fields.has(SacctColumn.REQ_TRES) && !fields.has(SacctColumn.REQ_GRES)) {
            notes.add(SacctWarning.SACCT_NO_REQ_TRES.of());
        }
        attempt.gpus(gpus.whole())
                .gpuModel(gpus.model())
                .nodes(nodes)
                .cpus(count(fields, SacctColumn.CPUS, tres.count("cpu")));
        return gpus;
    }

    private static @Nullable Double count(SacctFields fields, SacctColumn column, @Nullable Double fromTres) {
        return fromTres != null || !fields.filled(column)
                ? fromTres
                : Double.valueOf(Tres.count(column.title(), fields.get(column)));
    }

    private static boolean unassigned(String nodeList) {
        return nodeList.equalsIgnoreCase("None assigned");
    }

    private List<Placement> placements(String nodeList, List<Warning> notes) {
        if (nodeList.isEmpty() || unassigned(nodeList)) {
            return List.of();
        }
        Optional<List<String>> hosts = NodeList.expand(nodeList, rules.maxNodes());
        if (hosts.isEmpty()) {
            notes.add(SacctWarning.SACCT_BAD_NODE_LIST.of());
        }
        return hosts.orElse(List.of()).stream()
                .map(host -> remembered(placements, host, name -> new Placement(SeriesKey.hostName(name), List.of())))
                .distinct()
                .toList();
    }
}
