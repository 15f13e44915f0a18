package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.analysis.efficiency.AceTotals.Figure;
import dev.headroom.core.InputException;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Sums;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.fleet.Site;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.TraceWarnings;
import dev.headroom.result.AceResult;
import dev.headroom.result.Basis;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.InputPath;
import dev.headroom.result.JobScore;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.SelectionCheck;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The efficiency figures of the GPU jobs that the settings select. */
public final class Ace {
    private final Provenance provenance;
    private final Settings settings;
    private final AceSettings rules;
    private final BasisTotals survey;
    private final Records<Job> jobs;
    private final CoveredPeriod period;
    private final NameGroups names;
    private final SchedulerKind scheduler;
    private final Scorer scorer;
    private final Records<ScoredJob> scored;

    /** For a site that has no site file. */
    public Ace(Records<Job> allJobs, Provenance provenance, Settings settings) {
        this(allJobs, provenance, settings, Site.UNKNOWN);
    }

    /** Settles the basis and what each workload usually achieves, in one pass unless the basis is the peak. */
    public Ace(Records<Job> allJobs, Provenance provenance, Settings settings, Site site) {
        this.provenance = provenance;
        this.settings = settings;
        rules = AceSettings.of(settings);
        JobSelection selection = JobSelection.of(settings, provenance);
        SelectionCheck.check(allJobs, selection);
        TaskFunction<Job, Boolean> selected = job -> job.gpuJob() && selection.touches(job);
        jobs = allJobs.filter(selected);
        Records<Job> withoutIds = allJobs.without("job_id", "raw_id", "labels");
        Pass first = new Pass(jobs.scope());
        Supplier<BasisTotals> surveyed = first.summarize(withoutIds, () -> new BasisTotals(selection));
        Supplier<NameGroups> byMean =
                NameGroups.of(first, withoutIds.filter(selected), new Scorer(rules, selection, Basis.MEAN, Set.of()));
        first.run("basis and job names");
        survey = surveyed.get();
        survey.refuseWindowWithoutTimes();
        period = survey.activity.period(provenance::exportGaps);
        Basis basis = basis(survey, rules);
        if (basis == Basis.PEAK && survey.named) {
            Pass again = new Pass(jobs.scope());
            Supplier<NameGroups> byPeak = NameGroups.of(again, jobs, new Scorer(rules, selection, basis, Set.of()));
            again.run("job names by peak");
            names = byPeak.get();
        } else {
            names = basis == Basis.MEAN && survey.named ? byMean.get() : new NameGroups();
        }
        scheduler = SchedulerKind.of(site, provenance.sources(), survey.mainPath(basis));
        Scorer settled = new Scorer(
                rules, selection, basis, names.runningWell, rules.adviser(scheduler == SchedulerKind.KUBERNETES));
        scorer = settled;
        scored = jobs.map(ScoredJob.class, settled::scored);
    }

    private static @Nullable Basis basis(BasisTotals survey, AceSettings rules) {
        double mean = survey.meanHours.value();
        if (Numbers.below(rules.peakPreferenceRatio() * mean, survey.peakHours.value())) {
            return Basis.PEAK;
        }
        return mean > 0 ? Basis.MEAN : rules.assumedUtilization() != null ? Basis.ASSUMED : null;
    }

    /** The selected GPU jobs that end in the window or have hours in it. */
    public Records<Job> jobs() {
        return jobs;
    }

    /** Of the selected GPU jobs. */
    public CoveredPeriod period() {
        return period;
    }

    public SchedulerKind scheduler() {
        return scheduler;
    }

    /** Tasks can capture it. */
    public Scorer scorer() {
        return scorer;
    }

    /** Returns the input path that measures the most hours on the headline's basis. */
    public @Nullable InputPath inputPath() {
        return survey.mainPath(scorer.basis());
    }

    /** Returns the selected jobs with their scores. A pass computes each score once for all its summaries. */
    public Records<ScoredJob> scored() {
        return scored;
    }

    public Records<JobScore> scores() {
        return scored.map(JobScore.class, ScoredJob::score);
    }

    /** Returns the selected jobs that have this id, each scored on its own best basis. */
    public List<ScoredJob> find(String jobId) {
        List<ScoredJob> found =
                jobs.filter(job -> job.jobId().equals(jobId) || jobId.equals(job.rawId())).collect().stream()
                        .sorted(Comparator.comparing(Job::cluster)
                                .thenComparing(Job::jobId)
                                .thenComparingInt(Job::occurrence))
                        .map(job -> scorer.scored(job, scorer.use(job, requireNonNullElse(job.basis(), Basis.ASSUMED))))
                        .toList();
        if (found.isEmpty()) {
            throw new InputException("no selected GPU job has the id " + Text.quote(jobId));
        }
        return found;
    }

    public AceResult result() {
        Pass pass = new Pass(jobs.scope());
        Supplier<AceResult> result = result(pass);
        pass.run("scores and breakdowns");
        return result.get();
    }

    /** Adds the result's summaries to a pass. */
    public Supplier<AceResult> result(Pass pass) {
        Scorer scoring = scorer;
        CoveredPeriod covered = period;
        Supplier<AceTotals> totals = pass.summarize(scored, () -> new AceTotals(scoring, covered));
        Supplier<Breakdowns> breakdowns = Breakdowns.of(pass, scored, scorer, !provenance.relativeTimes());
        return () -> result(totals.get(), breakdowns.get());
    }

    private AceResult result(AceTotals totals, Breakdowns breakdowns) {
        GroupFigures all = totals.all.figures("all");
        double analyzed = (double) all.jobsAnalyzed();
        // Jobs are flagged on evidence only, and an outcome is counted only where states are recorded.
        double judged = scorer.basis() == Basis.ASSUMED ? 0 : analyzed;
        double withState = totals.sums.count(Figure.STATE_KNOWN) == 0 ? 0 : (double) all.jobsSubmitted();
        Sums<Figure> sums = totals.sums;
        List<AceResult.BasisSummary> otherBases = otherBases(totals);
        return new AceResult(
                /* formatVersion= */ Scorer.FORMAT_VERSION,
                /* gpuEfficiencyScore= */ all.gpuEfficiencyScore(),
                /* avgJobGpuUtilization= */ all.gpuEfficiencyScore(),
                /* gpuEfficiencyRate= */ all.gpuEfficiencyRate(),
                /* scoreBand= */ rules.band(all.gpuEfficiencyScore()),
                /* jobsSubmitted= */ all.jobsSubmitted(),
                /* jobsAnalyzed= */ all.jobsAnalyzed(),
                /* jobsUnmeasured= */ sums.count(Figure.RAN) - all.jobsAnalyzed(),
                /* gpuHoursRequested= */ all.gpuHoursRequested(),
                /* gpuHoursUsed= */ all.gpuHoursUsed(),
                /* gpuHoursAllocated= */ all.gpuHoursAllocated(),
                /* measurementCoverage= */ all.measurementCoverage(),
                /* flaggedJobsCount= */ all.flaggedJobsCount(),
                /* flaggedJobsPct= */ Numbers.ratio((double) all.flaggedJobsCount(), judged),
                /* nearZeroJobsPct= */ Numbers.ratio(sums.of(Figure.NEAR_ZERO), judged),
                /* shortJobsPct= */ Numbers.ratio(sums.of(Figure.SHORT), analyzed),
                /* jobsFlaggedForRightsizing= */ sums.count(Figure.FLAGGED_AND_OVERSIZED),
                /* overRequestRatio= */ sums.ratio(Figure.GPUS_REQUESTED, Figure.GPUS_USED),
                /* jobFailureRate= */ Numbers.ratio(sums.of(Figure.FAILED), withState),
                /* nodeFailRate= */ Numbers.ratio(sums.of(Figure.NODE_FAILED), withState),
                /* jobCancelRate= */ Numbers.ratio(sums.of(Figure.CANCELLED), withState),
                /* jobTimeoutRate= */ Numbers.ratio(sums.of(Figure.TIMED_OUT), withState),
                /* earlyFailRate= */ Numbers.ratio(sums.of(Figure.FAILED_EARLY), withState),
                /* walltimeEfficiencyRate= */ sums.ratio(Figure.LIMIT_SHARE, Figure.LIMITED),
                /* walltimeOverrequestPct= */ sums.ratio(Figure.PADDED, Figure.LIMITED),
                /* gpuMemoryCapacityPct= */ sums.ratio(Figure.MEMORY_SHARE, Figure.MEMORY_KNOWN),
                /* jobGroupsTotal= */ names.names == 0 ? null : names.repeated,
                /* chronicUnderutilGroups= */ names.names == 0 ? null : names.chronic,
                /* computeHoursPerJob= */ Numbers.ratio(all.gpuHoursAllocated(), sums.of(Figure.RAN)),
                /* utilizationBasis= */ scorer.basis(),
                /* inputPath= */ inputPath(),
                /* rowsRejected= */ provenance.rowsRejected(),
                /* samplesDropped= */ provenance.samplesDropped(),
                /* warnings= */ TraceWarnings.worded(
                        provenance, settings, new AceWarnings(provenance, survey, scorer).of(all, totals, otherBases)),
                /* synthetic= */ provenance.synthetic(),
                /* sources= */ provenance.sources(),
                /* threshold= */ rules.threshold(),
                /* attemptsCapped= */ sums.count(Figure.CAPPED),
                /* sampleCoverage= */ sums.ratio(Figure.PRESENT_HOURS, Figure.SAMPLED_HOURS),
                /* waste= */ waste(totals, judged > 0),
                otherBases,
                /* coverageBySize= */ breakdowns.bySize(),
                /* topRightsizing= */ totals.largestSavings.toList(),
                /* topWasters= */ breakdowns.topWasters(),
                /* breakdowns= */ breakdowns.tables(),
                /* settings= */ settingsUsed(),
                /* period= */ totals.outside.period(provenance),
                /* reconciliation= */ provenance.reconciliation());
    }

    private Map<String, Object> settingsUsed() {
        Map<String, Object> used = new TreeMap<>();
        provenance.ingestions().forEach(ingestion -> used.putAll(ingestion.settings()));
        used.putAll(rules.recorded());
        used.put("input.zone", Times.zoneName(scorer.selection().zone()));
        return used;
    }

    private static AceResult.Waste waste(AceTotals totals, boolean judged) {
        return new AceResult.Waste(
                new AceResult.Pattern(
                        totals.sums.count(Figure.PADDED), totals.sums.ifAny(Figure.LIMITED, Figure.PADDED_HOURS)),
                new AceResult.Pattern(
                        totals.sums.count(Figure.ADVISED), judged ? totals.sums.of(Figure.SAVING_HOURS) : null),
                totals.sums.of(Figure.FIRM_HOURS),
                new AceResult.Pattern(
                        totals.sums.count(Figure.NEAR_ZERO), judged ? totals.sums.of(Figure.IDLE_HOURS) : null),
                totals.longestIdleSeconds == null ? null : totals.longestIdleSeconds / 3600);
    }

    private static List<AceResult.BasisSummary> otherBases(AceTotals totals) {
        List<AceResult.BasisSummary> summaries = new ArrayList<>();
        totals.otherBases.forEach((basis, sums) -> {
            GroupFigures figures = sums.figures(basis.label());
            if (figures.gpuEfficiencyScore() != null) {
                summaries.add(new AceResult.BasisSummary(
                        basis,
                        figures.jobsAnalyzed(),
                        figures.gpuEfficiencyScore(),
                        figures.gpuHoursRequested(),
                        figures.gpuHoursUsed()));
            }
        });
        return summaries;
    }
}
