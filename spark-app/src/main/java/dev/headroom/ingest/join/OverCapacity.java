package dev.headroom.ingest.join;

import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Records;
import dev.headroom.fleet.Load;
import dev.headroom.fleet.StepCurve;
import dev.headroom.model.Job;
import dev.headroom.model.Span;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Checks the GPUs that jobs held against a stated size. */
public final class OverCapacity {
    private static final long HOUR_MILLIS = 3_600_000;

    /** Clusters state their size by the day. */
    private static final double TOLERATED = 1.02;

    private OverCapacity() {}

    /**
     * Returns a warning about the worst hour, for each month that has such hours.
     *
     * @param held an {@linkplain Load#hourly hourly} load
     * @param source the words for what gives the size
     * @param jobs those behind the load, which are read only if it is too high
     */
    public static List<Warning> warnings(Load held, StepCurve size, String source, Message where, Records<Job> jobs) {
        StepCurve load = held.curve();
        Months months = new Months();
        List<Span> over = new ArrayList<>();
        load.combine(size, (gpus, installed) -> gpus > TOLERATED * installed ? gpus - installed : 0)
                .forEachPiece(Span.ALWAYS, (piece, excess) -> {
                    if (excess > 0) {
                        months.add(piece);
                        over.add(piece);
                    }
                });
        if (over.isEmpty()) {
            return List.of();
        }
        long worst = Collections.max(
                        over, Comparator.comparingDouble(piece -> load.at(piece.from()) - size.at(piece.from())))
                .from();
        Instant hour = Instant.ofEpochMilli(worst).truncatedTo(ChronoUnit.HOURS);
        return months.dating(JoinWarning.OVER_CAPACITY.of(
                source,
                load.at(worst),
                size.at(worst),
                hour,
                where,
                runningIn(jobs, hour).named("job", Message::job)));
    }

    private static Examples runningIn(Records<Job> jobs, Instant hour) {
        return jobs.filter(job -> job.gpus() > 0
                        && job.runs().stream()
                                .anyMatch(run -> run.startTime() != null
                                        && run.startTime().isBefore(hour.plusMillis(HOUR_MILLIS))
                                        && run.startTime()
                                                .plusSeconds((long) run.seconds())
                                                .isAfter(hour)))
                .map(Examples.Example.class, job -> new Examples.Example(job.jobId(), job.gpuHours()))
                .summarize(Examples::new);
    }
}
