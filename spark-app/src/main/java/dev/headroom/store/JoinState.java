package dev.headroom.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The conditions under which a store's {@linkplain JoinNote notes} and measurements were computed. If one changes,
 * everything is joined again.
 *
 * @param version tells apart the builds of Headroom and the settings of the join
 * @param accounted whether there are job records other than pods
 * @param usualStepMillis of all the telemetry
 * @param clusters those that job records name; null in format 2
 * @param jobExporterHosts the hosts that have series of slurm-job-exporter; null before format 3
 */
public record JoinState(
        String version,
        boolean accounted,
        int usualStepMillis,
        @Nullable List<String> clusters,
        @Nullable List<String> jobExporterHosts) {}
