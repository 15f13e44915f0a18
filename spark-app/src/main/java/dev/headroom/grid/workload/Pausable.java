package dev.headroom.grid.workload;

import dev.headroom.model.Job;
import dev.headroom.model.Run;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which jobs may be paused or moved. The others keep their baseline, and their part of the capacity. */
public record Pausable(
        List<String> partitions,
        List<String> accounts,
        List<String> users,
        @Nullable Pattern jobName,
        double minRunSeconds)
        implements Serializable {

    public boolean allows(Job job, Run run) {
        return admits(job) && run.seconds() >= minRunSeconds;
    }

    /** Whatever its run time, which a scheduler does not know. */
    public boolean admits(Job job) {
        return listed(partitions, job.partition())
                && listed(accounts, job.account())
                && listed(users, job.user())
                && (jobName == null
                        || (job.jobName() != null
                                && jobName.matcher(job.jobName()).find()));
    }

    private static boolean listed(List<String> allowed, @Nullable String value) {
        return allowed.isEmpty() || (value != null && allowed.contains(value));
    }
}
