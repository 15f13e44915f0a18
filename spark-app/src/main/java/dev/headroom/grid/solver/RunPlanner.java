package dev.headroom.grid.solver;

import java.util.Arrays;

/**
 * Finds a cheap schedule for one job, given the cost of running in each step. It takes the cheapest steps, which is
 * exact when they need few enough preemptions; otherwise it gives up the runs and pauses that matter least. The result
 * always obeys the window and the preemption rule.
 */
final class RunPlanner {
    private static final int LENGTH_SHIFT = 32;

    /** The cost of running in each step; the caller fills the job's window, with nothing negative. */
    final double[] cost;

    private final Problem problem;
    private final double[] prefix;
    private final double[] scratch;
    private final boolean[] chosen;
    private final long[] bridges;
    private final long[] flanks;
    private final long[] islands;
    private final int[] edge;
    private int edges;
    private int from;
    private int to;
    private boolean late;
    private boolean merged;
    private double plannedCost;
    private long work;

    RunPlanner(Problem problem) {
        this.problem = problem;
        int length = problem.steps + 2;
        cost = new double[length];
        prefix = new double[length];
        scratch = new double[length];
        chosen = new boolean[length];
        bridges = new long[length];
        flanks = new long[length];
        islands = new long[length];
        edge = new int[length];
    }

    /** The job-steps visited so far, with a fixed charge for each plan. */
    long work() {
        return work;
    }

    /** What other runs of the job just planned would cost. */
    double costOf(int[] runs) {
        return costOf(runs, runs.length);
    }

    /**
     * @param extraHint the extra steps to try first, such as those that the job runs now
     * @param preferLate which way to lean among steps of equal cost
     */
    int[] plan(int job, int extraHint, boolean preferLate) {
        from = problem.release[job];
        to = problem.deadline[job];
        late = preferLate;
        prefix[from] = 0;
        for (int step = from; step < to; step++) {
            prefix[step + 1] = prefix[step] + cost[step];
        }
        work += to - from + 30;
        int duration = problem.duration[job];
        attempt(duration, extraHint);
        int[] best = Arrays.copyOf(edge, edges);
        plannedCost = costOf(best);
        boolean wantsMorePauses = merged;
        int paid = RunIntervals.steps(best) - duration;
        for (int extra = Math.min(extraHint - 1, paid); extra >= 0; extra--) {
            attempt(duration, extra);
            if (costOf(edge, edges) > plannedCost) {
                break;
            }
            best = keepAttempt();
            wantsMorePauses = false;
        }
        PreemptionCost rule = problem.preemptionCost;
        for (int extra = extraHint; wantsMorePauses; ) {
            extra = rule.extraSteps(rule.preemptionsFor(extra) + 1);
            if (extra >= problem.slack(job)) {
                break;
            }
            attempt(duration, extra);
            if (costOf(edge, edges) >= plannedCost) {
                break;
            }
            best = keepAttempt();
            wantsMorePauses = merged;
        }
        return best;
    }

    private int[] keepAttempt() {
        plannedCost = costOf(edge, edges);
        return Arrays.copyOf(edge, edges);
    }

    private double costOf(int[] runs, int length) {
        double total = 0;
        for (int i = 0; i < length; i += 2) {
            total += prefix[runs[i + 1]] - prefix[runs[i]];
        }
        return total;
    }

    /** Leaves in {@link #edge} a schedule with at most so many extra steps. */
    private void attempt(int duration, int extra) {
        PreemptionCost rule = problem.preemptionCost;
        int count = duration + extra;
        System.arraycopy(cost, from, scratch, 0, to - from);
        double threshold = QuickSelect.select(scratch, to - from, count - 1);
        chooseCheapest(count, threshold);
        work += to - from + 10;
        int allowedEdges = 2 * (rule.preemptionsFor(extra) + 1);
        merged = edges > allowedEdges;
        int have = count;
        if (merged) {
            have += mergeDownTo(allowedEdges, threshold);
            for (; have < count; have++) {
                grow(cheapestNeighbour());
            }
        }
        for (; have > duration + rule.extraSteps(edges / 2 - 1); have--) {
            shrink(dearestEnd());
        }
        if (merged) {
            slideEdges(duration, have);
        }
    }

    /** Takes all steps below the threshold, and of those on it the ones that make the fewest runs. */
    private void chooseCheapest(int count, double threshold) {
        int missing = count;
        int bridgeCount = 0;
        int flankCount = 0;
        int islandCount = 0;
        for (int step = from; step < to; ) {
            if (cost[step] != threshold) {
                chosen[step] = cost[step] < threshold;
                missing -= chosen[step] ? 1 : 0;
                step++;
                continue;
            }
            int start = step;
            for (; step < to && cost[step] == threshold; step++) {
                chosen[step] = false;
            }
            boolean joinsLeft = start > from && cost[start - 1] < threshold;
            boolean joinsRight = step < to && cost[step] < threshold;
            long stretch = (long) (step - start) << LENGTH_SHIFT | (late ? to - start : start);
            if (joinsLeft && joinsRight) {
                bridges[bridgeCount++] = stretch;
            } else if (joinsLeft || joinsRight) {
                flanks[flankCount++] = stretch;
            } else {
                islands[islandCount++] = stretch;
            }
        }
        Arrays.sort(bridges, 0, bridgeCount);
        int bridge = 0;
        for (; bridge < bridgeCount && bridges[bridge] >> LENGTH_SHIFT <= missing; bridge++) {
            missing -= take(bridges[bridge], missing);
        }
        for (int i = 0; i < flankCount && missing > 0; i++) {
            missing -= take(flanks[late ? flankCount - 1 - i : i], missing);
        }
        for (; bridge < bridgeCount && missing > 0; bridge++) {
            missing -= take(bridges[bridge], missing);
        }
        takeIslands(islandCount, missing);
        edges = 0;
        for (int step = from; step < to; step++) {
            if (chosen[step] != (edges % 2 == 1)) {
                edge[edges++] = step;
            }
        }
        if (edges % 2 == 1) {
            edge[edges++] = to;
        }
    }

    /** The longest first, until one holds all that is missing: then the earliest or latest such one. */
    private void takeIslands(int count, int wanted) {
        if (wanted == 0) {
            return;
        }
        Arrays.sort(islands, 0, count);
        int missing = wanted;
        int longest = count - 1;
        for (; islands[longest] >> LENGTH_SHIFT < missing; longest--) {
            missing -= take(islands[longest], missing);
        }
        long preferred = islands[longest];
        for (int i = longest - 1; i >= 0 && islands[i] >> LENGTH_SHIFT >= missing; i--) {
            preferred = (int) islands[i] < (int) preferred ? islands[i] : preferred;
        }
        take(preferred, missing);
    }

    private int take(long stretch, int most) {
        int length = (int) (stretch >> LENGTH_SHIFT);
        int start = late ? to - (int) stretch : (int) stretch;
        int end = start + length;
        int taken = Math.min(length, most);
        boolean atEnd = !(start > from && chosen[start - 1]) && (late || (end < to && chosen[end]));
        Arrays.fill(chosen, atEnd ? end - taken : start, atEnd ? end : start + taken, true);
        return taken;
    }

    /** Drops a run or fills a pause, whichever loses least against the threshold; returns the steps gained. */
    private int mergeDownTo(int allowedEdges, double threshold) {
        double[] loss = scratch;
        for (int block = 0; block < edges - 1; block++) {
            loss[block] = lossOf(block, threshold);
        }
        int gained = 0;
        while (edges > allowedEdges) {
            int least = 0;
            for (int block = 1; block < edges - 1; block++) {
                least = loss[block] < loss[least] ? block : least;
            }
            gained += (edge[least + 1] - edge[least]) * (least % 2 == 0 ? -1 : 1);
            System.arraycopy(loss, least + 2, loss, least, edges - least - 2);
            removeBlock(least);
            if (least > 0 && least < edges) {
                loss[least - 1] = lossOf(least - 1, threshold);
            }
            work += 2 + edges / 8;
        }
        return gained;
    }

    private double lossOf(int block, double threshold) {
        double excess = prefix[edge[block + 1]] - prefix[edge[block]] - threshold * (edge[block + 1] - edge[block]);
        return block % 2 == 0 ? -excess : excess;
    }

    /** Trades the dearest step at the end of a run for the cheapest beside one, while that gains. */
    private void slideEdges(int duration, int count) {
        int have = count;
        for (int moves = 0; moves < to - from; moves++) {
            int outer = cheapestNeighbour();
            int inner = dearestEnd();
            if (outer < 0 || outer == inner || have == 1 || cost[outside(outer)] >= cost[inside(inner)]) {
                return;
            }
            shrink(inner);
            grow(cheapestNeighbour());
            for (; have > duration + problem.preemptionCost.extraSteps(edges / 2 - 1); have--) {
                shrink(dearestEnd());
            }
        }
    }

    private int inside(int index) {
        return edge[index] - index % 2;
    }

    private int outside(int index) {
        return edge[index] - 1 + index % 2;
    }

    private int cheapestNeighbour() {
        int best = -1;
        double least = Double.POSITIVE_INFINITY;
        int last = edge[edges - 1] == to ? edges - 1 : edges;
        for (int index = edge[0] == from ? 1 : 0; index < last; index++) {
            if (cost[outside(index)] < least) {
                least = cost[outside(index)];
                best = index;
            }
        }
        work += 1 + edges / 4;
        return best;
    }

    private int dearestEnd() {
        int best = 0;
        double most = -1;
        for (int index = 0; index < edges; index++) {
            double price = cost[inside(index)];
            if (price > most || (price == most && !late)) {
                most = price;
                best = index;
            }
        }
        work += 1 + edges / 4;
        return best;
    }

    private void grow(int index) {
        move(index, index % 2 == 0 ? -1 : 1);
    }

    private void shrink(int index) {
        move(index, index % 2 == 0 ? 1 : -1);
    }

    private void move(int index, int direction) {
        edge[index] += direction;
        int facing = index + direction;
        if (facing >= 0 && facing < edges && edge[facing] == edge[index]) {
            removeBlock(Math.min(index, facing));
        }
    }

    private void removeBlock(int block) {
        System.arraycopy(edge, block + 2, edge, block, edges - block - 2);
        edges -= 2;
    }
}
