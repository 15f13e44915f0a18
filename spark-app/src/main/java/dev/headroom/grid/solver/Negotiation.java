package dev.headroom.grid.solver;

import java.util.function.BooleanSupplier;

/**
 * Lets jobs overbook steps and bid each other out of them. Each pass replans every job and then moves the prices with
 * the excess. Prices start soft, so that long chains of moves happen at once, and stiffen whenever the excess is above
 * a falling target. The schedule that comes out is nearly feasible.
 */
final class Negotiation {
    private static final double SOFTEST = 0.05;
    private static final double STIFFENING = 1e5;
    private static final double PRICE_STEP = 0.7;
    private static final double FIRST_DISCOVERY = 0.1;
    private static final double DISCOVERY_SOFTENING = 0.03;
    private static final double WEIGHT_RATE = 0.3;

    /** The excess aimed at in the first and the last pass, as shares of what the calls are hoped to shed. */
    private static final double FIRST_EXCESS = 0.05;

    private static final double LAST_EXCESS = 3e-4;

    /** Later prices say more about the last conflicts than about what capacity is worth. */
    private static final double AVERAGED_SHARE = 0.7;

    private final ScheduleEditor editor;
    private final Problem problem;
    private final Prices prices;
    private final Prices mean;
    private final double unit;
    private int averagedPasses;

    Negotiation(ScheduleEditor editor, Prices start) {
        this.editor = editor;
        problem = editor.problem;
        prices = start.copy();
        mean = start.copy();
        unit = problem.typicalPrice() / problem.typicalSize;
    }

    /** The prices averaged over the passes, which settle where a single pass's keep swinging. */
    Prices meanPrices() {
        return mean;
    }

    /**
     * @param hopedShed the power that all steps of all calls together are hoped to shed
     * @param finished asked after each pass
     */
    void run(double hopedShed, long budget, BooleanSupplier finished) {
        long start = editor.work();
        double stiffness = SOFTEST;
        for (double progress = 0; progress < 1; ) {
            pass(stiffness, start + 2 * budget, progress < AVERAGED_SHARE);
            if (finished.getAsBoolean()) {
                return;
            }
            double elapsed = (double) (editor.work() - start) / budget - progress;
            progress += elapsed;
            double share = FIRST_EXCESS * StrictMath.pow(LAST_EXCESS / FIRST_EXCESS, progress);
            boolean behind = editor.schedule.excess() * problem.powerPerSize > share * hopedShed;
            stiffness = Math.max(SOFTEST, stiffness * StrictMath.pow(STIFFENING, behind ? elapsed : -elapsed / 2));
        }
    }

    /** Cares nothing for feasibility: ever softer prices approach those that prove the lowest bound. */
    void discoverPrices(long budget) {
        long start = editor.work();
        while (editor.work() - start < budget) {
            double progress = (double) (editor.work() - start) / budget;
            pass(FIRST_DISCOVERY * StrictMath.pow(DISCOVERY_SOFTENING, progress), start + budget, true);
        }
    }

    private void pass(double stiffness, long end, boolean averaged) {
        double weightRate = Math.min(WEIGHT_RATE, 6 * stiffness) * unit / (problem.powerPerSize * problem.powerPerSize);
        for (int job = 0; job < problem.jobs && editor.work() < end; job++) {
            editor.schedule.lift(job);
            editor.placeAtRisingPrices(job, prices, stiffness * unit, weightRate);
        }
        prices.adjust(
                editor.schedule.load, editor.schedule.power, PRICE_STEP * stiffness * unit, PRICE_STEP * weightRate);
        if (averaged) {
            mean.moveTowards(prices, 3.0 / (averagedPasses++ + 3));
        }
        editor.countWork(problem.steps + 10);
    }
}
