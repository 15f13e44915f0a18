package dev.headroom.grid.offer;

import dev.headroom.analysis.advice.IdleStretches;
import dev.headroom.grid.replay.ReplayJob;
import dev.headroom.grid.replay.policy.Throttle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run as one replay has it.
 *
 * @param power in the replay's unit of load
 * @param curve null where it is not to be capped
 */
record SimulatedJob(
        QueuedRun.Placed placed,
        double size,
        boolean pausable,
        long workMillis,
        long limitMillis,
        QueuedRun.Power power,
        CapCurves.@Nullable Curve curve)
        implements ReplayJob {

    QueuedRun run() {
        return placed.run();
    }

    @Override
    public long submitMillis() {
        return run().submitMillis();
    }

    @Override
    public int pool() {
        return run().pool();
    }

    @Override
    public double load(Throttle throttle) {
        if (throttle.powerShare() == 1 || throttle.pauses()) {
            return throttle.pauses() ? 0 : power.aboveIdle();
        }
        return Math.max(
                power.leastAboveIdle(), throttle.powerShare() * (power.aboveIdle() + power.idle()) - power.idle());
    }

    @Override
    public List<Throttle> caps() {
        return curve == null
                ? List.of()
                : curve.steps().subList(1, curve.steps().size());
    }

    @Override
    public Throttle capAt(double watts) {
        return curve == null ? Throttle.NONE : curve.at(watts);
    }

    /** Returns the job as one that no call pauses or caps. */
    SimulatedJob leftAlone() {
        return new SimulatedJob(placed, size, false, workMillis, limitMillis, power, curve);
    }

    /** The same work on fewer devices, which take their idle draw with them. */
    SimulatedJob resized(double smaller) {
        return changed(
                smaller, workMillis, limitMillis, smaller == 0 ? 0 : power.aboveIdle(), power.idle() * smaller / size);
    }

    /**
     * Cuts short the idle stretch at its end. The work before it keeps its energy. A job that the timeout would end
     * before its work is done must run again, so it frees nothing.
     */
    SimulatedJob endedWhenIdleFor(long millis) {
        IdleStretches stretches = run().slack().idle();
        long idle = stretches == null ? 0 : Math.min(workMillis, Math.round(1000 * stretches.lastSeconds()));
        if (idle <= millis || run().slack().workKilledBy(millis) != null) {
            return this;
        }
        long shorter = workMillis - idle + millis;
        double denser = idle == workMillis ? 1 : (double) workMillis / shorter;
        return changed(size, shorter, limitMillis, power.aboveIdle() * denser, power.idle());
    }

    /** For its whole run, with a limit that grows in step. */
    SimulatedJob cappedAt(double watts) {
        Throttle cap = capAt(watts);
        return changed(
                size,
                Math.round(workMillis / cap.speed()),
                Math.round(limitMillis / cap.speed()),
                load(cap),
                power.idle());
    }

    private SimulatedJob changed(double newSize, long work, long limit, double aboveIdle, double idle) {
        double least = newSize == 0 ? 0 : Math.min(aboveIdle, power.leastAboveIdle() * newSize / size);
        QueuedRun.Power newPower = new QueuedRun.Power(aboveIdle, idle, least, power.curve(), power.origin());
        return new SimulatedJob(placed, newSize, pausable, work, limit, newPower, curve);
    }
}
