package dev.headroom.ingest.join;

import dev.headroom.model.Attempt;
import dev.headroom.model.Placement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * slurm-job-exporter writes no series for a node while a job runs nothing there. The job's GPUs on such a node did no
 * work, provided that the exporter runs there.
 *
 * @param known false if the attempt has a node on which the exporter is never seen, so that its use is unknown
 * @param presentShare the share of the attempt's GPU time on nodes that have its series at that time
 * @param gpus how many of its GPUs are on nodes that never have its series
 */
record AbsentNodes(boolean known, double presentShare, double gpus) {
    static final AbsentNodes NONE = new AbsentNodes(true, 1, 0);

    /** A shorter gap in a node's series is taken for lost scrapes. */
    private static final int LOST_SCRAPES_MILLIS = 600_000;

    /** {@code exporterHosts} are the hosts that have such series for any job. */
    static AbsentNodes of(
            Attempt attempt, List<PartialUse> partials, List<DeviceUse> devices, Set<String> exporterHosts) {
        if (attempt.inferred() || !partials.get(0).numberedByJob()) {
            return NONE;
        }
        Map<String, Double> gpusByHost = new TreeMap<>();
        devices.forEach(device -> gpusByHost.merge(device.key().host(), device.share, Double::sum));
        double seen = gpusByHost.values().stream().mapToDouble(gpus -> gpus).sum();
        Set<String> nodes = attempt.placements().stream().map(Placement::host).collect(Collectors.toSet());
        boolean lacksNodes = seen < attempt.gpus() * (1 - SampledUse.TOLERANCE)
                && (nodes.isEmpty() || nodes.size() > gpusByHost.size());
        if (lacksNodes && (nodes.isEmpty() || !exporterHosts.containsAll(nodes))) {
            return new AbsentNodes(false, 1, 0);
        }
        int step = devices.stream().mapToInt(device -> device.stepMillis).max().orElseThrow();
        int reach = Math.max(LOST_SCRAPES_MILLIS, 3 * step);
        int minutes = IdleMinutes.sampledMinutes(partials, reach);
        double present = 0;
        for (Map.Entry<String, Double> host : gpusByHost.entrySet()) {
            List<PartialUse> here = partials.stream()
                    .filter(partial -> partial.host().equals(host.getKey()))
                    .toList();
            boolean throughout =
                    (long) (minutes - IdleMinutes.sampledMinutes(here, reach)) * PartialUse.MINUTE_MILLIS < reach;
            present += host.getValue()
                    * (throughout
                            ? 1
                            : IdleMinutes.sampledMinutes(here, step)
                                    / (double) IdleMinutes.sampledMinutes(partials, step));
        }
        double held = lacksNodes ? attempt.gpus() : seen;
        return new AbsentNodes(true, present / held, held - seen);
    }
}
