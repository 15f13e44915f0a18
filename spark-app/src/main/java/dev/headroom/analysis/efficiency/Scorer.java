package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.Adviser;
import dev.headroom.analysis.advice.JobUse;
import dev.headroom.analysis.advice.Verdict;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Scores one job.
 *
 * @param basis the headline's; null when nothing is measured or assumed
 * @param runningWell the {@linkplain #workloadKey workloads} whose flagged runs are the exception
 */
public record Scorer(
        AceSettings rules, JobSelection selection, @Nullable Basis basis, Set<String> runningWell, Adviser adviser)
        implements Serializable {
    public static final int FORMAT_VERSION = 1;
    private static final Comparator<JobScore> MOST_SAVING_FIRST = Comparator.comparingDouble(Adviser::resizeSaving)
            .reversed()
            .thenComparing(JobScore::cluster)
            .thenComparing(JobScore::jobId)
            .thenComparing(JobScore::toString);

    /** For a cluster on which no job can ask for part of a GPU. */
    public Scorer(AceSettings rules, JobSelection selection, @Nullable Basis basis, Set<String> runningWell) {
        this(rules, selection, basis, runningWell, rules.adviser(false));
    }

    Scorer selecting(JobSelection other) {
        return new Scorer(rules, other, basis, runningWell, adviser);
    }

    /** Tells one user's workload from another's of the same name. */
    static String workloadKey(Job job, String workload) {
        return requireNonNullElse(job.user(), "") + '\u001f' + workload;
    }

    /** Orders the jobs that are advised to ask for fewer GPUs. */
    public static int mostSavingFirst(JobScore first, JobScore second) {
        return MOST_SAVING_FIRST.compare(first, second);
    }

    double hoursAllocated(Job job) {
        double hours = 0;
        for (Run run : job.runs()) {
            hours += run.gpuHours() * selection.share(run);
        }
        return hours;
    }

    @Nullable
    JobUse use(Job job, @Nullable Basis wanted) {
        if (wanted != Basis.ASSUMED) {
            return wanted == null ? null : JobUse.measured(job, wanted, selection);
        }
        Double assumed = rules.assumedUtilization();
        return assumed == null || job.basis() != null || job.gpuHours() == 0
                ? null
                : JobUse.assumed(job, assumed, hoursAllocated(job));
    }

    public JobScore score(Job job) {
        return scored(job).score();
    }

    public ScoredJob scored(Job job) {
        return scored(job, use(job, basis));
    }

    ScoredJob scored(Job job, @Nullable JobUse use) {
        boolean counted = selection.counts(job);
        String workload = job.workload();
        // An assumed figure is no evidence against any one job.
        boolean judged = counted && use != null && use.basis() != Basis.ASSUMED;
        boolean flagged = judged && use != null && Numbers.below(use.utilization(), rules.threshold());
        Verdict verdict = judged && use != null
                ? adviser.advise(
                        use,
                        job.runSeconds(),
                        flagged && workload != null && runningWell.contains(workloadKey(job, workload)))
                : Verdict.NONE;
        double gpus = use == null ? job.gpus() : use.gpus();
        double requested = use == null ? 0 : use.hoursRequested();
        JobScore score = new JobScore(
                FORMAT_VERSION,
                job.cluster(),
                job.jobId(),
                job.user(),
                job.account(),
                job.partition(),
                job.jobName(),
                job.release(),
                job.gpuModel(),
                Text.label(job.state()),
                counted,
                job.submitTime(),
                job.startTime(),
                job.endTime(),
                job.runSeconds(),
                job.limitSeconds(),
                gpus,
                use == null ? null : use.utilization() * gpus,
                use == null ? null : use.utilization(),
                use == null ? null : use.basis(),
                use == null ? null : use.inputPath(),
                hoursAllocated(job),
                requested,
                use == null ? null : use.hoursUsed(),
                use == null ? null : requested - use.hoursUsed(),
                flagged,
                judged
                        && use != null
                        && Numbers.below(use.utilization(), rules.nearZeroThreshold())
                        && requireNonNullElse(use.videoGpus(), 0) == 0,
                job.ran() && Numbers.below(job.runSeconds(), rules.shortSeconds()),
                use == null ? null : use.memoryShare(),
                use == null ? null : use.measuredGpus(),
                use == null ? null : use.idleGpus(),
                use == null ? null : use.longestIdleSeconds(),
                use == null ? null : use.sampleCoverage(),
                verdict.advice(),
                verdict.advisedGpus(),
                use == null ? null : verdict.saving(job, use.basis(), selection, false),
                use == null ? null : verdict.saving(job, use.basis(), selection, true),
                use == null ? null : use.inferredIdleGpus(),
                use == null ? null : use.videoGpus(),
                workload,
                verdict.pattern(),
                verdict.remedy());
        return new ScoredJob(job, use, verdict, score);
    }
}
