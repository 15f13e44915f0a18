package dev.headroom.ingest.join;

import dev.headroom.core.Numbers;
import dev.headroom.ingest.join.Allocation.MatchedBy;
import dev.headroom.model.Placement;
import dev.headroom.model.SeriesKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Counts an attempt's idle GPUs: those on which neither a kernel nor a video engine worked.
 *
 * @param measured how many GPUs have a figure of their own; never more than the attempt held
 * @param count how many of those are idle
 * @param known the idle ones that a label or a record shows to be the attempt's
 * @param inferred how many of the idle ones are not in {@code known}
 * @param video how many GPUs had a video engine at work
 */
record IdleGpus(int measured, int count, List<Placement> known, int inferred, int video) {

    /**
     * Judges each device by its mean.
     *
     * @param most how many devices the attempt can have held at a time
     * @param absentGpus GPUs without series that are known to have done no work
     * @param suspended the share of the samples that fell into a suspension
     */
    static IdleGpus of(
            List<DeviceUse> devices,
            List<PartialUse> partials,
            int most,
            double absentGpus,
            double idleUtilization,
            double suspended) {
        List<DeviceUse> idle = new ArrayList<>();
        int video = 0;
        for (DeviceUse device : devices) {
            if (Numbers.below(idleUtilization, device.video() / (1 - suspended))) {
                video++;
            } else if (!Numbers.below(idleUtilization, device.utilization() / (1 - suspended))) {
                idle.add(device);
            }
        }
        int measured = Math.min(most, devices.size() + (int) Math.rint(absentGpus));
        int count = Math.max(0, measured - (devices.size() - idle.size()));
        Map<String, List<String>> byHost = new TreeMap<>();
        int known = 0;
        // If the label moved between devices, an idle one may be a device that the job left and not one that it kept
        // idle.
        if (count > 0 && devices.size() <= most) {
            Set<String> sure = partials.stream()
                    .filter(partial -> partial.matchedBy().compareTo(MatchedBy.RECORD) <= 0)
                    .flatMap(partial -> partial.sampleSums().stream())
                    .map(SampleSums::device)
                    .collect(Collectors.toSet());
            for (DeviceUse device : idle) {
                if (sure.contains(device.sampleSums.get(0).device())) {
                    SeriesKey key = device.key();
                    byHost.computeIfAbsent(key.host(), host -> new ArrayList<>())
                            .add(key.deviceName());
                    known++;
                }
            }
        }
        List<Placement> placements = byHost.entrySet().stream()
                .map(host -> new Placement(host.getKey(), host.getValue()))
                .toList();
        return new IdleGpus(measured, count, placements, count - known, Math.min(measured, video));
    }
}
