package dev.headroom.ace;

import dev.headroom.core.ExactSum;
import dev.headroom.core.FirstNames;
import dev.headroom.core.InputException;
import dev.headroom.table.Summary;
import dev.headroom.trace.Job;
import dev.headroom.trace.Run;
import dev.headroom.trace.Selection;

/** The first pass over the jobs: what the selection finds, and how many hours each basis measures. */
final class Survey implements Summary<Job, Survey> {
    private static final long serialVersionUID = 1L;
    private static final int NAMES_KEPT = 20;

    final ExactSum meanHours = new ExactSum();
    final ExactSum peakHours = new ExactSum();
    private final FirstNames clusters = new FirstNames(NAMES_KEPT);
    private final FirstNames partitions = new FirstNames(NAMES_KEPT);
    private long inPlace;
    long gpuJobs;
    long withoutTimes;
    long withoutStart;
    private final Selection selection;

    Survey(Selection selection) {
        this.selection = selection;
    }

    @Override
    public void add(Job job) {
        clusters.add(job.cluster());
        partitions.add(job.partition());
        inPlace += selection.inPlace(job) ? 1 : 0;
        if (!job.gpuJob() || !selection.matches(job)) {
            return;
        }
        gpuJobs++;
        boolean placed = Selection.countedAt(job) != null;
        withoutTimes += placed ? 0 : 1;
        withoutStart += placed && job.ran() && job.startTime() == null && job.endTime() == null ? 1 : 0;
        for (Run run : job.runs()) {
            double hours = run.gpuHours() * selection.share(run);
            meanHours.add(run.mean() == null ? 0 : hours);
            peakHours.add(run.peak() == null ? 0 : hours);
        }
    }

    @Override
    public void merge(Survey other) {
        meanHours.add(other.meanHours);
        peakHours.add(other.peakHours);
        clusters.merge(other.clusters);
        partitions.merge(other.partitions);
        inPlace += other.inPlace;
        gpuJobs += other.gpuJobs;
        withoutTimes += other.withoutTimes;
        withoutStart += other.withoutStart;
    }

    /** A filter that can match nothing is a slip, and must not read as an idle cluster. */
    void refuseEmptySelection() {
        if (inPlace == 0 && (selection.cluster() != null || selection.partition() != null)) {
            throw new InputException("no job is in that cluster or partition; the input has the clusters "
                    + clusters.toList() + " and the partitions " + partitions.toList());
        }
        if (selection.windowed() && gpuJobs > 0 && withoutTimes == gpuJobs) {
            throw new InputException(
                    "--from and --to need times, and no job in the input has a submit, start or end time");
        }
    }
}
