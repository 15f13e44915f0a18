package dev.headroom.analysis.energy;

import dev.headroom.model.Job;
import dev.headroom.result.EnergyUse;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row of the per-job energy table, with the figures of {@link EnergyUse}. */
public record JobEnergy(
        int formatVersion,
        String cluster,
        String jobId,
        @Nullable String user,
        @Nullable String account,
        @Nullable String jobName,
        @Nullable String gpuModel,
        @Nullable Instant startTime,
        double gpus,
        double gpuHours,
        double gpuHoursMeasured,
        double gpuHoursModelled,
        boolean ratingAssumed,
        EnergyUse.@Nullable Origin origin,
        @Nullable Double kwh,
        @Nullable Double facilityKwh,
        @Nullable Double wastedKwh,
        @Nullable Double nodeKwh,
        @Nullable Double reservedWatts,
        @Nullable Double meanWatts,
        @Nullable Double trappedMeanWatts,
        @Nullable Double trappedPeakWatts) {
    private static final int FORMAT_VERSION = 1;

    static JobEnergy of(Job job, EnergyUse use) {
        return new JobEnergy(
                /* formatVersion= */ FORMAT_VERSION,
                /* cluster= */ job.cluster(),
                /* jobId= */ job.jobId(),
                /* user= */ job.user(),
                /* account= */ job.account(),
                /* jobName= */ job.jobName(),
                /* gpuModel= */ job.gpuModel(),
                /* startTime= */ job.startTime(),
                /* gpus= */ job.gpus(),
                /* gpuHours= */ use.gpuHours(),
                /* gpuHoursMeasured= */ use.gpuHoursMeasured(),
                /* gpuHoursModelled= */ use.gpuHoursModelled(),
                /* ratingAssumed= */ use.gpuHoursDefaultRating() > 0,
                /* origin= */ use.origin(),
                /* kwh= */ use.kwh(),
                /* facilityKwh= */ use.facilityKwh(),
                /* wastedKwh= */ use.wastedKwh(),
                /* nodeKwh= */ use.nodeKwh(),
                /* reservedWatts= */ use.reservedWatts(),
                /* meanWatts= */ use.meanWatts(),
                /* trappedMeanWatts= */ use.trappedMeanWatts(),
                /* trappedPeakWatts= */ use.trappedPeakWatts());
    }
}
