package dev.headroom.grid.replay;

import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.replay.policy.ClusterView;
import dev.headroom.grid.replay.policy.Congestion;
import dev.headroom.grid.replay.policy.JobQueue;
import dev.headroom.model.Span;
import java.time.Duration;

/** One pool in a replay: its size over time, its queue and the devices that its jobs hold. Each replay needs its own. */
public final class ReplayPool<J extends ReplayJob> {
    /** A job waits out a few days of reduced capacity, but must not block the queue until next year's machines. */
    private static final long PATIENCE_MILLIS = Duration.ofDays(7).toMillis();

    /** Waiting is usual in a pool once more than this share of its jobs have had to wait. */
    private static final double USUAL_SHARE = 0.05;

    final StepCurve size;
    final JobQueue<J> queue;
    double capacity;

    /** Whether something has happened that may let a queued job start. */
    boolean changed;

    private double held;
    private int running;
    private long started;
    private long waited;

    public ReplayPool(StepCurve size, JobQueue<J> queue) {
        this.size = size;
        this.queue = queue;
    }

    /** Tells whether a job that waits at this time is too large for a pool, now and in the days to come. */
    public static boolean tooSmallFor(StepCurve size, double devices, long millis) {
        return size.max(new Span(millis, millis + PATIENCE_MILLIS + 1)) < devices - ClusterView.TOLERANCE;
    }

    double free() {
        return capacity - held;
    }

    void take(J job, long now) {
        held += job.size();
        running++;
        started++;
        waited += now > job.submitMillis() ? 1 : 0;
    }

    void release(J job) {
        // Rounding errors are not carried from one busy period to the next.
        held = --running == 0 ? 0 : held - job.size();
    }

    Congestion congestion() {
        if (queue.size() > 0) {
            return Congestion.WAITING_NOW;
        }
        return waited > USUAL_SHARE * started ? Congestion.OFTEN_WAITED : Congestion.SELDOM_WAITED;
    }
}
