package dev.headroom.grid.workload;

import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Records;
import dev.headroom.fleet.CapacityFile;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.SiteFile;
import dev.headroom.fleet.survey.FleetSurvey;
import dev.headroom.model.Capacity;
import dev.headroom.model.CoveredTime;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy.Unit;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.SelectionCheck;
import dev.headroom.store.TraceTables;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;

/** Finds the workloads of a trace that the settings select. One that cannot be used does not stop the others. */
public final class Workloads {
    private final WorkloadSettings rules;
    private final PowerModel model;
    private final Site site;
    private final JobSelection selection;
    private final GivenCapacity given;
    private final Records<Job> jobs;
    private final CoveredPeriod period;
    private final List<RunStatistics.Group> groups;
    private final PoolFinder poolFinder;
    private final SkippedClusters skipped = new SkippedClusters();

    /** Refuses a faulty site file or capacity file before any trace is read, and returns the capacity file, if any. */
    public static List<Path> check(WorkloadSettings rules, Settings settings, Storage storage, ZoneId zone) {
        SiteFile.of(storage, settings);
        CapacityFile.of(rules.fleet(), storage, zone);
        return CapacityFile.path(rules.fleet(), storage).stream().toList();
    }

    public Workloads(TraceTables tables, Settings settings, WorkloadSettings rules) {
        this.rules = rules;
        model = new PowerModel(settings);
        Storage storage = tables.jobs().scope().storage();
        site = SiteFile.of(storage, settings);
        JobSelection chosen = JobSelection.of(settings, tables.provenance());
        selection = chosen;
        given = new GivenCapacity(CapacityFile.of(rules.fleet(), storage, selection.zone()));
        SelectionCheck.check(tables.jobs(), selection);
        jobs = tables.jobs().filter(chosen::matches);
        CoveredPeriod covered = CoveredPeriod.find(jobs, selection, tables.provenance());
        period = covered;
        RunStatistics totals = jobs.summarize(() -> new RunStatistics(covered));
        groups = totals.groups().stream()
                .filter(group -> switch (rules.jobs()) {
                    case AUTO -> group.key.gpu() || !totals.hasGpuJobs(group.key.cluster());
                    case GPU -> group.key.gpu();
                    case CPU -> !group.key.gpu();
                    case BOTH -> true;
                })
                .toList();
        if (groups.isEmpty()) {
            throw noJobs();
        }
        given.checkUnambiguous(groups.stream().map(group -> group.key).toList());
        long gpuClusters = groups.stream().filter(group -> group.key.gpu()).count();
        poolFinder = new PoolFinder(
                gpuClusters == 0 ? null : FleetSurvey.fleet(tables, settings, site),
                gpuClusters > 1,
                given,
                tables.capacity(),
                selection.partition());
    }

    public Site site() {
        return site;
    }

    public JobSelection selection() {
        return selection;
    }

    /** Returns the selected jobs, at any time. */
    public Records<Job> jobs() {
        return jobs;
    }

    public CoveredPeriod period() {
        return period;
    }

    public PoolFinder pools() {
        return poolFinder;
    }

    public SkippedClusters skipped() {
        return skipped;
    }

    /** Prepares each workload in turn, and skips those that are refused. At least one must be left. */
    public <T> List<T> prepare(Function<ClusterWorkload, T> preparation) {
        List<T> prepared = new ArrayList<>();
        for (RunStatistics.Group group : groups) {
            skipped.attempt(group.key, () -> prepared.add(preparation.apply(workload(group))));
        }
        skipped.requireAny(prepared);
        return List.copyOf(prepared);
    }

    /** Refuses a capacity file that sizes none of these workloads, and returns the warnings about the rest of it. */
    public List<Warning> checkCapacityUse(List<ClusterWorkload> used) {
        return given.checkUse(used);
    }

    private InputException noJobs() {
        String kind = switch (rules.jobs()) {
            case GPU -> "GPU job";
            case CPU -> "CPU-only job";
            case AUTO, BOTH -> "job";
        };
        boolean filtered = selection.cluster() != null
                || selection.partition() != null
                || !selection.states().isEmpty();
        return new InputException(Message.of(
                "there is nothing to study: the trace has no {} that ran{}",
                kind,
                (filtered ? Message.of(" and passes {select.cluster}, {select.partition} and select.states") : "")));
    }

    private ClusterWorkload workload(RunStatistics.Group group) {
        if (!group.timed()) {
            throw new InputException("they have no submit, start or end times, so they cannot be placed in time");
        }
        Double pue = rules.power().pue() != null
                ? rules.power().pue()
                : site.cooling().pue();
        return new ClusterWorkload(
                group.key,
                unit(group),
                group.runs,
                group.startedShare(),
                group.measured,
                new Span(group.firstSubmitMillis, group.lastSubmitMillis),
                period.of(group.key.cluster(), group.key.gpu())
                        .map(CoveredTime::gaps)
                        .orElse(List.of()),
                group.key.gpu()
                        ? SheddablePower.ofGpus(rules.power(), pue, model, group.utilization())
                        : SheddablePower.ofCpus(rules.power(), pue));
    }

    private Unit unit(RunStatistics.Group group) {
        List<Unit> wanted = group.key.gpu()
                ? List.of(Unit.GPUS)
                : rules.cpuUnit() == null ? List.of(Unit.CPUS, Unit.NODES) : List.of(rules.cpuUnit());
        List<Unit> recorded = wanted.stream().filter(group.units::contains).toList();
        if (recorded.isEmpty()) {
            throw new InputException("none of them records its number of "
                    + String.join(" or ", wanted.stream().map(Unit::symbol).toList()));
        }
        String cluster = group.key.cluster();
        return recorded.stream()
                .filter(unit -> given.names(cluster, Capacity.Unit.valueOf(unit.name())))
                .findFirst()
                .or(() -> recorded.stream()
                        .filter(unit -> !poolFinder
                                .stated(cluster, Capacity.Unit.valueOf(unit.name()))
                                .isEmpty())
                        .findFirst())
                .orElse(recorded.get(0));
    }
}
