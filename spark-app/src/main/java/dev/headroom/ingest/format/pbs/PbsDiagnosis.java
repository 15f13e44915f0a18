package dev.headroom.ingest.format.pbs;

import dev.headroom.core.Warning;
import dev.headroom.core.WarningCondition;
import dev.headroom.distributed.Summary;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.format.pbs.PbsEntry.Kind;
import dev.headroom.model.Attempt;
import dev.headroom.model.ExportWindow;
import dev.headroom.model.JobState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the files hold as a whole: how far the logs reach, by which clock, and what to warn of. */
final class PbsDiagnosis implements Summary<PbsEntry, PbsDiagnosis> {
    private static final long serialVersionUID = 1L;
    /** Every zone is a whole number of these from every other. */
    private static final double ZONE_STEP_SECONDS = 900;

    private final PbsSettings rules;
    private final Map<Integer, ExportWindow> logs = new TreeMap<>();
    private final Set<Sight> seen = EnumSet.noneOf(Sight.class);
    /** Of the last line that has both a stamp and a Unix time for its event. */
    private Instant checkedAt = Instant.MIN;

    private long clockErrorSeconds;

    private enum Sight {
        JOB,
        GPU_JOB,
        GPU_RUN,
        LISTED
    }

    PbsDiagnosis(PbsSettings rules) {
        this.rules = rules;
    }

    @Override
    public void add(PbsEntry entry) {
        Attempt attempt = entry.attempt();
        Instant stamp = entry.stamp();
        if (stamp == null) {
            seen.add(Sight.LISTED);
        } else {
            int jobs = entry.kind() == Kind.ENDED ? 1 : 0;
            logs.merge(entry.file(), new ExportWindow(rules.cluster(), stamp, stamp, jobs), ExportWindow::plus);
        }
        if (attempt == null || entry.kind() == Kind.DELETED) {
            return;
        }
        seen.add(Sight.JOB);
        if (attempt.gpuJob()) {
            seen.add(attempt.state() == JobState.PENDING ? Sight.GPU_JOB : Sight.GPU_RUN);
        }
        Instant event = entry.kind() == Kind.STARTED ? attempt.startTime() : attempt.endTime();
        if (stamp != null && event != null) {
            double steps = (double) (stamp.getEpochSecond() - event.getEpochSecond()) / ZONE_STEP_SECONDS;
            checkClock(stamp, (long) (Math.rint(steps) * ZONE_STEP_SECONDS));
        }
    }

    private void checkClock(Instant stamp, long errorSeconds) {
        if (stamp.isAfter(checkedAt) || (stamp.equals(checkedAt) && errorSeconds < clockErrorSeconds)) {
            checkedAt = stamp;
            clockErrorSeconds = errorSeconds;
        }
    }

    @Override
    public void merge(PbsDiagnosis other) {
        other.logs.forEach((file, window) -> logs.merge(file, window, ExportWindow::plus));
        seen.addAll(other.seen);
        checkClock(other.checkedAt, other.clockErrorSeconds);
    }

    /** {@code earlierEnd} is that of the logs that a store holds already. */
    PbsJoiner joiner(@Nullable Instant earlierEnd) {
        Instant logEnd = Stream.concat(logs.values().stream().map(this::end), Stream.ofNullable(earlierEnd))
                .max(Comparator.naturalOrder())
                .orElse(null);
        return new PbsJoiner(logEnd, Duration.ofSeconds(clockErrorSeconds));
    }

    private Instant end(ExportWindow log) {
        return log.to().minusSeconds(clockErrorSeconds);
    }

    /** A log covers whole days, however few its lines. */
    List<ExportWindow> windows() {
        return logs.values().stream()
                .map(log -> new ExportWindow(
                        log.cluster(), midnight(log.from(), 0), midnight(log.to(), 1), log.jobs(), null, end(log)))
                .toList();
    }

    private Instant midnight(Instant time, int daysLater) {
        return time.atZone(rules.times().zone())
                .truncatedTo(ChronoUnit.DAYS)
                .plusDays(daysLater)
                .toInstant();
    }

    /** Returns the warnings of other inputs that these records show to be untrue. */
    PbsWarning[] refuted() {
        if (seen.contains(Sight.GPU_JOB) || seen.contains(Sight.GPU_RUN)) {
            return new PbsWarning[] {PbsWarning.PBS_NO_JOBS, PbsWarning.PBS_NO_GPU_JOBS};
        }
        return seen.contains(Sight.JOB) ? new PbsWarning[] {PbsWarning.PBS_NO_JOBS} : new PbsWarning[0];
    }

    List<Warning> warnings(boolean zoneGiven) {
        List<Warning> warnings = new ArrayList<>();
        if (!seen.contains(Sight.JOB)) {
            warnings.add(PbsWarning.PBS_NO_JOBS.of(
                    (seen.contains(Sight.LISTED) || logs.isEmpty()
                            ? " qstat needs -x for finished jobs, and the server job_history_enable."
                            : "")));
        } else if (!seen.contains(Sight.GPU_JOB) && !seen.contains(Sight.GPU_RUN)) {
            warnings.add(PbsWarning.PBS_NO_GPU_JOBS.of(rules.gpuResource()));
        } else if (seen.contains(Sight.GPU_RUN)) {
            warnings.add(PbsWarning.PBS_NO_TELEMETRY.of().only(WarningCondition.WITHOUT_TELEMETRY));
        }
        if (seen.contains(Sight.LISTED) && !zoneGiven) {
            warnings.addAll(FormatWarning.aboutZone("qstat's", !logs.isEmpty()));
        }
        return warnings;
    }
}
