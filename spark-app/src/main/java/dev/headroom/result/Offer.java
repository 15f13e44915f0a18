package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What can be promised to the grid: a commitment chosen on the earlier part of the history, and tested on the later.
 *
 * @param commitment in the simulation's unit
 * @param chosen false where the commitment was given
 * @param reliability the share of calls that it is to meet
 * @param maxLateShare the most jobs that it may make late
 * @param holds whether both limits were kept in the later part
 * @param largestHeld where they were not, the largest smaller size that kept them there, found with hindsight
 * @param product the name of the grid product, if one was chosen
 * @param from the start of the earlier part
 * @param testedFrom the start of the later part
 * @param tested the share to quote
 * @param cost in the later part, as a mean over the draws
 * @param hoursLostPerYear in the size unit
 * @param ceiling null, except in results of earlier releases: the flexibility study has other terms, so it is no bound
 * @param singleNode null where no job that spans nodes could be paused
 */
public record Offer(
        double commitment,
        boolean chosen,
        double reliability,
        double maxLateShare,
        boolean holds,
        @Nullable Double largestHeld,
        @Nullable String product,
        double callMinutes,
        double callsPerYear,
        int draws,
        Instant from,
        Instant testedFrom,
        Instant to,
        Share tested,
        Simulation.UserCost cost,
        double hoursLostPerYear,
        @Nullable Double ceiling,
        @Nullable Money money,
        @Nullable SingleNode singleNode,
        List<Rung> ladder,
        List<Slice> byMonth,
        List<Slice> byHour) {

    /** The same as {@link #holds()}. */
    public boolean held() {
        return holds;
    }

    /**
     * The share of calls that were met.
     *
     * @param calls in all the draws together
     * @param low with {@code high}, a 95% interval that allows for the draws sharing one history
     */
    public record Share(long calls, double share, double low, double high) {}

    /**
     * For a year at the tested share, in the currency of the price.
     *
     * @param lostHoursCost of the hours that jobs lose, at their pools' prices; null unless all of them have a price
     * @param net after penalties, and after the lost hours where their cost is known
     * @param breakEvenHourPrice the price of a lost hour at which nothing is left
     */
    public record Money(
            double pricePerKilowattYear,
            double revenue,
            double penalties,
            @Nullable Double lostHoursCost,
            double net,
            @Nullable Double breakEvenHourPrice) {}

    /**
     * The offer if jobs that span nodes are left alone, chosen and tested in the same way.
     *
     * @param spanningShare of the hours, in such jobs
     * @param commitment null where no size keeps both limits in the earlier part
     * @param metShare with {@code lateShare}, in the later part
     */
    public record SingleNode(
            double spanningShare,
            @Nullable Double commitment,
            @Nullable Double metShare,
            @Nullable Double lateShare,
            boolean holds) {}

    /** The shares of calls that another commitment would have met in each part, and of jobs that it made late in the later. */
    public record Rung(
            double commitment,
            @Nullable Double earlierShare,
            double laterShare,
            @Nullable Double laterLateShare) {}

    /**
     * The calls of one month, such as {@code 2026-03}, or one hour of the day, such as {@code 14:00}, in both parts.
     *
     * @param share met at the offer's commitment
     * @param commitment the largest rung that meets the reliability here, with hindsight; null if none does
     */
    public record Slice(
            String name, long calls, double share, @Nullable Double commitment) {}
}
