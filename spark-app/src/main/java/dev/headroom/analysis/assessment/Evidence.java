package dev.headroom.analysis.assessment;

import dev.headroom.core.Warning;
import dev.headroom.fleet.survey.HeldGpus;
import dev.headroom.model.Span;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.FleetUse;
import dev.headroom.result.PoolUse;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the job records say, small enough for the driver. Null is unknown.
 *
 * @param period that the records cover, of which {@code hoursCovered} lie in no gap
 * @param namespaces what was held under each quota that has any job
 */
public record Evidence(
        String inputSha256,
        AceResult ace,
        @Nullable Span period,
        double hoursCovered,
        ZoneId zone,
        boolean calendar,
        boolean startsRecorded,
        List<String> clusters,
        List<ClusterProfile.Model> gpuModels,
        long partialGpuJobs,
        List<ClusterProfile.Telemetry> telemetry,
        @Nullable QueueTimes queue,
        List<HeldGpus> namespaces,
        FleetUse fleet,
        List<PoolUse> pools,
        List<Warning> fleetWarnings,
        List<Chargeback> chargeback,
        Assessment.Usage usage,
        EnergyUse energy,
        List<EnergyUse> applications,
        Assessment.@Nullable PowerCap cap,
        FindingRanker.Ranking findings) {}
