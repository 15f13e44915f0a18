package dev.headroom.grid.solver;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The best capacity prices for given call weights, when jobs may run in part, pause for free and have their size as
 * power. Work then flows from the calls' steps through jobs to steps with room (Dinic's algorithm), out of the dearest
 * steps first. The steps that such a flow cannot get beyond are the congested ones, and take the call's price.
 */
final class FlowRelaxation {
    private static final double EMPTY = 1e-9;
    private static final int UNSEEN = -1;

    private final Problem problem;

    /** How much of its size each job runs in each step of its window. */
    private final double[][] share;

    private final double[] load;
    private final boolean[] source;

    /** Nodes are the steps, then the jobs. */
    private final int[] level;

    private final int[] nextArc;
    private final int[] queue;

    private FlowRelaxation(Problem problem) {
        this.problem = problem;
        share = problem.baselineByJob(job -> problem.size[job]);
        load = problem.baseline(problem.size);
        source = new boolean[problem.steps];
        level = new int[problem.steps + problem.jobs];
        nextArc = new int[level.length];
        queue = new int[level.length];
    }

    /** Optimal if every call has one step; otherwise optimal for weights spread evenly over each call. */
    static Prices prices(Problem problem) {
        Prices prices = new Prices(problem);
        double[] weight = prices.power();
        int[] dearestFirst = IntStream.range(0, problem.steps)
                .filter(step -> problem.called[step])
                .boxed()
                .sorted(Comparator.comparingDouble(step -> -weight[step]))
                .mapToInt(step -> step)
                .toArray();
        FlowRelaxation flow = new FlowRelaxation(problem);
        for (int i = 0; i < dearestFirst.length; i++) {
            double price = weight[dearestFirst[i]];
            flow.source[dearestFirst[i]] = true;
            if (i + 1 == dearestFirst.length || weight[dearestFirst[i + 1]] < price) {
                flow.drainSources();
                for (int step = 0; step < problem.steps; step++) {
                    if (flow.level[step] != UNSEEN) {
                        prices.capacity[step] = Math.max(prices.capacity[step], price - weight[step]);
                    }
                }
            }
        }
        return prices;
    }

    private void drainSources() {
        while (layOutLevels()) {
            Arrays.fill(nextArc, 0);
            for (int step = 0; step < problem.steps; step++) {
                boolean flowing = source[step];
                while (flowing) {
                    flowing = augmentFrom(step);
                }
            }
        }
    }

    /** Breadth first from the sources; returns whether a step with room was reached. */
    private boolean layOutLevels() {
        Arrays.fill(level, UNSEEN);
        int length = 0;
        for (int step = 0; step < problem.steps; step++) {
            if (source[step]) {
                level[step] = 0;
                queue[length++] = step;
            }
        }
        boolean reached = false;
        for (int head = 0; head < length; head++) {
            int node = queue[head];
            reached |= spare(node) > EMPTY;
            for (int arc = 0, arcs = arcs(node); arc < arcs; arc++) {
                int next = target(node, arc);
                if (level[next] == UNSEEN && residual(node, next) > EMPTY) {
                    level[next] = level[node] + 1;
                    queue[length++] = next;
                }
            }
        }
        return reached;
    }

    /** Moves work along one rising path. Paths can be as long as the horizon, so this does not recurse. */
    private boolean augmentFrom(int start) {
        int[] path = queue;
        int depth = 0;
        path[0] = start;
        while (spare(path[depth]) <= EMPTY) {
            int node = path[depth];
            if (nextArc[node] == arcs(node)) {
                if (depth == 0) {
                    return false;
                }
                nextArc[path[--depth]]++;
                continue;
            }
            int next = target(node, nextArc[node]);
            if (level[next] == level[node] + 1 && residual(node, next) > EMPTY) {
                path[++depth] = next;
            } else {
                nextArc[node]++;
            }
        }
        double amount = spare(path[depth]);
        for (int i = 0; i < depth; i++) {
            amount = Math.min(amount, residual(path[i], path[i + 1]));
        }
        for (int i = 1; i < depth; i += 2) {
            int job = path[i] - problem.steps;
            share[job][path[i - 1] - problem.release[job]] -= amount;
            share[job][path[i + 1] - problem.release[job]] += amount;
        }
        load[start] -= amount;
        load[path[depth]] += amount;
        return true;
    }

    private double spare(int node) {
        return node < problem.steps && !source[node] ? problem.room[node] - load[node] : 0;
    }

    private int arcs(int node) {
        return node < problem.steps ? problem.jobsAt[node].length : share[node - problem.steps].length;
    }

    private int target(int node, int arc) {
        return node < problem.steps
                ? problem.steps + problem.jobsAt[node][arc]
                : problem.release[node - problem.steps] + arc;
    }

    private double residual(int from, int to) {
        if (from < problem.steps) {
            int job = to - problem.steps;
            return share[job][from - problem.release[job]];
        }
        int job = from - problem.steps;
        return problem.allowed(job, to) ? problem.size[job] - share[job][to - problem.release[job]] : 0;
    }
}
