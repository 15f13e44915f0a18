package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.Rightsizing;
import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.core.TopList;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.Summary;
import dev.headroom.result.JobScore;
import dev.headroom.result.UsePattern;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A user's jobs that fell below the threshold, in the workloads that have not been mended since.
 *
 * @param worst those with the most unused hours, most first
 * @param subject the largest job of the workload and pattern that left the most hours unused
 * @param subjectHours what that workload left unused in that pattern
 */
record UserFinding(
        String user,
        long jobs,
        double gpuHours,
        double unusedGpuHours,
        List<JobScore> worst,
        JobScore subject,
        double subjectHours) {
    /** A workload is mended when this many of its latest runs are good. One good run may be chance. */
    private static final int GOOD_RUNS = 2;

    private static final Comparator<JobScore> MOST_UNUSED_FIRST = Comparator.comparingDouble(UserFinding::unused)
            .reversed()
            .thenComparing(JobScore::cluster)
            .thenComparing(JobScore::jobId);

    private static final Comparator<JobScore> LATEST_FIRST = Comparator.comparing(
                    JobScore::endTime, Comparator.nullsLast(Comparator.<Instant>reverseOrder()))
            .thenComparing(job -> !isLow(job))
            .thenComparing(MOST_UNUSED_FIRST);

    /** Returns those of the users with enough to gain. */
    static List<UserFinding> of(Ace ace, IdleSettings exemptions, NoticeSettings rules) {
        int listed = rules.jobsListed();
        double least = rules.leastGpuHours();
        Rightsizing evidence = ace.scorer().rules().rightsizing();
        Records<JobScore> judged = ace.scored()
                .filter(one -> one.job().user() != null && !exemptions.exempts(one.job()))
                .map(JobScore.class, ScoredJob::score)
                .filter(job ->
                        job.counted() && job.utilization() != null && !evidence.tooFewSamples(job.sampleCoverage()));
        Pass pass = new Pass(judged.scope());
        KeyedSummaries<String, Runs> byWorkload = pass.summarizeBy(
                judged,
                String.class,
                job -> ShuffleKeys.of(requireNonNull(job.user()), requireNonNullElse(job.workload(), "")),
                () -> new Runs(listed));
        pass.run("workloads with low use");
        return byWorkload
                .flatMap(UserFinding.class, (key, runs) -> runs.findings())
                .group(UserFinding::user, UserFinding.class, parts -> List.of(sum(parts, listed)))
                .filter(found -> !Numbers.below(found.unusedGpuHours(), least))
                .collect();
    }

    private static UserFinding sum(List<UserFinding> parts, int listed) {
        UserFinding largest = Collections.max(parts, Comparator.comparingDouble(UserFinding::subjectHours));
        return new UserFinding(
                largest.user,
                parts.stream().mapToLong(UserFinding::jobs).sum(),
                parts.stream().mapToDouble(UserFinding::gpuHours).sum(),
                parts.stream().mapToDouble(UserFinding::unusedGpuHours).sum(),
                parts.stream()
                        .flatMap(part -> part.worst.stream())
                        .sorted(MOST_UNUSED_FIRST)
                        .limit(listed)
                        .toList(),
                largest.subject,
                largest.subjectHours);
    }

    private static boolean isLow(JobScore job) {
        return job.flagged() && job.pattern() != null;
    }

    private static double unused(JobScore job) {
        return requireNonNull(job.gpuHoursWasted());
    }

    /** One user's runs of one workload. */
    private static final class Runs implements Summary<JobScore, Runs> {
        private static final long serialVersionUID = 1L;

        private enum Figure {
            JOBS,
            HELD,
            UNUSED
        }

        private record Low(Sums<Figure> sums, TopList<JobScore> worst) implements Serializable {
            Low merge(Low other) {
                sums.merge(other.sums);
                worst.merge(other.worst);
                return this;
            }
        }

        private final TopList<JobScore> latest =
                new TopList<>(GOOD_RUNS, (first, second) -> LATEST_FIRST.compare(first, second));
        private final Map<UsePattern, Low> byPattern = new TreeMap<>();
        private final int listed;

        Runs(int listed) {
            this.listed = listed;
        }

        @Override
        public void add(JobScore job) {
            latest.add(job);
            if (isLow(job)) {
                Low low = byPattern.computeIfAbsent(requireNonNull(job.pattern()), any -> noJobs(listed));
                low.sums.add(Figure.JOBS, 1);
                low.sums.add(Figure.HELD, job.gpuHoursRequested());
                low.sums.add(Figure.UNUSED, unused(job));
                low.worst.add(job);
            }
        }

        private static Low noJobs(int listed) {
            return new Low(
                    new Sums<>(Figure.class),
                    new TopList<>(listed, (first, second) -> MOST_UNUSED_FIRST.compare(first, second)));
        }

        @Override
        public void merge(Runs other) {
            latest.merge(other.latest);
            other.byPattern.forEach((pattern, low) -> byPattern.merge(pattern, low, Low::merge));
        }

        /** Returns a finding for each pattern. Jobs without a name are no one workload, so they are never mended. */
        List<UserFinding> findings() {
            if (latest.toList().stream().allMatch(job -> job.workload() != null && !isLow(job))) {
                return List.of();
            }
            return byPattern.values().stream()
                    .map(low -> {
                        List<JobScore> worst = low.worst.toList();
                        return new UserFinding(
                                requireNonNull(worst.get(0).user()),
                                low.sums.count(Figure.JOBS),
                                low.sums.of(Figure.HELD),
                                low.sums.of(Figure.UNUSED),
                                worst,
                                worst.get(0),
                                low.sums.of(Figure.UNUSED));
                    })
                    .toList();
        }
    }
}
