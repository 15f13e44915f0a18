package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.StudyFormat;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.distributed.Records;
import dev.headroom.grid.offer.QueueTotals.Figure;
import dev.headroom.grid.replay.Promise;
import dev.headroom.grid.study.Flex;
import dev.headroom.grid.study.FlexSettings;
import dev.headroom.grid.study.Progress;
import dev.headroom.grid.study.ReplayedCluster;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.grid.workload.Signal;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Span;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.OutsideTotals;
import dev.headroom.store.SelectionCheck;
import dev.headroom.store.TraceTables;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One simulation of one cluster: its baseline and what-ifs, and the answers to calls. */
public final class Simulator {
    public static final String PAGE_FILE = "simulation.html";
    private static final double LIMITS_NEEDED = 0.9;
    private static final double SERIES_COVERAGE_NEEDED = 0.9;

    private final TraceTables tables;
    private final Settings settings;
    private final SimulationSettings rules;
    private final JobSelection selection;
    private final GivenFiles given;
    private final ReplayedCluster cluster;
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
        outputs.protecting(GivenFiles.read(rules, storage, settings.zone().orElse(ZoneOffset.UTC))
                .files());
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
        selection = JobSelection.of(settings, tables.provenance());
        given = GivenFiles.read(rules, tables.jobs().scope().storage(), selection.zone());
        SelectionCheck.check(tables.jobs(), selection);
        Records<Job> jobs = tables.jobs().filter(selection::matches);
        CoveredPeriod covered = CoveredPeriod.find(jobs, selection, tables.provenance());
        cluster =
                ReplayedCluster.of(rules.flex(), new PowerModel(settings), selection, covered, jobs, tables.capacity());
        outside = jobs.summarize(covered.only(cluster::is)::outside);
        Span window = new Span(
                selection.from() == null ? Long.MIN_VALUE : selection.from().toEpochMilli(),
                selection.to() == null ? Long.MAX_VALUE : selection.to().toEpochMilli());
        Span submitted = cluster.submissions();
        period = new Span(submitted.from(), Math.max(submitted.to(), submitted.from() + 1000)).within(window);
        if (period.millis() <= 0) {
            throw new InputException(Message.of("no job was submitted between {select.from} and {select.to}"));
        }
        boolean advised = given.scenarios().stream().anyMatch(scenario -> scenario.rightsize() != null);
        Scorer scorer = advised ? new Ace(tables.jobs(), tables.provenance(), settings).scorer() : null;
        Records<QueuedRun> runs =
                jobs.flatMap(QueuedRun.class, new RunReader(cluster, rules.curves(), scorer, window.to())::runsOf);
        totals = runs.summarize(QueueTotals::new);
        terms = terms(window);
        queue = new RunQueue(runs, terms);
        caveats = new SimulationCaveats(rules, cluster, terms, totals, Wording.of(settings));
    }

    private ReplayTerms terms(Span window) {
        FlexSettings flex = rules.flex();
        boolean kilowatts = rules.kilowatts() && cluster.watts() != null;
        if (!kilowatts && (flex.firm().price() != null || (rules.kilowatts() && rules.commit() != null))) {
            throw new InputException(Message.of(
                    "{} needs kilowatts: simulate.unit = kw, flex.power.watts = true and, for CPU"
                            + " jobs, flex.power.cpu-busy-watts and flex.power.cpu-idle-watts",
                    Message.of(
                            flex.firm().price() != null
                                    ? "{flex.firm.price}"
                                    : "{simulate.commit} without {simulate.unit} gpus")));
        }
        boolean limited = totals.count(Figure.LIMITED) >= LIMITS_NEEDED * totals.count(Figure.RUNS);
        double pauseMinutes =
                cluster.unit() == FlexStudy.Unit.GPUS ? flex.gpuPreemptionMinutes() : flex.cpuPreemptionMinutes();
        return new ReplayTerms(
                requireNonNullElse(rules.scheduler(), limited ? Simulation.Scheduler.EASY : Simulation.Scheduler.FIFO),
                rules.assumedLimitMillis(),
                cluster.capacity(),
                new Promise(
                        flex.maxDelay(),
                        Math.round(60_000 * pauseMinutes),
                        Math.round(1000 * cluster.pausable().minRunSeconds())),
                rules.calls().longestMillis(),
                kilowatts,
                rules.levers().pause(),
                rules.levers().cap() && kilowatts,
                rules.curves(),
                window);
    }

    public Simulation run() {
        List<ScenarioExperiment.Outcome> outcomes = scenarios();
        ScenarioExperiment.Outcome baseline = outcomes.get(0);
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
            List<ScenarioExperiment.Outcome> outcomes,
            double meanWaitSeconds,
            Simulation.@Nullable Calls calls,
            @Nullable Offer offer,
            @Nullable String noOffer) {
        ScenarioExperiment.Outcome baseline = outcomes.get(0);
        List<Simulation.WhatIf> whatIfs = whatIfs(outcomes);
        Provenance provenance = tables.provenance();
        FlexStudy.Watts watts = cluster.watts() == null
                ? null
                : new FlexStudy.Watts(
                        totals.perHour(Figure.MEASURED_HOURS),
                        totals.perHour(Figure.MODELLED_HOURS),
                        totals.perHour(Figure.ASSUMED_HOURS),
                        cluster.watts().pue());
        List<Warning> warnings = caveats.warnings(provenance, selection, outside);
        return new Simulation(
                /* formatVersion= */ StudyFormat.SIMULATION_VERSION,
                /* cluster= */ cluster.name(),
                /* sizeUnit= */ cluster.unit(),
                /* unit= */ terms.kilowatts() ? FlexStudy.Unit.KILOWATTS : cluster.unit(),
                /* scheduler= */ terms.scheduler(),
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
                whatIfs,
                /* timeline= */ baseline.timeline(),
                /* synthetic= */ provenance.synthetic(),
                /* relativeTimes= */ provenance.relativeTimes(),
                /* assumptions= */ caveats.assumptions(given),
                /* warnings= */ Wording.of(settings).of(warnings),
                /* warningData= */ warnings,
                /* settings= */ settings.describe("simulate", "flex", "select", "energy"));
    }

    private List<ScenarioExperiment.Outcome> scenarios() {
        EnergyTerms energy = new EnergyTerms(
                period,
                cluster.watts() == null ? null : totals.perHour(Figure.IDLE_KILOWATT_HOURS),
                placed(Message.setting("simulate.what-if.energy-price"), given.price()),
                placed(Message.setting("simulate.what-if.carbon"), given.carbon()));
        return queue.run(
                ScenarioExperiment.Outcome.class,
                Stream.concat(Stream.of(Scenario.BASELINE), given.scenarios().stream())
                        .map(scenario -> new ScenarioExperiment(terms, energy, scenario))
                        .toList());
    }

    /** On the trace's dates. */
    private @Nullable Signal placed(Message flag, @Nullable Signal signal) {
        if (signal == null || signal.isConstant()) {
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

    private List<Simulation.WhatIf> whatIfs(List<ScenarioExperiment.Outcome> outcomes) {
        List<Simulation.WhatIf> whatIfs = new ArrayList<>();
        Simulation.Outcome baseline = outcomes.get(0).figures();
        for (int index = 1; index < outcomes.size(); index++) {
            Scenario scenario = given.scenarios().get(index - 1);
            ScenarioExperiment.Outcome outcome = outcomes.get(index);
            caveats.whatIf(scenario, outcome, baseline);
            whatIfs.add(new Simulation.WhatIf(
                    scenario.name(),
                    outcome.changed(),
                    outcome.figures(),
                    ScenarioExperiment.ratios(outcome.figures(), baseline)));
        }
        return whatIfs;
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
                        List.of(new CallExperiment(terms, tableCalls, commitment, counted, Long.MAX_VALUE)))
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
                + Duration.ofDays(rules.flex().horizons().warmUpDays()).toMillis();
        long filled = OfferSearch.filledAt(baseline.timeline());
        return new Span(Math.max(filled, warm), period.to());
    }

    private Offer offer(ScenarioExperiment.Outcome baseline) throws OfferSearch.Refusal {
        if (!terms.mayPause() && (!terms.mayCap() || totals.perHour(Figure.CAPPABLE_HOURS) == 0)) {
            throw new OfferSearch.Refusal("pausing is switched off or too slow, and no GPU can be capped");
        }
        Offer offer = new OfferSearch(rules, terms, queue, given.calls(), afterWarmUp(baseline), cluster.gaps())
                .find(baseline.timeline(), selection.zone(), this::ceiling);
        caveats.calls();
        caveats.offer(offer, given.calls(), afterWarmUp(baseline));
        return offer;
    }

    /** The study's firm size for as many calls of the same length, without the study's other parts. */
    private @Nullable Double ceiling(double callsPerYear) {
        if (!rules.offer().ceiling()) {
            return null;
        }
        double minutes = terms.longestCallMillis() / 60_000.0;
        if (minutes % rules.flex().stepMinutes() != 0) {
            caveats.noCeiling(Message.of(
                    "its calls last whole steps of {} minutes", rules.flex().stepMinutes()));
            return null;
        }
        long calls = Math.round(callsPerYear * rules.flex().horizons().days() / 365);
        Settings firmOnly = settings.with("flex.calls.minutes", (int) minutes)
                .with("flex.firm.calls", Math.max(1, calls))
                .with("flex.power.watts", terms.kilowatts())
                .with("flex.calls.single", 1)
                .with("flex.calls.example-day", 1)
                .with("flex.calls.counts", List.of())
                .with("flex.sweep.over", List.of())
                .with("flex.queue-effect", false);
        try {
            FlexResult study = new Flex(queue.scope(), tables, firmOnly).run(Progress.IGNORED);
            FlexStudy.Firm firm = study.studies().get(0).firm();
            return firm == null ? null : firm.size();
        } catch (InputException e) {
            caveats.noCeiling(e.parts());
            return null;
        }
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
