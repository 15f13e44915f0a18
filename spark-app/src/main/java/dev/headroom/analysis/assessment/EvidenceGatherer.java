package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.energy.JobEnergy;
import dev.headroom.analysis.energy.Meter;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.analysis.energy.Timeline;
import dev.headroom.core.InputException;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.StepCurve;
import dev.headroom.fleet.survey.FleetSurvey;
import dev.headroom.fleet.survey.HeldGpus;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Pseudonyms;
import dev.headroom.model.Span;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.JobScore;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.TraceTables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Gathers what the job records say for an assessment. */
public final class EvidenceGatherer {
    private final TraceTables tables;
    private final AssessSettings settings;
    private final Ace ace;
    private final Records<Job> all;
    private final Set<String> namespaces;

    private final Records<Job> jobs;
    private final Meter meter;
    private final Settings asked;
    private final Site site;

    /** It knows each job's pool and price. Its inferred sizes come with the pass. */
    private final Fleet fleet;

    public EvidenceGatherer(TraceTables tables, Settings settings, Optional<Pseudonyms> pseudonyms, Site site) {
        this.tables = tables;
        this.settings = AssessSettings.of(settings);
        Records<Job> read = tables.jobs();
        all = pseudonyms.map(names -> read.map(Job.class, names::apply).cache()).orElse(read);
        Provenance provenance = Redaction.of(tables.provenanceInWindow(settings), pseudonyms.isPresent());
        asked = settings;
        this.site = site;
        ace = new Ace(all, provenance, settings, site);
        fleet = FleetSurvey.pools(tables, settings, site);
        namespaces = Set.copyOf(site.quotas().keySet());

        jobs = ace.jobs();
        meter = new Meter(
                this.settings.power(), ace.scorer().selection(), site.cooling().pue());
    }

    public Records<JobEnergy> jobEnergy() {
        return meter.byJob(jobs);
    }

    public Records<JobScore> jobScores() {
        return ace.scores();
    }

    public SchedulerKind scheduler() {
        return ace.scheduler();
    }

    /** Adds all of the assessment's summaries to one pass. A new summary belongs in this list. */
    public Supplier<Evidence> gather(Pass pass) {
        // Tasks capture these locals, and not the gatherer.
        Scorer scorer = ace.scorer();
        Meter metering = meter;
        CoveredPeriod period = ace.period();
        Set<String> limited = namespaces;
        int rows = settings.rows();

        Supplier<AceResult> headline = ace.result(pass);
        Supplier<JobStatistics> statistics = pass.summarize(ace.scored(), () -> new JobStatistics(scorer, rows));
        Optional<Supplier<Timeline>> load =
                period.span().map(any -> pass.summarize(jobs, () -> new Timeline(metering, scorer.basis(), period)));
        Supplier<EnergyUse> totalEnergy = meter.total(pass, jobs);
        Supplier<List<EnergyUse>> applications = meter.byApplication(pass, jobs, rows);
        Supplier<List<HeldGpus>> byModel =
                HeldGpus.of(pass, jobs, meter.selection(), job -> Optional.of(requireNonNullElse(job.gpuModel(), "")));
        Supplier<List<HeldGpus>> byNamespace = limited.isEmpty()
                ? List::of
                : HeldGpus.of(
                        pass,
                        jobs,
                        period.selection(),
                        job -> Optional.ofNullable(job.account()).filter(limited::contains));
        Supplier<FleetFigures> pools = pools(pass);
        Supplier<List<Chargeback>> chargeback =
                Chargeback.of(pass, all, tables.provenance(), scorer.basis(), asked, site, fleet);
        FindingRanker ranker = new FindingRanker(pass, ace.scored(), new Remedies(scorer, meter, fleet, limited));

        return () -> {
            AceResult result = headline.get();
            if (result.gpuHoursAllocated() == 0) {
                throw new InputException("there is nothing to assess: none of the selected jobs ran on a GPU");
            }
            JobStatistics totals = statistics.get();
            Optional<Timeline> timeline = load.map(Supplier::get);
            EnergyUse energy = totalEnergy.get();
            FleetFigures figures = pools.get();
            double gapHours = period.gaps().stream().mapToDouble(Span::hours).sum();
            return new Evidence(
                    totals.digest.hex("input"),
                    result,
                    period.span().orElse(null),
                    period.span().map(span -> span.hours() - gapHours).orElse(0.0),
                    scorer.selection().zone(),
                    !tables.provenance().relativeTimes(),
                    totals.startsRecorded,
                    List.copyOf(totals.clusters),
                    models(byModel.get()),
                    totals.partialGpuJobs,
                    totals.telemetry(result.gpuHoursAllocated()),
                    totals.waits.queue(),
                    byNamespace.get(),
                    figures.whole(tables.nodes(), settings),
                    figures.pools(),
                    figures.warnings(jobs),
                    chargeback.get(),
                    usage(totals, timeline, figures.statedSize()),
                    energy,
                    applications.get(),
                    timeline.filter(any -> supportsCap(energy, totals))
                            .map(known -> known.cap(settings.capPercentile()))
                            .orElse(null),
                    ranker.findings(settings, result.gpuHoursAllocated()));
        };
    }

    private Supplier<FleetFigures> pools(Pass pass) {
        Fleet unsized = fleet;
        JobSelection selection = ace.scorer().selection();
        CoveredPeriod period = ace.period();
        ImbalanceSettings rules = settings.imbalance();
        Supplier<Fleet> sized = FleetSurvey.sized(fleet, pass, all);
        Supplier<FleetTotals> totals =
                pass.summarize(ace.scored(), () -> new FleetTotals(unsized, selection, period, rules));
        Optional<Supplier<CoveredPeriod.Finder>> unwindowed = selection.windowed()
                ? Optional.of(pass.summarize(
                        all.filter(Job::gpuJob), () -> new CoveredPeriod.Finder(selection.between(null, null))))
                : Optional.empty();
        return () -> {
            CoveredPeriod recorded = unwindowed
                    .map(finder -> finder.get().period(tables.provenance()::exportGaps))
                    .orElse(period);
            return new FleetFigures(
                    sized.get(), totals.get(), new InstalledTime(period, recorded, selection.window()), selection);
        };
    }

    /** A power cap needs recorded starts, and the power of nearly all GPU-hours. */
    private boolean supportsCap(EnergyUse energy, JobStatistics totals) {
        return energy.kwh() != null
                && totals.startsRecorded
                && !Numbers.below(
                        (energy.gpuHoursMeasured() + energy.gpuHoursModelled()) / energy.gpuHours(),
                        settings.capCoverage());
    }

    private Assessment.Usage usage(JobStatistics totals, Optional<Timeline> timeline, Optional<StepCurve> installed) {
        return new Assessment.Usage(
                totals.utilization.bins(),
                totals.waits.histogram.bins(),
                totals.waits.bySize(),
                timeline.map(load -> load.intervals(time -> installed.map(size -> size.at(time.toEpochMilli()))))
                        .orElse(List.of()),
                totals.largestSavings.toList());
    }

    private List<ClusterProfile.Model> models(List<HeldGpus> byModel) {
        return byModel.stream()
                .limit(AssessSettings.MOST_ROWS)
                .map(held -> {
                    String name = held.name().isEmpty() ? null : held.name();
                    PowerModel.Rating rating = meter.model().rating(name);
                    return new ClusterProfile.Model(
                            name,
                            held.gpuHours(),
                            held.mostAtOnce(),
                            rating.ratedWatts(),
                            rating.idleWatts(),
                            rating.model() == null);
                })
                .toList();
    }
}
