package dev.headroom.ingest.join;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.Summary;
import java.util.List;

/** Adds up what is amiss with the jobs' samples. */
final class SampleProblems implements Summary<JobHistory.Problems, SampleProblems> {
    private static final long serialVersionUID = 1L;

    /** The work under labels that no attempt took, and those labels. */
    final ExactSum leftOutHours = new ExactSum();

    final Examples leftOut = new Examples();
    final Months leftOutMonths = new Months();
    private final WarningTally warnings = new WarningTally();

    @Override
    public void add(JobHistory.Problems problems) {
        if (problems.leftOutHours() > 0) {
            leftOutHours.add(problems.leftOutHours());
            leftOut.add(problems.jobId(), problems.leftOutHours());
            leftOutMonths.add(problems.days());
        }
        if (problems.lacksGpus()) {
            warn(JoinWarning.SOME_GPUS_UNSEEN, problems);
        }
        if (problems.suspensionUnknown()) {
            warn(JoinWarning.SUSPENSION_UNKNOWN, problems);
        }
    }

    private void warn(JoinWarning kind, JobHistory.Problems problems) {
        warnings.add(problems.days()
                .dating(kind.of().example(Message.job(problems.jobId())).in(problems.cluster())));
    }

    @Override
    public void merge(SampleProblems other) {
        leftOutHours.add(other.leftOutHours);
        leftOut.merge(other.leftOut);
        leftOutMonths.merge(other.leftOutMonths);
        warnings.merge(other.warnings);
    }

    List<Warning> warnings() {
        return warnings.toList();
    }
}
