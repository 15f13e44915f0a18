package dev.headroom.analysis.assessment;

import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.result.Action;

/** The least that an action must gain to be listed, as assess.conf describes it. */
record ActionFloorSettings(double gpuHours, double share, double ampleGpuHours, double money) {
    static ActionFloorSettings of(Settings settings) {
        return new ActionFloorSettings(
                settings.nonNegative("assess.atlas.least-gpu-hours"),
                settings.fraction("assess.atlas.least-share"),
                settings.nonNegative("assess.atlas.ample-gpu-hours"),
                settings.nonNegative("assess.atlas.least-money"));
    }

    /** For a cluster whose jobs held this much. */
    double leastGpuHours(double allocated) {
        return Math.max(gpuHours, Math.min(ampleGpuHours, share * allocated));
    }

    /** GPU-hours without a price are worth more than their electricity, so money does not judge them. */
    boolean pays(Action.Gain gain, boolean gpuHoursPriced) {
        return gain.money() == null || (gain.gpuHours() > 0 && !gpuHoursPriced) || !Numbers.below(gain.money(), money);
    }
}
