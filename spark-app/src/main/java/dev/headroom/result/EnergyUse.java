package dev.headroom.result;

import dev.headroom.core.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The energy of some jobs' GPUs, without their hosts. Null is unknown. Watts are those of one run, as a mean over time.
 *
 * @param kwh over the measured and the modelled hours only
 * @param facilityKwh that times the site's PUE
 * @param wastedKwh the idle draw of the GPU-hours that were allocated and not used; always modelled
 * @param nodeKwh what the scheduler measured for whole nodes; no other figure includes it
 * @param reservedWatts GPUs times their rating
 * @param trappedMeanWatts reserved minus the mean draw
 * @param trappedPeakWatts reserved minus the peak draw, which only readings can show
 * @param gpuHoursDefaultRating hours on GPUs of an unknown model, whose rating is assumed
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's own hidden tag.
public record EnergyUse(
        String name,
        long jobs,
        double gpuHours,
        double gpuHoursMeasured,
        double gpuHoursModelled,
        double gpuHoursDefaultRating,
        @Nullable Origin origin,
        @Nullable Double kwh,
        @Nullable Double facilityKwh,
        @Nullable Double wastedKwh,
        @Nullable Double nodeKwh,
        @Nullable Double reservedWatts,
        @Nullable Double meanWatts,
        @Nullable Double trappedMeanWatts,
        @Nullable Double trappedPeakWatts) {

    /** Where an energy figure comes from. */
    public enum Origin implements Labelled {
        MEASURED,
        MODELLED,
        PARTLY_MODELLED;

        /**
         * Null where there are no hours of either kind.
         *
         * @hidden
         */
        @Internal
        public static @Nullable Origin of(double hoursMeasured, double hoursModelled) {
            if (hoursMeasured > 0) {
                return hoursModelled > 0 ? PARTLY_MODELLED : MEASURED;
            }
            return hoursModelled > 0 ? MODELLED : null;
        }
    }
}
