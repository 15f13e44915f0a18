package dev.headroom.analysis.assessment;

import dev.headroom.core.Settings;
import java.io.Serializable;

/** When a full pool beside a free one is reported, and which jobs might move, as assess.conf describes it. */
record ImbalanceSettings(double leastWaitSeconds, double leastFreeShare, double mostUtilization, double mostMemory)
        implements Serializable {
    static ImbalanceSettings of(Settings settings) {
        return new ImbalanceSettings(
                60 * settings.nonNegative("assess.pools.least-wait-minutes"),
                settings.fraction("assess.pools.least-free-share"),
                settings.fraction("assess.pools.movable-utilization"),
                settings.fraction("assess.pools.movable-memory"));
    }
}
