package dev.headroom.store;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Message;
import dev.headroom.core.Times;
import dev.headroom.core.TopList;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Summary;
import dev.headroom.model.CoveredTime;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.model.TraceWarning;
import dev.headroom.result.DataPeriod;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums the runs of the selected jobs that lie outside the period that the records cover. */
public final class OutsideTotals implements Summary<Job, OutsideTotals> {
    private static final long serialVersionUID = 1L;
    private static final int JOBS_NAMED = 3;

    private static final long USUAL_OVERRUN_MILLIS = Duration.ofDays(31).toMillis();

    private record Stray(String jobId, long millis) implements Serializable {}

    private final transient CoveredPeriod period;
    private final transient JobSelection asked;
    private final ExactSum gpuHours = new ExactSum();
    private final TopList<Stray> farthest = new TopList<>(
            JOBS_NAMED,
            (first, second) -> first.millis == second.millis
                    ? first.jobId.compareTo(second.jobId)
                    : Long.compare(second.millis, first.millis));
    private long whole;
    private long partly;
    private boolean unusual;

    OutsideTotals(CoveredPeriod period, JobSelection asked) {
        this.period = period;
        this.asked = asked;
    }

    @Override
    public void add(Job job) {
        CoveredTime time = period.of(job.cluster(), job.gpuJob()).orElse(null);
        if (time == null || !asked.matches(job)) {
            return;
        }
        boolean touches = false;
        long outside = 0;
        long distance = 0;
        for (Run run : job.runs()) {
            Span span = asked.inside(run).orElse(null);
            if (span != null) {
                long covered = 0;
                for (Span part : time.partsOf(span)) {
                    covered += part.millis();
                }
                long overrun = Math.min(
                        USUAL_OVERRUN_MILLIS,
                        Math.max(0, span.to() - time.span().to()));
                // The run whose start or end is an edge of the period belongs to it.
                boolean belongs = covered > 0
                        || span.from() == time.span().to()
                        || span.to() == time.span().from();
                unusual |= !belongs || span.millis() - covered > overrun;
                touches |= belongs;
                outside += span.millis() - covered;
                distance = Math.max(
                        distance,
                        span.spanning(time.span()).millis() - time.span().millis());
                gpuHours.add(run.gpuHours() * asked.share(run) * (1 - covered / (double) span.millis()));
            }
        }
        if (outside > 0) {
            whole += touches ? 0 : 1;
            partly += touches ? 1 : 0;
            farthest.add(new Stray(job.jobId(), distance));
        }
    }

    @Override
    public void merge(OutsideTotals other) {
        gpuHours.add(other.gpuHours);
        farthest.merge(other.farthest);
        whole += other.whole;
        partly += other.partly;
        unusual |= other.unusual;
    }

    /** Returns the period as results state it, or null if no selected run has a time. */
    public @Nullable DataPeriod period(Provenance provenance) {
        List<DataPeriod.Stretch> gaps = period.gaps().stream()
                .map(gap -> new DataPeriod.Stretch(Instant.ofEpochMilli(gap.from()), Instant.ofEpochMilli(gap.to())))
                .toList();
        return period.span()
                .map(span -> new DataPeriod(
                        Instant.ofEpochMilli(span.from()),
                        Instant.ofEpochMilli(span.to()),
                        Times.zoneName(asked.zone()),
                        !provenance.relativeTimes(),
                        gaps,
                        whole,
                        partly,
                        gpuHours.value()))
                .orElse(null);
    }

    /**
     * Warns of the runs outside the period, unless they only finish a little after the last start, as in most exports.
     *
     * @param consequence a sentence on what the command does with the work outside
     */
    public List<Warning> warnings(Provenance provenance, String consequence) {
        DataPeriod stated = period(provenance);
        if (stated == null || !unusual) {
            return List.of();
        }
        Message ids = Message.join(
                ", ",
                farthest.toList().stream()
                        .map(stray -> Message.job(stray.jobId))
                        .toList());
        return List.of(TraceWarning.OUTSIDE_PERIOD.of(
                stated.dates(), stated.outside(), ids, whole + partly > JOBS_NAMED ? " and others" : "", consequence));
    }
}
