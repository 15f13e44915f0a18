package dev.headroom.analysis.advice;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.model.Idleness;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What an idle timeout would meet in one attempt.
 *
 * @param lastSeconds the stretch that no work follows. Where its place is unknown, the longest is taken to come last
 * @param earlierSeconds the longest stretch that work is known to follow
 * @param workGpuHours the attempt's work, which ending it in that stretch puts at risk
 */
public record IdleStretches(double lastSeconds, double earlierSeconds, double workGpuHours) implements Serializable {
    /** Less than this is a library that starts, or the edges of the samples. */
    static final double LEAST_WORK_SECONDS = 120;

    /** Returns null where idle time was not measured. */
    public static @Nullable IdleStretches of(Run run) {
        Measurement use = run.bestMeasurement();
        if (use == null) {
            return null;
        }
        Idleness idle = use.idleness();
        Double longest = use.longestIdleSeconds();
        if (idle == null || longest == null) {
            return use.utilization() == 0
                    ? new IdleStretches(run.seconds(), 0, 0)
                    : longest == null ? null : new IdleStretches(longest, 0, 0);
        }
        double sampled = run.seconds() * requireNonNullElse(use.sampleCoverage(), 1.0);
        if (idle.videoGpus() == 0
                && (use.utilization() == 0 || sampled - idle.beforeWorkSeconds() <= LEAST_WORK_SECONDS)) {
            return new IdleStretches(Math.max(longest, sampled), 0, 0);
        }
        double between = Numbers.below(idle.afterWorkSeconds(), longest) ? longest : 0;
        return new IdleStretches(
                idle.afterWorkSeconds(),
                Math.max(idle.beforeWorkSeconds(), between),
                run.gpuHours() * use.utilization());
    }
}
