package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Numbers;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.ingest.join.HostReport.Finding;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import dev.headroom.store.RawTables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Joins each UTC day by itself, so its rows depend only on that day's series and attempts, and on the settings. A day goes
 * to one task, which keeps the day's attempts in memory and takes the hosts one by one.
 */
final class DayJoin {
    /** A job's successor may start while it is still being cleaned up. */
    private static final long OVERLAP_MILLIS = 600_000;

    private static final int JOBS_KEPT = 3;

    private final Records<HostInput> inputs;

    /** Either a day's attempts, or one host's series of that day, both as parsed and merged. */
    private record HostInput(List<Series> pieces, List<Series> merged, List<AttemptDay> attemptDays) {}

    private record GpusInUse(String jobId, double gpus, Span span) implements SpanSweep.Interval {}

    DayJoin(Records<Series> samples, Records<AttemptDay> attemptDays) {
        // The attempts' key sorts before those of the day's hosts, so a task sees them first.
        inputs = samples.cogroup(
                        RawTables.BY_DAY_AND_HOST, attemptDays, attemptDay -> ShuffleKeys.within(attemptDay.date(), ""))
                .flatMap(
                        HostInput.class,
                        (pieces, ofDay) -> List.of(new HostInput(pieces, HostDay.merged(pieces), ofDay)));
    }

    /** Returns each series in one piece, in order of date and host. */
    Records<Series> samples() {
        return inputs.flatMap(Series.class, HostInput::merged);
    }

    /** Computing the rows also runs the pass. */
    Records<DayRow> rows(JoinSettings settings, Pass pass) {

        return new Records<>(
                inputs.scope(),
                DayRow.class,
                pass.runWithin(inputs)
                        .mapPartitions(inOrder -> new Hosts(inOrder, settings))
                        .flatMap(List::iterator));
    }

    /** Joins a partition's hosts in order, and adds a row with the work of each day when that day is complete. */
    private static final class Hosts implements Iterator<List<DayRow>> {
        private final Iterator<HostInput> inputs;
        private final JoinSettings settings;
        private AttemptIndex attemptDays = new AttemptIndex(List.of());
        private String date = "";
        private @Nullable WorkBins work;

        Hosts(Iterator<HostInput> inputs, JoinSettings settings) {
            this.inputs = inputs;
            this.settings = settings;
        }

        @Override
        public boolean hasNext() {
            return inputs.hasNext();
        }

        @Override
        public List<DayRow> next() {
            HostInput input = inputs.next();
            List<Series> pieces = input.pieces();
            String day = pieces.isEmpty()
                    ? input.attemptDays().get(0).date()
                    : pieces.get(0).date();
            List<DayRow> rows = new ArrayList<>();
            if (!day.equals(date)) {
                finishDay(rows);
                date = day;
                attemptDays = new AttemptIndex(input.attemptDays());
            }
            if (!pieces.isEmpty()) {
                work = work != null ? work : new WorkBins();
                rows.addAll(onHost(date, pieces.get(0).key().host(), input.merged(), attemptDays, settings, work));
            }
            if (!inputs.hasNext()) {
                finishDay(rows);
            }
            return rows;
        }

        private void finishDay(List<DayRow> rows) {
            if (work != null) {
                rows.add(new DayRow(date, null, null, work.toRow(date)));
                work = null;
            }
        }
    }

    /** Joins one host's {@linkplain HostDay#merged merged} series of a day, and adds its work to the day's. */
    static List<DayRow> onHost(
            String date,
            String name,
            List<Series> series,
            AttemptIndex attemptDays,
            JoinSettings settings,
            WorkBins work) {
        HostDay host = new HostDay(series, settings.measure());
        Set<Finding> findings = host.findings();
        List<SampleAggregator> sources = new ArrayList<>();
        for (List<List<DeviceSeries>> view : host.views()) {
            NodeTimeline node = new NodeTimeline(view, attemptDays, settings.defaultCluster());
            boolean undecided = UnlabelledGpus.assign(node, settings.idleUtilization());
            if (node.labelled() || undecided) {
                findings.add(node.labelled() ? Finding.LABELLED : Finding.SHARED_NODE);
            }
            if (node.key().numberedByJob()) {
                findings.add(Finding.NUMBERED_BY_JOB);
            }
            if (!node.placed().isEmpty()) {
                findings.add(Finding.IN_RECORDS);
            }
            sources.add(new SampleAggregator(node, settings.idleUtilization()));
        }
        sources.sort(Comparator.comparingDouble(source -> -source.heldHours()));

        List<DayRow> rows = new ArrayList<>();
        TreeSet<String> overbookedBy = new TreeSet<>();
        double held = 0;
        double unheld = 0;
        for (int i = 0; i < sources.size(); i++) {
            SampleAggregator source = sources.get(i);
            double counted = unseenBefore(source.node(), sources.subList(0, i));
            held += counted * source.heldHours();
            unheld += counted * source.unheldHours();
            source.addTo(work, counted);
            for (PartialUse partial : source.partials(counted)) {
                rows.add(new DayRow(date, partial, null, null));
                if (partial.tag() == null && partial.matchedBy().exclusive()) {
                    findings.add(Finding.JOINED_BY_NODE);
                }
            }
            // GPUs that are numbered within jobs do not tell how many the node has.
            if (counted > 0 && !source.node().key().numberedByJob()) {
                findOverbooking(source.node(), overbookedBy);
            }
        }
        if (!overbookedBy.isEmpty()) {
            findings.add(Finding.OVERBOOKED);
        }
        rows.add(new DayRow(
                date,
                null,
                new HostReport(
                        name,
                        host.stepMillis(),
                        gpus(sources),
                        model(series),
                        List.copyOf(findings),
                        held,
                        unheld,
                        List.copyOf(overbookedBy)),
                null));
        return rows;
    }

    /** Returns the most GPUs that one source shows. Two sources may name the same GPUs differently. */
    private static int gpus(List<SampleAggregator> sources) {
        long most = 0;
        for (SampleAggregator source : sources) {
            if (!source.node().key().numberedByJob()) {
                most = Math.max(
                        most,
                        source.node().devices().stream()
                                .map(device -> device.key.gpu())
                                .distinct()
                                .count());
            }
        }
        return (int) most;
    }

    private static @Nullable String model(List<Series> series) {
        for (Series one : series) {
            if (one.key().gpuModel() != null && one.key().slice() == null) {
                return one.key().gpuModel();
            }
        }
        return null;
    }

    /** Returns the share of a source's time that no earlier source covers. Two sources may watch one node at once. */
    private static double unseenBefore(NodeTimeline node, List<SampleAggregator> earlier) {
        String cluster = node.key().cluster();
        List<Span> covered = new ArrayList<>();
        for (SampleAggregator source : earlier) {
            String other = source.node().key().cluster();
            if (cluster == null || other == null || cluster.equals(other)) {
                covered.add(source.node().extent());
            }
        }
        if (covered.isEmpty()) {
            return 1;
        }
        return (double) node.extent().without(covered).stream()
                        .mapToLong(Span::millis)
                        .sum()
                / (double) node.extent().millis();
    }

    private static void findOverbooking(NodeTimeline node, TreeSet<String> jobs) {
        int size = node.devices().size() + node.unseenGpus();
        List<GpusInUse> uses = new ArrayList<>();
        double most = 0;
        for (AttemptIndex.Placed placed : node.placed()) {
            AttemptDay attemptDay = placed.attemptDay();
            // The records do not say how a job's GPUs are spread over its nodes.
            double gpus = !placed.gpus().isEmpty()
                    ? placed.gpus().size()
                    : attemptDay.placements().size() == 1
                            ? attemptDay.gpus()
                            : attemptDay.gpus()
                                            >= size * attemptDay.placements().size()
                                    ? size
                                    : 1;
            Span span = requireNonNull(attemptDay.recorded());
            if (attemptDay.suspendedMillis() == 0) {
                Span settled = new Span(span.from() + OVERLAP_MILLIS, span.to());
                uses.add(new GpusInUse(attemptDay.jobId(), gpus, settled.within(node.extent())));
                most += gpus;
            }
        }
        if (most <= size) {
            return;
        }
        SpanSweep.forEachPiece(uses, (span, active) -> {
            double gpus = 0;
            for (GpusInUse use : active) {
                gpus += use.gpus();
            }
            for (int i = 0; Numbers.below(size, gpus) && i < active.size() && jobs.size() < JOBS_KEPT; i++) {
                jobs.add(active.get(i).jobId());
            }
        });
    }
}
