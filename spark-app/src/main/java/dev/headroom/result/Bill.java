package dev.headroom.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code chargeback.csv}, added up by account.
 *
 * @param accounts the fifty that cost most
 * @param others the remaining accounts together; null where there are none
 */
public record Bill(List<Line> accounts, @Nullable Line others, Line total) {
    /**
     * A cost is null where no row has one.
     *
     * @param account null for the jobs without one, and for a sum of accounts
     * @param gpuHoursUnpriced the held hours that {@code gpuCost} leaves out
     */
    public record Line(
            @Nullable String account,
            double gpuHoursHeld,
            double gpuHoursUnpriced,
            @Nullable Double gpuCost,
            @Nullable Double energyCost,
            @Nullable Double cost) {}
}
