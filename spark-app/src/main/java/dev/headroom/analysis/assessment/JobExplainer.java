package dev.headroom.analysis.assessment;

import dev.headroom.analysis.advice.VerdictWords;
import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.energy.Meter;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.SiteFile;
import dev.headroom.fleet.survey.FleetSurvey;
import dev.headroom.model.Job;
import dev.headroom.model.Measurement;
import dev.headroom.model.Provenance;
import dev.headroom.model.Run;
import dev.headroom.model.TraceWarnings;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.JobReport;
import dev.headroom.result.JobScore;
import dev.headroom.store.SqlTables.Attributor;
import dev.headroom.store.TraceTables;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers what is known of one job: its score, verdict, cost and samples. */
public final class JobExplainer {
    /** An id that was used more often than this gets the samples of only its last jobs. */
    private static final int MOST_TIMELINES = 4;

    private final TraceTables tables;
    private final Attributor attributor;
    private final Settings settings;
    private final Site site;
    private final Ace ace;

    public JobExplainer(TraceTables tables, Attributor attributor, Settings settings) {
        this.tables = tables;
        this.attributor = attributor;
        this.settings = settings;
        site = SiteFile.of(tables.jobs().scope().storage(), settings);
        ace = new Ace(tables.jobs(), tables.provenanceInWindow(settings), settings, site);
    }

    public JobReport explain(String jobId) {
        List<ScoredJob> found = ace.find(jobId);
        Fleet fleet = FleetSurvey.priced(tables, settings, site);
        Provenance provenance = tables.provenanceInWindow(settings);
        return new JobReport(
                Scorer.FORMAT_VERSION,
                ace.scorer().rules().threshold(),
                provenance.synthetic(),
                TraceWarnings.worded(provenance, settings, List.of()),
                IntStream.range(0, found.size())
                        .mapToObj(i -> entry(found.get(i), fleet, found.size() - i <= MOST_TIMELINES))
                        .toList(),
                site.prices().currency(),
                provenance.relativeTimes()
                        ? null
                        : Times.zoneName(ace.scorer().selection().zone()));
    }

    private JobReport.Entry entry(ScoredJob scored, @Nullable Fleet fleet, boolean drawn) {
        Job job = scored.job();
        JobScore score = scored.score();
        EnergyUse energy = new Meter(
                        new PowerModel(settings),
                        ace.scorer().selection(),
                        site.cooling().pue())
                .of(job);
        Double gpuCost = fleet == null ? null : Numbers.product(fleet.perGpuHour(job), score.gpuHoursAllocated());
        return new JobReport.Entry(
                score,
                job.runs().stream().map(JobExplainer::figures).toList(),
                job.waitSeconds(),
                energy.kwh(),
                energy.origin(),
                gpuCost,
                site.cost(0, null, energy.kwh()).money(),
                VerdictWords.change(score),
                VerdictWords.scriptLine(score, ace.scheduler()),
                drawn ? JobCurves.of(tables, attributor, job) : null);
    }

    private static JobReport.AttemptFigures figures(Run run) {
        Optional<Measurement> best = Optional.ofNullable(run.bestMeasurement());
        return new JobReport.AttemptFigures(
                Text.label(run.state()),
                run.startTime(),
                run.seconds(),
                run.gpus(),
                best.map(Measurement::utilization).orElse(null),
                best.map(Measurement::basis).orElse(null),
                best.map(Measurement::inputPath).orElse(null));
    }
}
