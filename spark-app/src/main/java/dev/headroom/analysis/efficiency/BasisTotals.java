package dev.headroom.analysis.efficiency;

import dev.headroom.analysis.advice.JobUse;
import dev.headroom.core.ExactSum;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import dev.headroom.store.CoveredPeriod;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first pass over the jobs: what the selection finds, and how many hours each basis measures. */
final class BasisTotals implements Summary<Job, BasisTotals> {
    private static final long serialVersionUID = 1L;

    final ExactSum meanHours = new ExactSum();
    final ExactSum peakHours = new ExactSum();
    final CoveredPeriod.Finder activity;
    long gpuJobs;
    long withoutTimes;
    long withoutStart;
    boolean named;
    private final JobSelection selection;
    private final Map<Basis, Map<InputPath, ExactSum>> hoursByPath = new EnumMap<>(Basis.class);

    BasisTotals(JobSelection selection) {
        this.selection = selection;
        activity = new CoveredPeriod.Finder(selection);
    }

    @Override
    public void add(Job job) {
        if (job.gpuJob()) {
            activity.add(job);
        }
        if (!job.gpuJob() || !selection.matches(job)) {
            return;
        }
        gpuJobs++;
        named |= job.jobName() != null;
        boolean placed = JobSelection.countedAt(job) != null;
        withoutTimes += placed ? 0 : 1;
        withoutStart += placed && job.ran() && job.startTime() == null && job.endTime() == null ? 1 : 0;
        for (Run run : job.runs()) {
            double hours = run.gpuHours() * selection.share(run);
            meanHours.add(run.mean() == null ? 0 : hours);
            peakHours.add(run.peak() == null ? 0 : hours);
        }
        if (selection.touches(job)) {
            addPath(JobUse.measured(job, Basis.MEAN, selection));
            addPath(JobUse.measured(job, Basis.PEAK, selection));
        }
    }

    private void addPath(@Nullable JobUse use) {
        if (use != null && use.inputPath() != null) {
            hours(use.basis(), use.inputPath()).add(use.hoursRequested());
        }
    }

    private ExactSum hours(Basis basis, InputPath path) {
        return hoursByPath
                .computeIfAbsent(basis, any -> new EnumMap<>(InputPath.class))
                .computeIfAbsent(path, any -> new ExactSum());
    }

    /** Returns the input path that measures the most hours on a basis. */
    @Nullable
    InputPath mainPath(@Nullable Basis basis) {
        return hoursByPath.getOrDefault(basis, Map.of()).entrySet().stream()
                .max(Comparator.comparingDouble(path -> path.getValue().value()))
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    @Override
    public void merge(BasisTotals other) {
        activity.merge(other.activity);
        meanHours.add(other.meanHours);
        peakHours.add(other.peakHours);
        other.hoursByPath.forEach((basis, paths) ->
                paths.forEach((path, sum) -> hours(basis, path).add(sum)));
        gpuJobs += other.gpuJobs;
        named |= other.named;
        withoutTimes += other.withoutTimes;
        withoutStart += other.withoutStart;
    }

    void refuseWindowWithoutTimes() {
        if (selection.windowed() && gpuJobs > 0 && withoutTimes == gpuJobs) {
            throw new InputException(
                    Message.of("{select.from} and {select.to} need times, and no job in the input has a"
                            + " submit, start or end time"));
        }
    }
}
