package dev.headroom.ingest.join;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.Summary;
import java.util.List;

/** Adds up what is amiss with the jobs' samples. */
final class SampleDoubts implements Summary<JobHistory.Doubts, SampleDoubts> {
    private static final long serialVersionUID = 1L;

    /** The work under labels that no attempt took, and those labels. */
    final ExactSum leftOutHours = new ExactSum();

    final Culprits leftOut = new Culprits();
    final Months leftOutMonths = new Months();
    private final WarningTally warnings = new WarningTally();

    @Override
    public void add(JobHistory.Doubts doubts) {
        if (doubts.leftOutHours() > 0) {
            leftOutHours.add(doubts.leftOutHours());
            leftOut.add(doubts.jobId(), doubts.leftOutHours());
            leftOutMonths.add(doubts.days());
        }
        if (doubts.lacksGpus()) {
            warn(JoinWarning.SOME_GPUS_UNSEEN, doubts);
        }
        if (doubts.blursSuspension()) {
            warn(JoinWarning.SUSPENSION_UNKNOWN, doubts);
        }
    }

    private void warn(JoinWarning kind, JobHistory.Doubts doubts) {
        warnings.add(doubts.days()
                .dating(kind.of().example(Message.job(doubts.jobId())).in(doubts.cluster())));
    }

    @Override
    public void merge(SampleDoubts other) {
        leftOutHours.add(other.leftOutHours);
        leftOut.merge(other.leftOut);
        leftOutMonths.merge(other.leftOutMonths);
        warnings.merge(other.warnings);
    }

    List<Warning> warnings() {
        return warnings.toList();
    }
}
