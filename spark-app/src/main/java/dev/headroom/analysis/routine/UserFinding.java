package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.efficiency.UsePattern;
import dev.headroom.core.Numbers;
import dev.headroom.result.JobScore;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A user's jobs that fell below the threshold.
 *
 * @param worst those with the most unused hours, most first
 * @param subject the largest job of the name and pattern that left the most hours unused
 */
record UserFinding(
        String user, long jobs, double gpuHours, double unusedGpuHours, List<JobScore> worst, JobScore subject) {
    private static final Comparator<JobScore> MOST_UNUSED_FIRST = Comparator.comparingDouble(UserFinding::unused)
            .reversed()
            .thenComparing(JobScore::cluster)
            .thenComparing(JobScore::jobId);

    /** Of the users with enough to gain. */
    static List<UserFinding> of(Ace ace, IdleSettings exemptions, NoticeSettings rules) {
        Scorer scorer = ace.scorer();
        int listed = rules.jobsListed();
        double least = rules.leastGpuHours();
        return ace.jobs()
                .filter(job -> job.user() != null && !exemptions.exempts(job))
                .map(JobScore.class, scorer::score)
                .filter(job ->
                        job.flagged() && UsePattern.of(job, scorer.rules()).isPresent())
                .group(
                        job -> requireNonNull(job.user()),
                        UserFinding.class,
                        jobs -> List.of(of(jobs, listed, scorer.rules())))
                .filter(found -> !Numbers.below(found.unusedGpuHours(), least))
                .collect();
    }

    private static UserFinding of(List<JobScore> jobs, int listed, AceSettings rules) {
        List<JobScore> inOrder = jobs.stream().sorted(MOST_UNUSED_FIRST).toList();
        Map<List<Object>, List<JobScore>> alike = inOrder.stream()
                .collect(Collectors.groupingBy(
                        job -> List.of(requireNonNullElse(job.jobName(), ""), UsePattern.of(job, rules)),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return new UserFinding(
                requireNonNull(jobs.get(0).user()),
                jobs.size(),
                inOrder.stream().mapToDouble(JobScore::gpuHoursRequested).sum(),
                unusedBy(inOrder),
                inOrder.stream().limit(listed).toList(),
                Collections.max(alike.values(), Comparator.comparingDouble(UserFinding::unusedBy))
                        .get(0));
    }

    private static double unused(JobScore job) {
        return requireNonNull(job.gpuHoursWasted());
    }

    private static double unusedBy(List<JobScore> jobs) {
        return jobs.stream().mapToDouble(UserFinding::unused).sum();
    }
}
