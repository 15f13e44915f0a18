package dev.headroom.ingest.join;

import dev.headroom.model.JobTag;
import dev.headroom.model.Span;
import dev.headroom.model.UseOverTime;
import dev.headroom.result.InputPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partial aggregate: the sums of one owner's samples on one host and day.
 *
 * @param attemptId null for samples with a label that no attempt held at their time
 * @param tag null unless the samples or a map name the job
 * @param workHours its GPU-hours of work, without those that another source of telemetry has seen
 * @param observedMinutes a bit for each minute of the day with a sample
 * @param busyMinutes a bit for each minute in which a GPU worked
 * @param workBins the utilization over time, as packed {@link TimeBins}
 * @param powerBins the same for power
 */
record PartialUse(
        String cluster,
        String jobId,
        @Nullable String attemptId,
        InputPath inputPath,
        Allocation.MatchedBy matchedBy,
        @Nullable JobTag tag,
        long midnightMillis,
        double workHours,
        List<SampleSums> sampleSums,
        byte[] observedMinutes,
        byte[] busyMinutes,
        byte[] workBins,
        byte[] powerBins) {
    static final int MINUTE_MILLIS = 60_000;

    Span day() {
        return new Span(midnightMillis, midnightMillis + 86_400_000L);
    }

    String host() {
        return sampleSums.get(0).series().host();
    }

    boolean numberedByJob() {
        return sampleSums.get(0).series().numberedByJob();
    }

    TimeBins work() {
        return TimeBins.unpack(workBins, UseOverTime.UNITS_PER_UTILIZATION);
    }

    TimeBins power() {
        return TimeBins.unpack(powerBins, UseOverTime.UNITS_PER_WATT);
    }

    PartialUse with(Allocation.MatchedBy settled) {
        return new PartialUse(
                cluster,
                jobId,
                attemptId,
                inputPath,
                settled,
                tag,
                midnightMillis,
                workHours,
                sampleSums,
                observedMinutes,
                busyMinutes,
                workBins,
                powerBins);
    }
}
