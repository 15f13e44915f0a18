package dev.headroom.ingest.format.jobtable;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputSettings;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.io.Serializable;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes an attempt of each job in one table. */
record JobReader(ValueStyle style, String defaultCluster) implements Serializable {

    static JobReader of(ValueStyle style, Settings settings) {
        return new JobReader(style, InputSettings.of(settings).cluster());
    }

    /** Throws {@link BadRow} for a job that cannot be read, and has then put nothing out. */
    void read(JobCells job, ParseOutput<Attempt> out) {
        JobValues values = new JobValues(job, style);
        Attempt stated = attempt(job, values);
        Attempt attempt = stated.corrected();
        if (!Objects.equals(stated.runSeconds(), attempt.runSeconds())) {
            values.notes().add(JobTableWarning.TABLE_DURATION_CONTRADICTED.of());
        }
        out.row(attempt);
        values.notes().forEach(note -> out.note(note, attempt));
    }

    private Attempt attempt(JobCells job, JobValues values) {
        String id = Cells.id(job.get(JobColumn.JOB_ID));
        Double gpus = values.amount(JobColumn.REQUESTED_GPUS);
        if (id.isEmpty() || gpus == null) {
            throw new BadRow((id.isEmpty() ? JobColumn.JOB_ID : JobColumn.REQUESTED_GPUS).label() + " has no value");
        }
        Double minutes = values.amount(JobColumn.DURATION_MINUTES);
        JobState state = values.state();
        Instant start = values.time(JobColumn.START_TIME);
        Instant end = values.time(JobColumn.END_TIME);
        if (start != null && end != null && end.isBefore(start)) {
            values.notes().add(JobTableWarning.TABLE_END_BEFORE_START.of());
            end = null;
        }
        if (minutes == null && state != JobState.PENDING && (state != JobState.CANCELLED || start != null)) {
            values.notes().add(JobTableWarning.TABLE_NO_DURATION.of());
        }
        AttemptBuilder attempt = Attempt.of(requireNonNullElse(values.name(JobColumn.CLUSTER), defaultCluster), id, "")
                .idReusable()
                .rawId(id)
                .state(state)
                .gpus(gpus)
                .runSeconds(minutes == null ? null : Numbers.tidy(60 * minutes))
                .limitSeconds(limitSeconds(values))
                .submitTime(values.time(JobColumn.SUBMIT_TIME))
                .eligibleTime(values.time(JobColumn.ELIGIBLE_TIME))
                .startTime(start)
                .endTime(end)
                .repeatedHour(values.repeatedHour(start, end))
                .user(values.name(JobColumn.USER))
                .account(values.name(JobColumn.ACCOUNT))
                .partition(values.name(JobColumn.PARTITION))
                .jobName(values.name(JobColumn.JOB_NAME))
                .release(values.name(JobColumn.RELEASE))
                .gpuModel(values.name(JobColumn.GPU_MODEL))
                .cpus(values.amount(JobColumn.CPUS))
                .nodes(values.amount(JobColumn.NODES));
        values.labels().forEach(label -> attempt.label(label.name(), label.value()));
        measurement(values, gpus).ifPresent(attempt::measurement);
        boolean rounded = Cells.isRounded(id);
        if (rounded) {
            values.notes().add(JobTableWarning.TABLE_ROUNDED_IDS.of());
        }
        return attempt.attemptId(RepeatedIds.digest(attempt.build()) + (rounded ? "@" + job.line() : ""))
                .build();
    }

    private static Optional<Measurement> measurement(JobValues values, double gpus) {
        Double used = values.amount(JobColumn.USED_GPUS);
        if (used != null && used > 0 && gpus == 0) {
            values.notes().add(JobTableWarning.TABLE_NO_GPUS_REQUESTED.of());
        }
        if (used == null || gpus == 0) {
            return Optional.empty();
        }
        return Optional.of(Measurement.reported(InputPath.SACCT, Basis.MEAN, used / gpus)
                .withMemoryShare(values.amount(JobColumn.MEMORY_SHARE))
                .withWatts(values.amount(JobColumn.MEAN_WATTS), null));
    }

    /** To Slurm a limit of 0 is none. */
    private static @Nullable Double limitSeconds(JobValues values) {
        Double minutes = values.amount(JobColumn.TIME_LIMIT_MINUTES);
        minutes = minutes != null ? minutes : values.amount(JobColumn.TIME_LIMIT);
        Double seconds =
                minutes != null ? Double.valueOf(Numbers.tidy(60 * minutes)) : values.amount(JobColumn.LIMIT_SECONDS);
        return seconds == null || seconds == 0 ? null : seconds;
    }
}
