package dev.headroom.grid.offer;

import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.grid.workload.Signal;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a replay's energy is counted.
 *
 * @param period in which every installed device draws at least idle power
 * @param idleKilowatts of one device; null where power is unknown
 * @param idleKilowattsByPool of one device of each pool
 * @param spare the devices in no pool
 * @param price per megawatt-hour, on the trace's dates
 * @param carbon in grams per kilowatt-hour, on the trace's dates
 */
record EnergyTerms(
        Span period,
        @Nullable Double idleKilowatts,
        List<Double> idleKilowattsByPool,
        StepCurve spare,
        @Nullable Signal price,
        @Nullable Signal carbon)
        implements Serializable {

    /** When the scenario saves. */
    List<Span> dearTimes(Scenario scenario) {
        List<Span> spans = new ArrayList<>(above(price, scenario.priceAbove()));
        spans.addAll(above(carbon, scenario.carbonAbove()));
        return CallSource.merged(spans).stream()
                .filter(span -> span.to() > period.from() && span.from() < period.to())
                .toList();
    }

    private static List<Span> above(@Nullable Signal signal, @Nullable Double level) {
        return signal == null || level == null ? List.of() : signal.where(value -> value > level);
    }

    /** Sums energy, cost and carbon. Where a series has no value, its mean over the period stands in. */
    final class Bill {
        private final double meanPrice = price == null ? 0 : price.mean(period);
        private final double meanCarbon = carbon == null ? 0 : carbon.mean(period);
        private double kwh;
        private double money;
        private double kilograms;

        void add(long from, long to, double kilowatts) {
            if (from < to) {
                kwh += kilowatts * (to - from) / 3.6e6;
                money += price == null ? 0 : kilowatts * price.integral(from, to, meanPrice) / 3.6e9;
                kilograms += carbon == null ? 0 : kilowatts * carbon.integral(from, to, meanCarbon) / 3.6e9;
            }
        }

        /** Adds the idle draw of these devices throughout the period. */
        void addIdle(StepCurve devices, double kilowattsEach) {
            devices.forEachPiece(period, (piece, count) -> add(piece.from(), piece.to(), count * kilowattsEach));
        }

        @Nullable
        Double kwh() {
            return idleKilowatts == null ? null : kwh;
        }

        @Nullable
        Double money() {
            return idleKilowatts == null || price == null ? null : money;
        }

        @Nullable
        Double kilograms() {
            return idleKilowatts == null || carbon == null ? null : kilograms;
        }
    }
}
