package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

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
import dev.headroom.fleet.Site;
import dev.headroom.fleet.survey.HeldGpus;
import dev.headroom.ingest.join.RecordChecks;
import dev.headroom.model.Capacity;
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
import java.time.Instant;
import java.util.Comparator;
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
    private final SchedulerKind scheduler;
    private final Records<Job> jobs;
    private final Meter meter;

    public EvidenceGatherer(TraceTables tables, Settings settings, Optional<Pseudonyms> pseudonyms, Site site) {
        this.tables = tables;
        this.settings = AssessSettings.of(settings);
        Records<Job> read = tables.jobs();
        all = pseudonyms.map(names -> read.map(Job.class, names::apply).cache()).orElse(read);
        Provenance provenance = Redaction.of(tables.provenanceInWindow(settings), pseudonyms.isPresent());
        double installed =
                site.hardware().gpus().stream().mapToDouble(Site.Gpus::count).sum();
        if (installed > 0) {
            JobSelection selection = JobSelection.of(settings, provenance);
            provenance = provenance.withWarnings(RecordChecks.againstSite(all.filter(selection::touches), installed));
        }
        ace = new Ace(all, provenance, settings);
        namespaces = Set.copyOf(site.quotas().keySet());
        scheduler = SchedulerKind.of(site, provenance.sources(), ace.inputPath());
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

    public Supplier<Records<Chargeback>> chargeback(Pass pass, Settings asked, Site site) {
        return Chargeback.of(pass, all, tables.provenance(), ace.scorer().basis(), asked, site);
    }

    public SchedulerKind scheduler() {
        return scheduler;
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
        FindingRanker ranker = new FindingRanker(
                pass, ace.scored(), new Remedies(scorer, meter, scheduler == SchedulerKind.KUBERNETES, limited));

        return () -> {
            AceResult result = headline.get();
            if (result.gpuHoursAllocated() == 0) {
                throw new InputException("there is nothing to assess: none of the selected jobs ran on a GPU");
            }
            JobStatistics totals = statistics.get();
            Optional<Timeline> timeline = load.map(Supplier::get);
            EnergyUse energy = totalEnergy.get();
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
                    usage(totals, timeline),
                    energy,
                    applications.get(),
                    timeline.filter(any -> supportsCap(energy, totals))
                            .map(known -> known.cap(settings.capPercentile()))
                            .orElse(null),
                    ranker.findings(settings, result.gpuHoursAllocated()));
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

    private Assessment.Usage usage(JobStatistics totals, Optional<Timeline> timeline) {
        List<Capacity> capacity = tables.capacity();
        return new Assessment.Usage(
                totals.utilization.bins(),
                totals.waits.histogram.bins(),
                totals.waits.bySize(),
                timeline.map(load -> load.intervals(time -> installed(capacity, totals.clusters, time)))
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

    /** Unknown for a partition, and unless every cluster states its size. */
    private Optional<Double> installed(List<Capacity> capacity, Set<String> clusters, Instant time) {
        List<Double> sizes = clusters.stream()
                .flatMap(cluster -> capacity.stream()
                        .filter(size -> size.unit() == Capacity.Unit.GPUS
                                && size.cluster().equals(cluster)
                                && (size.since() == null || !size.since().isAfter(time)))
                        .max(Comparator.comparing(size -> requireNonNullElse(size.since(), Instant.MIN)))
                        .stream())
                .map(Capacity::amount)
                .toList();
        return meter.selection().partition() == null && !meter.selection().byOwner() && sizes.size() == clusters.size()
                ? sizes.stream().reduce(Double::sum)
                : Optional.empty();
    }
}
