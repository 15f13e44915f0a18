package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNull;

import dev.headroom.fleet.GpuNames;
import dev.headroom.grid.replay.policy.Throttle;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What power caps do to each model of GPU. */
final class CapCurves implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<String, Curve> byModel;
    private final @Nullable String fallback;
    private final Map<String, Optional<String>> modelByName = new ConcurrentHashMap<>();

    /** @param steps from the highest cap to the lowest */
    record Curve(double uncappedWatts, List<Throttle> steps) implements Serializable {
        /** The draw at the lowest cap. No cap is taken to bring a GPU below it. */
        double leastWatts() {
            return uncappedWatts * steps.get(steps.size() - 1).powerShare();
        }

        /** Between two measured caps, on the line that joins them; below the lowest, the lowest. */
        Throttle at(double watts) {
            if (watts >= steps.get(0).capWatts()) {
                return Throttle.NONE;
            }
            for (int i = 1; i < steps.size(); i++) {
                Throttle upper = steps.get(i - 1);
                Throttle lower = steps.get(i);
                if (watts >= lower.capWatts()) {
                    double part = (watts - lower.capWatts()) / (upper.capWatts() - lower.capWatts());
                    return new Throttle(
                            watts,
                            lower.speed() + part * (upper.speed() - lower.speed()),
                            lower.powerShare() + part * (upper.powerShare() - lower.powerShare()));
                }
            }
            return steps.get(steps.size() - 1);
        }
    }

    CapCurves(Map<String, Curve> byModel, @Nullable String fallback) {
        this.byModel = Map.copyOf(byModel);
        this.fallback = fallback;
    }

    /** The key of a GPU's curve; null if it has none. */
    @Nullable
    String keyOf(@Nullable String gpuModel) {
        return match(gpuModel).or(() -> match(fallback)).orElse(null);
    }

    private Optional<String> match(@Nullable String name) {
        return name == null
                ? Optional.empty()
                : modelByName.computeIfAbsent(name, given -> GpuNames.match(byModel.keySet(), given));
    }

    Curve get(String key) {
        return requireNonNull(byModel.get(key));
    }
}
