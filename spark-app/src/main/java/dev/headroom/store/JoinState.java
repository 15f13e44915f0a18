package dev.headroom.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all of a store's {@linkplain JoinNote notes} and measurements rest on. If any of it changes, everything is joined
 * again.
 *
 * @param version tells apart the builds of Headroom and the settings of the join
 * @param accounted whether there are job records other than pods
 * @param usualStepMillis of all the telemetry
 * @param jobExporterHosts the hosts that have series of slurm-job-exporter; null before format 3
 */
public record JoinState(
        String version,
        boolean accounted,
        int usualStepMillis,
        @Nullable List<String> jobExporterHosts) {}
