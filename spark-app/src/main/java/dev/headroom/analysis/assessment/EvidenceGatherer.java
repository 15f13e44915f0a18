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
import dev.headroom.core.Wording;
import dev.headroom.distributed.Records;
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

/** Runs the Spark passes of an assessment. */
public final class EvidenceGatherer {
    private final TraceTables tables;
    private final AssessSettings settings;
    private final Ace ace;
    private final AceResult result;
    private final Records<Job> jobs;
    private final Meter meter;

    public EvidenceGatherer(TraceTables tables, Settings settings, Optional<Pseudonyms> pseudonyms, Site site) {
        this.tables = tables;
        this.settings = AssessSettings.of(settings);
        Records<Job> all = pseudonyms
                .map(names -> tables.jobs().map(Job.class, names::apply).cache())
                .orElseGet(tables::jobs);
        Provenance provenance = Redaction.of(tables.provenance(), pseudonyms.isPresent());
        double installed =
                site.hardware().gpus().stream().mapToDouble(Site.Gpus::count).sum();
        if (installed > 0) {
            JobSelection selection = JobSelection.of(settings, provenance);
            provenance = provenance.withWarnings(
                    Wording.COMMAND_LINE.of(RecordChecks.againstSite(all.filter(selection::touches), installed)));
        }
        ace = new Ace(all, provenance, settings);
        result = ace.result();
        if (result.gpuHoursAllocated() == 0) {
            throw new InputException("there is nothing to assess: none of the selected jobs ran on a GPU");
        }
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

    /** The headline's figures, which say where the jobs come from. */
    public AceResult ace() {
        return result;
    }

    /** {@code namespaces} are the accounts that have a quota. */
    public Evidence gather(boolean kubernetes, Set<String> namespaces) {
        Scorer scorer = ace.scorer();
        Meter metering = meter;
        JobStatistics totals = jobs.summarize(() -> new JobStatistics(scorer));
        CoveredPeriod period = ace.period();
        Optional<Timeline> timeline =
                period.span().map(any -> jobs.summarize(() -> new Timeline(metering, scorer.basis(), period)));
        EnergyUse energy = meter.total(jobs);
        boolean capped = energy.kwh() != null
                && totals.startsRecorded
                && !Numbers.below(
                        (energy.gpuHoursMeasured() + energy.gpuHoursModelled()) / energy.gpuHours(),
                        settings.capCoverage());
        double gapHours = period.gaps().stream().mapToDouble(Span::hours).sum();
        List<Capacity> capacity = tables.capacity();
        Set<String> limited = Set.copyOf(namespaces);
        return new Evidence(
                totals.digest.hex("input"),
                result,
                period.span().orElse(null),
                period.span().map(span -> span.hours() - gapHours).orElse(0.0),
                scorer.selection().zone(),
                !tables.provenance().relativeTimes(),
                totals.startsRecorded,
                List.copyOf(totals.clusters),
                models(),
                totals.partialGpuJobs,
                totals.telemetry(result.gpuHoursAllocated()),
                totals.waits.queue(),
                limited.isEmpty()
                        ? List.of()
                        : HeldGpus.of(
                                jobs,
                                period.selection(),
                                job -> Optional.ofNullable(job.account()).filter(limited::contains)),
                new Assessment.Usage(
                        totals.utilization.bins(),
                        totals.waits.histogram.bins(),
                        totals.waits.bySize(),
                        timeline.map(load -> load.intervals(time -> installed(capacity, totals.clusters, time)))
                                .orElse(List.of()),
                        ace.scores()
                                .filter(score -> score.advisedGpus() != null)
                                .first(settings.rows(), Scorer::mostSavingFirst)),
                energy,
                meter.byApplication(jobs, settings.rows()),
                timeline.filter(any -> capped)
                        .map(load -> load.cap(settings.capPercentile()))
                        .orElse(null),
                FindingRanker.of(
                        jobs, new Remedies(scorer, meter, kubernetes, limited), settings, result.gpuHoursAllocated()));
    }

    private List<ClusterProfile.Model> models() {
        return HeldGpus.of(jobs, meter.selection(), job -> Optional.of(requireNonNullElse(job.gpuModel(), ""))).stream()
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
