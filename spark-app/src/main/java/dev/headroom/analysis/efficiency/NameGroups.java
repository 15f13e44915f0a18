package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNull;

import dev.headroom.analysis.advice.JobUse;
import dev.headroom.core.Numbers;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** What the job names, and each user's workloads, usually achieve. */
final class NameGroups implements Summary<NameGroups.Group, NameGroups> {
    private static final long serialVersionUID = 1L;

    /** Only the workloads with a flagged run, since only they need remembering. */
    final Set<String> runningWell = new HashSet<>();

    long names;
    long repeated;
    long chronic;

    record Use(String name, String workload, double utilization) {}

    record Group(String name, boolean workload, boolean repeated, boolean chronic, boolean hasFlaggedRun) {}

    /** Whether a percentile lies below the threshold depends only on the runs on each side of it and the two nearest. */
    static final class Runs implements Summary<Use, Runs> {
        private static final long serialVersionUID = 1L;

        private final double threshold;
        private long all;
        private long flagged;
        private double bestFlagged = Double.NEGATIVE_INFINITY;
        private double worstOther = Double.POSITIVE_INFINITY;

        Runs(double threshold) {
            this.threshold = threshold;
        }

        @Override
        public void add(Use use) {
            all++;
            if (Numbers.below(use.utilization, threshold)) {
                flagged++;
                bestFlagged = Math.max(bestFlagged, use.utilization);
            } else {
                worstOther = Math.min(worstOther, use.utilization);
            }
        }

        @Override
        public void merge(Runs other) {
            all += other.all;
            flagged += other.flagged;
            bestFlagged = Math.max(bestFlagged, other.bestFlagged);
            worstOther = Math.min(worstOther, other.worstOther);
        }

        /** As {@link Numbers#percentile} interpolates. */
        Group group(String name, boolean workload, double percentile) {
            double position = percentile * (double) (all - 1);
            long lower = (long) position;
            boolean chronic = (lower + 1 == flagged && flagged < all)
                    ? Numbers.below(bestFlagged + (position - (double) lower) * (worstOther - bestFlagged), threshold)
                    : lower < flagged;
            return new Group(name, workload, all > 1, chronic, flagged > 0);
        }
    }

    static Supplier<NameGroups> of(Pass pass, Records<Job> jobs, Scorer scorer) {
        AceSettings rules = scorer.rules();
        Records<Use> uses = jobs.flatMap(Use.class, job -> {
            JobUse use =
                    job.jobName() == null || !scorer.selection().counts(job) ? null : scorer.use(job, scorer.basis());
            return use == null
                    ? List.of()
                    : List.of(new Use(
                            requireNonNull(job.jobName()),
                            Scorer.workloadKey(job, requireNonNull(job.workload())),
                            use.utilization()));
        });
        KeyedSummaries<String, Runs> byName =
                pass.summarizeBy(uses, String.class, Use::name, () -> new Runs(rules.threshold()));
        KeyedSummaries<String, Runs> byWorkload =
                pass.summarizeBy(uses, String.class, Use::workload, () -> new Runs(rules.threshold()));
        double percentile = rules.groupPercentile();
        return () -> byName.flatMap(Group.class, (name, runs) -> List.of(runs.group(name, false, percentile)))
                .union(byWorkload.flatMap(Group.class, (key, runs) -> List.of(runs.group(key, true, percentile))))
                .summarize(NameGroups::new);
    }

    @Override
    public void add(Group group) {
        if (!group.workload()) {
            names++;
            repeated += group.repeated() ? 1 : 0;
            chronic += group.repeated() && group.chronic() ? 1 : 0;
        } else if (!group.chronic() && group.hasFlaggedRun()) {
            runningWell.add(group.name());
        }
    }

    @Override
    public void merge(NameGroups other) {
        names += other.names;
        repeated += other.repeated;
        chronic += other.chronic;
        runningWell.addAll(other.runningWell);
    }
}
