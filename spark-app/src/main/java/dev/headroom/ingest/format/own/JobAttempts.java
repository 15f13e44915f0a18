package dev.headroom.ingest.format.own;

import dev.headroom.ingest.text.BadRow;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.Label;
import dev.headroom.model.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Attempts from which the join makes a job again as it was. Of those that never ran, a job tells only the number. */
final class JobAttempts {
    private static final int MOST_ATTEMPTS = 1_000_000;

    private final Job job;
    private final List<Label> addedLabels;
    private final List<AttemptBuilder> attempts = new ArrayList<>();

    private JobAttempts(Job job, List<Label> addedLabels) {
        this.job = job;
        this.addedLabels = addedLabels;
    }

    /** Throws {@link BadRow} for a job with impossible values. */
    static List<Attempt> of(Job job, List<Label> addedLabels) {
        require(isAmount(job.gpus()), "gpus is negative or no number");
        require(job.attempts() <= MOST_ATTEMPTS, "attempts is above a million");
        return new JobAttempts(job, addedLabels).build();
    }

    private List<Attempt> build() {
        List<Run> runs = job.runs();
        boolean endsWithoutRun = runs.isEmpty()
                || runs.get(runs.size() - 1).state() != job.state()
                || (job.startTime() == null
                        && runs.stream().noneMatch(run -> Objects.equals(job.endTime(), run.endTime())));
        for (int i = runs.size() + (endsWithoutRun ? 1 : 0); i < job.attempts(); i++) {
            next(JobState.REQUEUED).startTime(job.startTime()).endTime(job.startTime() == null ? null : job.endTime());
        }
        runs.forEach(this::addRun);
        if (endsWithoutRun) {
            next(job.state()).startTime(runs.isEmpty() ? job.startTime() : null).endTime(job.endTime());
        }
        attempts.get(0).eligibleTime(job.eligibleTime());
        AttemptBuilder last = attempts.get(attempts.size() - 1);
        // Under an id that is reused, an unfinished attempt beside others would pass for an outdated record.
        if (attempts.size() == 1 || !job.state().unfinished()) {
            last.idReusable();
        }
        double sideBySide = runs.stream().mapToDouble(Run::seconds).sum() - job.runSeconds();
        if (sideBySide > 0
                && Math.abs(job.gpus() * job.runSeconds() / 3600 - job.gpuHours()) <= 1e-9 * job.gpuHours()) {
            last.task();
        }
        return attempts.stream().map(AttemptBuilder::build).toList();
    }

    private void addRun(Run run) {
        require(isAmount(run.gpus()) && isAmount(run.seconds()), "a run's gpus or seconds is negative or no number");
        AttemptBuilder attempt = next(run.state())
                .submitTime(run.submitTime())
                .startTime(run.startTime())
                .endTime(run.endTime())
                .runSeconds(run.seconds())
                .gpus(run.gpus())
                .cpus(run.cpus())
                .nodes(run.nodes())
                .nodeEnergyJoules(run.nodeEnergyJoules());
        Stream.of(run.mean(), run.peak()).filter(Objects::nonNull).forEach(found -> {
            require(found.utilization() >= 0 && found.utilization() <= 1, "a run's utilization is not from 0 to 1");
            require(found.overTime() == null || found.overTime().wellFormed(), "a run's over_time is damaged");
            // Its samples stay behind, so it must outlast a later join.
            attempt.measurement(found.asReported());
        });
    }

    private AttemptBuilder next(JobState state) {
        String id = String.format(Locale.ROOT, "%s/%06d/%06d", job.submitTime(), job.occurrence(), attempts.size());
        AttemptBuilder attempt = Attempt.of(job.cluster(), job.jobId(), id)
                .rawId(job.rawId())
                .user(job.user())
                .account(job.account())
                .partition(job.partition())
                .jobName(job.jobName())
                .release(job.release())
                .gpuModel(job.gpuModel())
                .limitSeconds(job.limitSeconds())
                .submitTime(job.submitTime())
                .gpus(job.gpus())
                .state(state);
        Stream.concat(job.labels().stream(), addedLabels.stream())
                .forEach(label -> attempt.label(label.name(), label.value()));
        attempts.add(job.gpuJob() ? attempt.gpuJob() : attempt);
        return attempt;
    }

    private static boolean isAmount(double value) {
        return value >= 0 && Double.isFinite(value);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new BadRow(otherwise);
        }
    }
}
