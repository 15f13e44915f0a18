package dev.headroom.analysis.energy;

import dev.headroom.core.Settings;
import dev.headroom.fleet.GpuNames;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What GPUs draw: measured where a run has power readings, else linear in utilization from idle to rated watts. */
public final class PowerModel implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double MOST_WATTS = 5000;

    /**
     * One GPU's power.
     *
     * @param model its key in the settings; null for the default that stands in for an unknown model
     */
    public record Rating(@Nullable String model, double ratedWatts, double idleWatts) implements Serializable {
        public double wattsAt(double utilization) {
            return idleWatts + (ratedWatts - idleWatts) * utilization;
        }

        /** A GPU that was seen to draw less than the idle figure idles at no more than that. */
        public double idleWattsWithin(double meanWatts) {
            return Math.min(idleWatts, meanWatts);
        }
    }

    /** The mean draw of all a run's GPUs together. */
    public record Draw(double meanWatts, boolean measured) {}

    private final Map<String, Rating> ratings = new HashMap<>();
    private final Map<String, Rating> ratingsByName = new ConcurrentHashMap<>();
    private final Rating unlisted;
    private final Rating unnamed;

    public PowerModel(Settings settings) {
        double idleShare = settings.fraction("energy.idle-share");
        List<String> models = settings.keys("energy.rated-watts");
        for (String model : models) {
            double rated = settings.number("energy.rated-watts." + model, 1, MOST_WATTS);
            String idle = "energy.idle-watts." + model;
            double idleWatts = settings.isSet(idle)
                    ? settings.number(idle, 0, settings.isProvisional() ? MOST_WATTS : rated)
                    : idleShare * rated;
            ratings.put(model, new Rating(model, rated, idleWatts));
        }
        for (String model : settings.keys("energy.idle-watts")) {
            String idle = "energy.idle-watts." + model;
            settings.requireTogether(
                    models.contains(model), () -> settings.invalid(idle, "given under a key of energy.rated-watts"));
            settings.optionalNumber(idle, 0, MOST_WATTS);
        }
        double rated = settings.number("energy.default-rated-watts", 1, MOST_WATTS);
        unlisted = new Rating(null, rated, idleShare * rated);
        unnamed = settings.optionalText("energy.default-model")
                .map(name -> listed(name)
                        .orElseThrow(
                                () -> settings.invalid("energy.default-model", "one of " + String.join(", ", models))))
                .orElse(unlisted);
    }

    private Optional<Rating> listed(String name) {
        return GpuNames.match(ratings.keySet(), name).map(ratings::get);
    }

    public Rating rating(@Nullable String gpuModel) {
        return gpuModel == null
                ? unnamed
                : ratingsByName.computeIfAbsent(gpuModel, name -> listed(name).orElse(unlisted));
    }

    /** Null where the run has neither power readings nor a time average of utilization: a peak says too little. */
    public @Nullable Draw draw(@Nullable String gpuModel, Run run) {
        for (Measurement found : new Measurement[] {run.mean(), run.peak()}) {
            if (found != null && found.meanWatts() != null) {
                return new Draw(found.meanWatts(), true);
            }
        }
        return run.mean() == null
                ? null
                : new Draw(run.gpus() * rating(gpuModel).wattsAt(run.mean().utilization()), false);
    }
}
