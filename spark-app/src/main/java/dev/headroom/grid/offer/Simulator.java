package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.StudyFormat;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.distributed.Records;
import dev.headroom.fleet.Site;
import dev.headroom.grid.offer.QueueTotals.Figure;
import dev.headroom.grid.replay.Promise;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.grid.workload.ClusterWorkload;
import dev.headroom.grid.workload.Signal;
import dev.headroom.grid.workload.WorkloadPools;
import dev.headroom.grid.workload.WorkloadSettings;
import dev.headroom.grid.workload.Workloads;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import dev.headroom.store.OutsideTotals;
import dev.headroom.store.TraceTables;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One simulation of one cluster: its baseline and what-ifs, and the answers to calls. */
public final class Simulator {
    public static final String PAGE_FILE = "simulation.html";
    private static final double KWH_PER_MWH = 1000;
    private static final double LIMITS_NEEDED = 0.9;
    private static final double SERIES_COVERAGE_NEEDED = 0.9;

    private final TraceTables tables;
    private final Settings settings;
    private final SimulationSettings rules;
    private final JobSelection selection;
    private final GivenFiles given;
    private final Site site;
    private final ClusterWorkload cluster;
    private final WorkloadPools pools;
    private final List<Warning> poolWarnings = new ArrayList<>();
    private final WhatIfRunner whatIfs;
    private final List<Simulation.PoolFit> fits;
    private final OutsideTotals outside;
    private final Span period;
    private final QueueTotals totals;
    private final ReplayTerms terms;
    private final RunQueue queue;
    private final SimulationCaveats caveats;
    private List<Span> tableCalls = List.of();

    /** Refuses, before any long work, the files that the settings name and those that cannot be written. */
    public static void check(Settings settings, Storage storage, Outputs outputs, @Nullable Path folder) {
        SimulationSettings rules = SimulationSettings.of(settings);
        // The trace may bring another zone, but what makes a row unreadable is the same in each.
        ZoneId zone = settings.zone().orElse(ZoneOffset.UTC);
        outputs.protecting(Workloads.check(rules.workload(), settings, storage, zone))
                .protecting(GivenFiles.read(rules, storage, zone).files());
        if (folder != null) {
            outputs.check(new Path(folder, StudyFormat.SIMULATION_FILE));
            outputs.check(new Path(folder, PAGE_FILE));
            SimulationTables.NAMES.forEach(
                    name -> outputs.check(SimulationTables.file(folder, name, rules.tableFormat())));
        }
    }

    /** Reads the files that the settings name, and puts the trace's runs into the order of the queue. */
    public Simulator(TraceTables tables, Settings settings) {
        this.tables = tables;
        this.settings = settings;
        rules = SimulationSettings.of(settings);
        Workloads workloads = new Workloads(tables, settings, rules.workload());
        selection = workloads.selection();
        site = workloads.site();
        given = GivenFiles.read(rules, tables.jobs().scope().storage(), selection.zone());
        cluster = onlyWorkload(workloads);
        pools = workloads.pools().separate(cluster);
        poolWarnings.addAll(workloads.skipped().warnings());
        poolWarnings.addAll(workloads.checkCapacityUse(List.of(cluster)));
        poolWarnings.addAll(pools.warnings());
        outside = workloads.jobs().summarize(workloads.period().only(cluster::is)::outside);
        Span window = new Span(
                selection.from() == null ? Long.MIN_VALUE : selection.from().toEpochMilli(),
                selection.to() == null ? Long.MAX_VALUE : selection.to().toEpochMilli());
        Span submitted = cluster.submissions();
        period = new Span(submitted.from(), Math.max(submitted.to(), submitted.from() + 1000)).within(window);
        if (period.millis() <= 0) {
            throw new InputException(Message.of("no job was submitted between {select.from} and {select.to}"));
        }
        whatIfs = new WhatIfRunner(given.scenarios(), pools.pools(), cluster.measured());
        Scorer scorer = whatIfs.needsAdvice() ? new Ace(tables.jobs(), tables.provenance(), settings).scorer() : null;
        RunReader reader = new RunReader(
                cluster,
                pools,
                rules.workload().pausable(),
                rules.offer().nodeGpus(),
                rules.curves(),
                scorer,
                window.to());
        Records<QueuedRun> runs = workloads.jobs().flatMap(QueuedRun.class, reader::runsOf);
        totals = runs.summarize(QueueTotals::new);
        if (totals.count(Figure.RUNS) == 0 && totals.count(Figure.UNPOOLED_RUNS) > 0) {
            throw new InputException(
                    Message.of(
                            "no job belongs to a pool of {fleet.site}; list the jobs' partitions or GPU models under hardware.gpus"));
        }
        RunQueue sorted = RunQueue.of(runs.filter(run -> run.pool() != WorkloadPools.NO_POOL));
        boolean limited = totals.count(Figure.LIMITED) >= LIMITS_NEEDED * totals.count(Figure.RUNS);
        Simulation.Scheduler usual = limited ? Simulation.Scheduler.EASY : Simulation.Scheduler.FIRST_FIT;
        ReplayTerms unfitted = terms(usual, window);
        fits = new SchedulerFit(sorted, unfitted, totals.count(Figure.WAIT_RECORDED) > 0, rules.scheduler(), usual)
                .of(pools.pools(), period);
        terms = unfitted.under(fits.stream().map(Simulation.PoolFit::scheduler).toList());
        queue = sorted.withQuietStarts(terms);
        caveats = new SimulationCaveats(rules, cluster, terms, totals, Wording.of(settings));
    }

    private static ClusterWorkload onlyWorkload(Workloads workloads) {
        List<ClusterWorkload> sized = workloads.prepare(workload -> {
            workloads.pools().separate(workload);
            return workload;
        });
        if (sized.size() > 1) {
            throw new InputException(Message.of(
                    "a simulation replays one cluster's GPU jobs or its CPU jobs, and there are {}; choose with {select.cluster} and {flex.jobs}",
                    sized.stream()
                            .limit(3)
                            .map(workload -> workload.key().describe())
                            .collect(Collectors.joining(" and "))));
        }
        return sized.get(0);
    }

    private ReplayTerms terms(Simulation.Scheduler scheduler, Span window) {
        WorkloadSettings shared = rules.workload();
        boolean kilowatts = rules.kilowatts() && cluster.watts() != null;
        if (!kilowatts && (shared.price() != null || (rules.kilowatts() && rules.commit() != null))) {
            throw new InputException(Message.of(
                    "{} needs kilowatts: simulate.unit = kw, flex.power.watts = true and, for CPU"
                            + " jobs, flex.power.cpu-busy-watts and flex.power.cpu-idle-watts",
                    Message.of(
                            shared.price() != null
                                    ? "{flex.firm.price}"
                                    : "{simulate.commit} without {simulate.unit} gpus")));
        }
        return new ReplayTerms(
                Collections.nCopies(pools.pools().size(), scheduler),
                pools.sizes(),
                rules.assumedLimitMillis(),
                new Promise(
                        shared.maxDelay(),
                        Math.round(60_000 * shared.preemptionMinutes(cluster.key())),
                        Math.round(1000 * shared.pausable().minRunSeconds())),
                rules.calls().longestMillis(),
                kilowatts,
                rules.levers().pause(),
                rules.levers().cap() && kilowatts,
                rules.curves(),
                window);
    }

    public Simulation run() {
        caveats.fits(fits);
        WhatIfRunner.Results outcomes = whatIfs.run(queue, terms, energy(), fits, caveats);
        ScenarioExperiment.Outcome baseline = outcomes.baseline();
        Simulation.Waits waits = baseline.figures().waits();
        if (waits == null) {
            throw new InputException(
                    baseline.figures().setAside() > 0
                            ? Message.of("no job fits the cluster; check {flex.capacity}")
                            : Message.of("no job was submitted between {select.from} and {select.to}"));
        }
        caveats.baseline(baseline);
        CallExperiment.Outcome answered = rules.commit() == null ? null : answer(rules.commit(), baseline);
        Simulation.Calls calls = answered == null ? null : calls(answered);
        Offer offer = null;
        String noOffer = null;
        // A given commitment is tested further only where there are other draws to test it on.
        if (answered == null
                || given.calls() instanceof CallSource.Rate
                || rules.calls().move()) {
            try {
                offer = offer(baseline);
            } catch (OfferSearch.Refusal refusal) {
                noOffer = Wording.of(settings).of(refusal.reason);
            }
        }
        double meanWaitSeconds = answered == null ? waits.meanSeconds() : answered.meanWaitSeconds();
        return result(outcomes, meanWaitSeconds, calls, offer, noOffer);
    }

    private Simulation result(
            WhatIfRunner.Results outcomes,
            double meanWaitSeconds,
            Simulation.@Nullable Calls calls,
            @Nullable Offer offer,
            @Nullable String noOffer) {
        ScenarioExperiment.Outcome baseline = outcomes.baseline();
        String busiest = Collections.max(
                        baseline.figures().waitsByPool(), Comparator.comparingLong(Simulation.Waits::jobs))
                .group();
        Provenance provenance = tables.provenance();
        FlexStudy.Watts watts = cluster.watts() == null
                ? null
                : new FlexStudy.Watts(
                        totals.perHour(Figure.MEASURED_HOURS),
                        totals.perHour(Figure.MODELLED_HOURS),
                        totals.perHour(Figure.ASSUMED_HOURS),
                        cluster.watts().pue());
        List<Warning> warnings = caveats.warnings(provenance, selection, outside, poolWarnings);
        return new Simulation(
                /* formatVersion= */ StudyFormat.SIMULATION_VERSION,
                /* cluster= */ cluster.key().cluster(),
                /* sizeUnit= */ cluster.unit(),
                /* unit= */ terms.kilowatts() ? FlexStudy.Unit.KILOWATTS : cluster.unit(),
                /* scheduler= */ fits.stream()
                        .filter(fit -> fit.name().equals(busiest))
                        .findFirst()
                        .orElseThrow()
                        .scheduler(),
                /* poolOrigin= */ pools.origin(),
                /* pools= */ fits,
                /* currency= */ site.prices().currency(),
                /* zone= */ Times.zoneName(selection.zone()),
                /* from= */ Instant.ofEpochMilli(period.from()),
                /* to= */ Instant.ofEpochMilli(period.to()),
                /* period= */ outside.period(provenance),
                /* jobs= */ baseline.ran(),
                meanWaitSeconds,
                watts,
                /* cappableShare= */ terms.mayCap() ? totals.perHour(Figure.CAPPABLE_HOURS) : 0,
                calls,
                offer,
                noOffer,
                /* baseline= */ baseline.figures(),
                /* recordedWaits= */ baseline.recorded(),
                /* whatIfs= */ outcomes.whatIfs(),
                /* alternatives= */ outcomes.alternatives(),
                /* timeline= */ baseline.timeline(),
                /* synthetic= */ provenance.synthetic(),
                /* relativeTimes= */ provenance.relativeTimes(),
                /* assumptions= */ caveats.assumptions(given),
                /* warnings= */ Wording.of(settings).of(warnings),
                /* warningData= */ warnings,
                /* settings= */ settings.describe("simulate", "flex", "fleet", "select", "energy"));
    }

    private EnergyTerms energy() {
        return new EnergyTerms(
                period,
                cluster.watts() == null ? null : totals.perHour(Figure.IDLE_KILOWATT_HOURS),
                IntStream.range(0, fits.size()).mapToObj(totals::idleKilowatts).toList(),
                pools.spare(),
                placed(
                        Message.setting("simulate.what-if.energy-price"),
                        given.price(),
                        Numbers.product(site.prices().perKwh(), KWH_PER_MWH)),
                placed(
                        Message.setting("simulate.what-if.carbon"),
                        given.carbon(),
                        site.carbon().gridKgPerMwh()));
    }

    /** Returns a series on the trace's dates, or without one the site file's figure. */
    private @Nullable Signal placed(Message flag, @Nullable Signal signal, @Nullable Double ofSite) {
        if (signal == null) {
            return ofSite == null ? null : Signal.constant(ofSite);
        }
        if (signal.isConstant()) {
            return signal;
        }
        long shift =
                rules.calls().move() ? CallSource.shifts(signal.span(), period).get(0) : 0;
        Signal moved = signal.moved(shift);
        double coverage = moved.coverage(period);
        if (coverage < SERIES_COVERAGE_NEEDED) {
            throw new InputException(Message.of(
                    "the series of {}, {}, covers {} of the trace, {}{}",
                    flag,
                    dates(signal.span()),
                    Text.percent(coverage),
                    dates(period),
                    moveHint()));
        }
        caveats.series(flag, shift, coverage);
        return moved;
    }

    /** Recorded calls count where they lie, for as long as any job runs. */
    private CallExperiment.Outcome answer(double commitment, ScenarioExperiment.Outcome baseline) {
        Span reach = afterWarmUp(baseline).millis() > 0 ? afterWarmUp(baseline) : period;
        if (given.calls() instanceof CallSource.Recorded && !rules.calls().move()) {
            reach = new Span(
                    Math.max(terms.window().from(), baseline.active().from()),
                    Math.min(terms.window().to(), baseline.active().to()));
        }
        tableCalls = CallSource.outside(cluster.gaps(), given.calls().draws(reach, 1))
                .get(0);
        if (given.calls() instanceof CallSource.Recorded recorded) {
            if (tableCalls.isEmpty()) {
                throw new InputException(
                        recorded.calls().isEmpty()
                                ? Message.of(
                                        "the signal in {} never passes the level of {simulate.calls.below} or"
                                                + " {simulate.calls.above}",
                                        recorded.file())
                                : Message.of(
                                        "no call from {}, {}, lies in the trace, {}{}",
                                        recorded.file(),
                                        dates(recorded.covered()),
                                        dates(reach),
                                        moveHint()));
            }
            caveats.recordedCalls(recorded, tableCalls, period);
        }
        caveats.calls();
        Span counted = new Span(terms.window().from(), Long.MAX_VALUE);
        return queue.run(
                        CallExperiment.Outcome.class,
                        List.of(new CallExperiment(terms, tableCalls, commitment, counted, Long.MAX_VALUE, false)))
                .get(0);
    }

    private Simulation.Calls calls(CallExperiment.Outcome answered) {
        byte[] met = answered.met();
        return new Simulation.Calls(
                requireNonNull(rules.commit()),
                met.length,
                IntStream.range(0, met.length).map(index -> met[index]).sum(),
                CallExperiment.cost(List.of(answered)));
    }

    /** A replay starts empty, and records may start with only the few jobs that ran on into an export's window. */
    private Span afterWarmUp(ScenarioExperiment.Outcome baseline) {
        long warm = cluster.submissions().from()
                + Duration.ofDays(rules.workload().warmUpDays()).toMillis();
        long filled = OfferSearch.filledAt(baseline.timeline());
        return new Span(Math.max(filled, warm), period.to());
    }

    private Offer offer(ScenarioExperiment.Outcome baseline) throws OfferSearch.Refusal {
        if (!terms.mayPause() && (!terms.mayCap() || totals.perHour(Figure.CAPPABLE_HOURS) == 0)) {
            throw new OfferSearch.Refusal("pausing is switched off or too slow, and no GPU can be capped");
        }
        double spanning = totals.perHour(Figure.SPANNING_HOURS);
        boolean atRisk = terms.mayPause() && cluster.key().gpu() && spanning > 0;
        Offer offer = new OfferSearch(rules, terms, queue, given.calls(), afterWarmUp(baseline), cluster.gaps())
                .find(baseline.timeline(), selection.zone(), atRisk ? spanning : null);
        caveats.calls();
        caveats.offer(offer, given.calls(), afterWarmUp(baseline));
        return offer;
    }

    private Message moveHint() {
        return Message.of(rules.calls().move() ? "" : "; {simulate.calls.move} moves it there by whole weeks");
    }

    private String dates(Span span) {
        return Instant.ofEpochMilli(span.from()).atZone(selection.zone()).toLocalDate() + " to "
                + Instant.ofEpochMilli(span.to()).atZone(selection.zone()).toLocalDate();
    }

    /** Adds the tables of the run to its results. */
    public void writeTables(Outputs outputs, Path folder) {
        new SimulationTables(terms, tableCalls, requireNonNullElse(rules.commit(), 0.0))
                .write(queue, outputs, folder, rules.tableFormat());
    }
}
