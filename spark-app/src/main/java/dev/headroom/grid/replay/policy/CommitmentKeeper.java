package dev.headroom.grid.replay.policy;

import static dev.headroom.grid.replay.policy.ClusterView.TOLERANCE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the load a commitment below what it was before the call: by caps first, then by pauses, and by holding starts.
 * It asks the least congested pools first. docs/simulation.md gives the reasons for its choices.
 */
public final class CommitmentKeeper implements Responder {
    /** A start that is held no longer than this makes no job late by itself. */
    private static final long HARMLESS_HOLD_MILLIS = 15 * 60_000;
    /** A shorter turn is not worth a restart. */
    private static final long SHORTEST_TURN_MILLIS = 10_000;

    private static final double LEAST_COVERED_SHARE = 0.25;

    private final double commitment;
    private final long longestCallMillis;
    private final boolean mayPause;

    /** The jobs with an allowance, in the order in which they answer a call, and in which they fill later gaps. */
    private List<RunningJob> firstCalled = List.of();

    private List<RunningJob> reserves = List.of();

    /** That of each pool when the call was planned for, and the least among the pools of those jobs. */
    private List<Congestion> congestion = List.of();

    private Congestion leastCongestion = Congestion.WAITING_NOW;
    private final List<RunningJob> paused = new ArrayList<>();
    private final List<RunningJob> capped = new ArrayList<>();
    private int mostCaps;

    private double ceiling;
    private long plannedAt;
    private long remaining;

    private boolean takingTurns;
    private boolean missed;
    /** The load above the ceiling; negative where there is room. */
    private double excess;

    public CommitmentKeeper(double commitment, long longestCallMillis, boolean mayPause) {
        this.commitment = commitment;
        this.longestCallMillis = longestCallMillis;
        this.mayPause = mayPause;
    }

    @Override
    public void begin(ClusterView cluster, double loadBefore) {
        ceiling = loadBefore - commitment;
        missed = ceiling < -TOLERANCE;
        paused.clear();
        capped.clear();
        plan(cluster);
    }

    /**
     * A loss reaches the queue when its job ends. While nobody waits, it is best given to jobs that have not yet lost
     * anything, which end soonest; while jobs wait, to a few large and old ones, which end last.
     */
    private void plan(ClusterView cluster) {
        plannedAt = cluster.nowMillis();
        congestion = cluster.congestion();
        leastCongestion = Congestion.WAITING_NOW;
        takingTurns = false;
        List<RunningJob> able = new ArrayList<>();
        mostCaps = 0;
        for (RunningJob job : cluster.running()) {
            if (!missed && job.request().pausable() && job.allowanceMillis() > 0) {
                able.add(job);
                Congestion own = congestionOf(job.request());
                leastCongestion = own.compareTo(leastCongestion) < 0 ? own : leastCongestion;
                mostCaps = Math.max(mostCaps, job.request().caps().size());
            }
        }
        firstCalled = sorted(able, job -> -job.allowanceMillis() * weight(job));
        reserves = sorted(able, RunningJob::allowanceMillis);
    }

    private Congestion congestionOf(Request job) {
        return congestion.get(job.pool());
    }

    private double weight(RunningJob job) {
        boolean calm = congestionOf(job.request()) != Congestion.WAITING_NOW;
        double size = job.request().size();
        return calm ? Math.pow(size, 0.125) / job.workDoneMillis() : size * size * size;
    }

    /** A call that outlasts its longest length is planned for once more. */
    private void look(ClusterView cluster) {
        if (cluster.nowMillis() >= plannedAt + longestCallMillis) {
            plan(cluster);
        }
        remaining = plannedAt + longestCallMillis - cluster.nowMillis();
        excess = cluster.load() - ceiling;
    }

    @Override
    public boolean admits(ClusterView cluster, Request job) {
        if (missed) {
            return true;
        }
        look(cluster);
        double needed = excess + job.load(Throttle.NONE);
        // A start is held where nobody else waits, unless the jobs of a less congested pool can make room for it.
        boolean calm =
                congestionOf(job) != Congestion.WAITING_NOW && congestionOf(job).compareTo(leastCongestion) <= 0;
        if (needed > TOLERANCE && (takingTurns || (calm && remaining <= HARMLESS_HOLD_MILLIS))) {
            return false;
        }
        for (int i = 0; needed > TOLERANCE && i < firstCalled.size(); i++) {
            RunningJob other = firstCalled.get(i);
            if (lasts(other, Throttle.PAUSE)) {
                needed -= other.load();
            } else if (!other.throttle().pauses()) {
                needed -= Math.max(0, other.load() - other.request().load(deepestCap(other)));
            }
        }
        return needed <= TOLERANCE;
    }

    @Override
    public long adjust(ClusterView cluster) {
        if (missed) {
            return Long.MAX_VALUE;
        }
        look(cluster);
        paused.removeIf(job -> !job.throttle().pauses());
        if (excess > TOLERANCE) {
            List<RunningJob> order = cluster.nowMillis() == plannedAt ? firstCalled : reserves;
            for (Congestion level : Congestion.values()) {
                if (excess > TOLERANCE) {
                    List<RunningJob> some = order.stream()
                            .filter(job -> congestionOf(job.request()) == level)
                            .toList();
                    cap(some);
                    pause(some);
                }
            }
            takeTurns();
        }
        if (excess > TOLERANCE) {
            // The call is lost, so nobody loses more for it.
            missed = true;
            cluster.running().forEach(job -> job.apply(Throttle.NONE));
            return Long.MAX_VALUE;
        }
        giveBack();
        return plannedAt + longestCallMillis;
    }

    /** Mild caps save the most for the time that they cost, so all jobs go down one step before any goes down two. */
    private void cap(List<RunningJob> order) {
        for (int step = 0; step < mostCaps; step++) {
            for (int i = 0; excess > TOLERANCE && i < order.size(); i++) {
                RunningJob job = order.get(i);
                List<Throttle> caps = job.request().caps();
                if (step < caps.size()
                        && job.request().load(caps.get(step)) < job.load()
                        && lasts(job, caps.get(step))) {
                    set(job, caps.get(step));
                }
            }
        }
    }

    /** Jobs that fit into what is missing, and then the smallest that covers the rest. */
    private void pause(List<RunningJob> order) {
        RunningJob smallest = null;
        for (int i = 0; excess > TOLERANCE && i < order.size(); i++) {
            RunningJob job = order.get(i);
            double load = job.load();
            boolean fits = load <= excess + TOLERANCE;
            if (load > 0 && (fits || smaller(load, smallest)) && lasts(job, Throttle.PAUSE)) {
                if (fits) {
                    set(job, Throttle.PAUSE);
                } else {
                    smallest = job;
                }
            }
        }
        if (excess > TOLERANCE && smallest != null) {
            set(smallest, Throttle.PAUSE);
        }
    }

    private static boolean smaller(double load, @Nullable RunningJob other) {
        return other == null || load < other.load();
    }

    /** Jobs that cannot last the call pause for as long as they can, and others relieve them. */
    private void takeTurns() {
        if (excess <= TOLERANCE || !mayPause) {
            return;
        }
        takingTurns = true;
        if (hopeless()) {
            return;
        }
        for (RunningJob job : sorted(firstCalled, one -> -one.affordableMillis(Throttle.PAUSE))) {
            if (excess > TOLERANCE && job.load() > 0 && job.affordableMillis(Throttle.PAUSE) >= SHORTEST_TURN_MILLIS) {
                set(job, Throttle.PAUSE);
            }
        }
    }

    /** Turns that cannot cover even an early release would cost users time for nothing. */
    private boolean hopeless() {
        double uncovered = excess * remaining;
        for (RunningJob job : firstCalled) {
            uncovered -= job.load() * job.affordableMillis(Throttle.PAUSE);
        }
        return uncovered > (1 - LEAST_COVERED_SHARE) * commitment * longestCallMillis;
    }

    /** Spends no allowance on overshoot, nor on what jobs that ended have made needless. */
    private void giveBack() {
        for (int i = paused.size() - 1; excess < -TOLERANCE && i >= 0; i--) {
            lighten(paused.get(i), deepestCap(paused.get(i)));
        }
        if (excess < -TOLERANCE
                && paused.stream().noneMatch(job -> job.throttle().pauses())) {
            capped.removeIf(job -> !job.throttle().holdsBack() || lighten(job, Throttle.NONE));
        }
    }

    private boolean lighten(RunningJob job, Throttle lighter) {
        boolean fits = excess + job.request().load(lighter) - job.load() <= TOLERANCE;
        if (fits) {
            excess += change(job, lighter);
        }
        return fits;
    }

    private Throttle deepestCap(RunningJob job) {
        List<Throttle> caps = job.request().caps();
        for (int step = caps.size() - 1; step >= 0; step--) {
            if (lasts(job, caps.get(step))) {
                return caps.get(step);
            }
        }
        return Throttle.NONE;
    }

    private boolean lasts(RunningJob job, Throttle throttle) {
        return (mayPause || !throttle.pauses()) && job.affordableMillis(throttle) >= remaining;
    }

    private void set(RunningJob job, Throttle throttle) {
        if (throttle.pauses()) {
            paused.add(job);
        } else if (!job.throttle().holdsBack()) {
            capped.add(job);
        }
        excess += change(job, throttle);
    }

    private static double change(RunningJob job, Throttle throttle) {
        double before = job.load();
        job.apply(throttle);
        return job.load() - before;
    }

    private record Ranked(RunningJob job, double rank) {}

    private static List<RunningJob> sorted(List<RunningJob> jobs, ToDoubleFunction<RunningJob> rank) {
        return jobs.stream()
                .map(job -> new Ranked(job, rank.applyAsDouble(job)))
                .sorted(Comparator.comparingDouble(Ranked::rank))
                .map(Ranked::job)
                .toList();
    }
}
