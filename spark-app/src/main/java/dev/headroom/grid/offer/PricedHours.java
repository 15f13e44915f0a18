package dev.headroom.grid.offer;

import dev.headroom.core.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * A sum of device-hours, each at the price of its pool.
 *
 * @param cost null as soon as some of the hours have no price
 */
record PricedHours(double hours, @Nullable Double cost) {
    static final PricedHours NONE = new PricedHours(0, 0.0);

    PricedHours plus(double more, @Nullable Double price) {
        return more == 0 ? this : plus(new PricedHours(more, Numbers.product(more, price)));
    }

    PricedHours plus(PricedHours other) {
        return new PricedHours(hours + other.hours, cost == null || other.cost == null ? null : cost + other.cost);
    }

    PricedHours times(double factor) {
        return new PricedHours(hours * factor, Numbers.product(cost, factor));
    }
}
