package dev.headroom.ingest.format.pai;

import dev.headroom.core.Warning;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.Measurement;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes an attempt of each of a job's GPU tasks; only a job without any is made of its CPU tasks. */
record PaiJoiner(String cluster, boolean hasJobTable) implements ParseRunner.Joiner<PaiRow> {
    private static final long serialVersionUID = 1L;

    @Override
    public List<Attempt> join(List<PaiRow> rows, Consumer<Warning> note) {
        PaiRow.Submission job = null;
        List<PaiRow.Task> tasks = new ArrayList<>();
        Map<String, DoubleSummaryStatistics> useByTask = new HashMap<>();
        boolean gpuJob = false;
        for (PaiRow row : rows) {
            if (row.worker() != null) {
                useByTask
                        .computeIfAbsent(row.worker().task(), task -> new DoubleSummaryStatistics())
                        .accept(row.worker().gpuPercent());
            } else if (row.task() != null) {
                tasks.add(row.task());
                gpuJob |= row.task().gpuPercent() > 0;
            } else if (job == null || job.state().unfinished()) {
                job = row.job();
            }
        }
        String id = rows.get(0).jobName();
        if (tasks.isEmpty()) {
            note.accept(FormatWarning.PAI_JOBS_WITHOUT_TASKS.of());
            return job == null ? List.of() : List.of(submitted(id, "", job).build());
        }
        if (job == null && hasJobTable) {
            note.accept(FormatWarning.PAI_TASKS_WITHOUT_JOB.of());
        }
        if (!tasks.stream().map(PaiRow.Task::name).toList().containsAll(useByTask.keySet())) {
            note.accept(FormatWarning.PAI_SENSORS_WITHOUT_TASK.of());
        }
        List<Attempt> attempts = new ArrayList<>();
        for (PaiRow.Task task : tasks) {
            if (task.gpuPercent() > 0 || !gpuJob) {
                PaiRow.Submission submission = job != null ? job : new PaiRow.Submission(null, task.state(), null);
                attempts.add(attempt(id, submission, task, useByTask.get(task.name())));
            }
        }
        attempts.stream()
                .filter(attempt -> attempt.startTime() != null && attempt.runSeconds() == null)
                .forEach(attempt -> note.accept(RunTime.UNKNOWN));
        return attempts;
    }

    private AttemptBuilder submitted(String id, String attemptId, PaiRow.Submission job) {
        return Attempt.of(cluster, id, attemptId)
                .task()
                .user(job.user())
                .state(job.state())
                .submitTime(job.time());
    }

    private Attempt attempt(String id, PaiRow.Submission job, PaiRow.Task task, @Nullable DoubleSummaryStatistics use) {
        Instant start = task.start();

        AttemptBuilder attempt = submitted(id, task.name() + "@" + (start == null ? 0 : start.getEpochSecond()), job)
                .label("task_name", task.name())
                .gpus(task.instances() * task.gpuPercent() / 100)
                .gpuModel(task.gpuType())
                .cpus(task.cpuPercent() == null ? null : task.instances() * task.cpuPercent() / 100)
                .startTime(start)
                .endTime(task.end())
                .runSeconds(RunTime.seconds(start, task.end()));
        // Few tasks have a sensor row for every worker, so those that have one stand for all.
        if (use != null && task.gpuPercent() > 0) {
            attempt.measurement(
                    Measurement.reported(InputPath.TRACE, Basis.MEAN, use.getAverage() / task.gpuPercent()));
        }
        return attempt.build();
    }
}
