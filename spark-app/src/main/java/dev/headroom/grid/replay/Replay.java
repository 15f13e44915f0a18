package dev.headroom.grid.replay;

import dev.headroom.grid.replay.policy.ClusterView;
import dev.headroom.grid.replay.policy.Congestion;
import dev.headroom.grid.replay.policy.JobQueue;
import dev.headroom.grid.replay.policy.Request;
import dev.headroom.grid.replay.policy.Responder;
import dev.headroom.grid.replay.policy.RunningJob;
import dev.headroom.grid.replay.policy.Throttle;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A cluster from event to event. Each pool has its own queue, and all answer a call together. Jobs are handed in one by
 * one, in the order of submission. At one instant, ends come first, then a call's start or end, then starts, then pauses
 * and caps.
 */
public final class Replay<J extends ReplayJob> {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long SECOND = 1000;

    private final List<Starter> pools = new ArrayList<>();
    private final List<Starter> changedPools = new ArrayList<>();
    private final Responder responder;
    private final Promise promise;
    private final ReplayListener<J> listener;
    private final Iterator<Span> laterCalls;

    private final List<Execution> running = new ArrayList<>();
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Cluster cluster = new Cluster();

    private long now = Long.MIN_VALUE;
    private long nextArrival = NEVER;
    private long nextCapacityChange = Long.MIN_VALUE;
    private long nextAdjustment = NEVER;
    private long eventsMade;
    private int queued;
    private double held;
    private double load;

    /** The call that is on, or else the next. */
    private @Nullable Span call;

    private boolean called;
    private double loadBeforeCall;
    private double highestLoadInCall;

    /** A replay without calls. */
    public Replay(List<ReplayPool<J>> pools, ReplayListener<J> listener) {
        this(pools, List.of(), Responder.DEAF, Promise.NONE, listener);
    }

    /** The calls are in order, and do not touch. */
    public Replay(
            List<ReplayPool<J>> pools,
            List<Span> calls,
            Responder responder,
            Promise promise,
            ReplayListener<J> listener) {
        pools.forEach(pool -> this.pools.add(new Starter(pool)));
        this.responder = responder;
        this.promise = promise;
        this.listener = listener;
        laterCalls = calls.iterator();
        call = laterCalls.hasNext() ? laterCalls.next() : null;
    }

    /** Runs up to the job's submission, and queues it. */
    public void submit(J job) {
        runBefore(job.submitMillis());
        Starter starter = pools.get(job.pool());
        starter.pool.queue.add(job);
        starter.markChanged();
        queued++;
        nextArrival = Math.max(now, job.submitMillis());
    }

    /** Runs until no job waits. Later jobs may follow only if they could not have passed these. */
    public void emptyQueue() {
        while (queued > 0) {
            step(nextInstant());
        }
    }

    /** Runs until the last job and the last call are over. */
    public void finish() {
        runBefore(NEVER);
    }

    /** Every job that is submitted before this time must have been handed in. */
    private void runBefore(long millis) {
        for (long instant = nextInstant(); instant < millis; instant = nextInstant()) {
            step(instant);
        }
    }

    private long nextInstant() {
        // All that lies before an arrival has been run, or passed while nobody waited.
        if (nextArrival != NEVER) {
            return nextArrival;
        }
        long next = Math.min(nextAdjustment, nextEvent());
        if (call != null) {
            next = Math.min(next, called ? call.to() : call.from());
        }
        return queued > 0 && nextCapacityChange > now ? Math.min(next, nextCapacityChange) : next;
    }

    /** An event that was overtaken must wake nobody: its time would give a run time away. */
    private long nextEvent() {
        while (!events.isEmpty() && events.element().order != events.element().job.event) {
            events.remove();
        }
        return events.isEmpty() ? NEVER : events.element().millis;
    }

    private void step(long instant) {
        if (instant > now && now > Long.MIN_VALUE) {
            listener.stood(now, instant, held, load);
        }
        now = instant;
        nextArrival = NEVER;
        if (now >= nextCapacityChange) {
            nextCapacityChange = NEVER;
            for (Starter starter : pools) {
                starter.pool.capacity = starter.pool.size.at(now);
                nextCapacityChange = Math.min(nextCapacityChange, starter.pool.size.nextChange(now));
                starter.markChanged();
            }
        }
        double loadBefore = load;
        while (nextEvent() <= now) {
            events.remove().job.reachEvent();
        }
        if (called && queued > 0) {
            // A call may have held starts in any pool.
            pools.forEach(Starter::markChanged);
        }
        if (call != null && called && now >= call.to()) {
            endCall(call);
        } else if (call != null && !called && now >= call.from()) {
            called = true;
            loadBeforeCall = loadBefore;
            highestLoadInCall = 0;
            responder.begin(cluster, loadBefore);
        }
        for (Starter starter : changedPools) {
            starter.pool.changed = false;
            starter.pool.queue.dispatch(starter);
        }
        changedPools.clear();
        if (called) {
            nextAdjustment = responder.adjust(cluster);
            highestLoadInCall = Math.max(highestLoadInCall, load);
        }
    }

    private void endCall(Span over) {
        running.forEach(job -> job.apply(Throttle.NONE));
        listener.answered(over, loadBeforeCall, highestLoadInCall);
        called = false;
        nextAdjustment = NEVER;
        call = laterCalls.hasNext() ? laterCalls.next() : null;
    }

    private final class Starter implements JobQueue.Launcher<J> {
        final ReplayPool<J> pool;

        Starter(ReplayPool<J> pool) {
            this.pool = pool;
        }

        void markChanged() {
            if (!pool.changed && pool.queue.size() > 0) {
                pool.changed = true;
                changedPools.add(this);
            }
        }

        @Override
        public long nowMillis() {
            return now;
        }

        @Override
        public double free() {
            return pool.free();
        }

        @Override
        public boolean start(J job) {
            if (called && !responder.admits(cluster, job)) {
                return false;
            }
            Execution execution = new Execution(job);
            running.add(execution);
            queued--;
            pool.take(job, now);
            held += job.size();
            load += job.load(Throttle.NONE);
            pool.queue.expect(execution.plannedEnd(), job.size());
            execution.scheduleEvent();
            listener.started(job, now);
            if (called) {
                responder.started(execution);
            }
            return true;
        }

        @Override
        public boolean setAside(J job) {
            boolean oversize = job.size() > pool.capacity && ReplayPool.tooSmallFor(pool.size, job.size(), now);
            if (oversize) {
                queued--;
                listener.setAside(job);
            }
            return oversize;
        }
    }

    private final class Cluster implements ClusterView {
        @Override
        public long nowMillis() {
            return now;
        }

        @Override
        public double load() {
            return load;
        }

        @Override
        public List<Congestion> congestion() {
            return pools.stream().map(starter -> starter.pool.congestion()).toList();
        }

        @Override
        public List<? extends RunningJob> running() {
            return Collections.unmodifiableList(running);
        }
    }

    /** A job ends, or its allowance does. */
    private record Event(long millis, long order, Replay<?>.Execution job) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return millis != other.millis ? Long.compare(millis, other.millis) : Long.compare(order, other.order);
        }
    }

    private final class Execution implements RunningJob {
        private final J job;
        private final long start = now;
        /** Among the running jobs; negative once it has ended. */
        private int place = running.size();

        private Throttle throttle = Throttle.NONE;
        /** When the throttle was last changed. */
        private long since = now;
        /** Up to {@code since}. */
        private long lost;
        /** The order of the one event that still counts. */
        private long event;

        Execution(J job) {
            this.job = job;
        }

        @Override
        public Request request() {
            return job;
        }

        @Override
        public Throttle throttle() {
            return throttle;
        }

        @Override
        public long workDoneMillis() {
            return now - start - lostByNow();
        }

        @Override
        public long allowanceMillis() {
            return promise.earnedMillis(workDoneMillis()) - lostByNow();
        }

        @Override
        public long affordableMillis(Throttle wanted) {
            if (place < 0 || (wanted.holdsBack() && !job.pausable())) {
                return 0;
            }
            return isUnder(wanted) ? throttleEnd() - now : longest(wanted, allowanceMillis());
        }

        @Override
        public void apply(Throttle wanted) {
            if (isUnder(wanted) || affordableMillis(wanted) <= 0) {
                return;
            }
            settle();
            load += job.load(wanted) - job.load(throttle);
            throttle = wanted;
            scheduleEvent();
        }

        private boolean isUnder(Throttle other) {
            return other.capWatts() == throttle.capWatts();
        }

        /** A pause costs a restart, unless it is taken back at once. */
        private long lostByNow() {
            long length = now - since;
            if (throttle.pauses()) {
                return lost + (length > 0 ? length + promise.pauseCostMillis() : 0);
            }
            return lost + Math.round(length * (1 - throttle.speed()));
        }

        /** In whole seconds. */
        private long longest(Throttle wanted, long allowance) {
            if (wanted.speed() >= 1) {
                return Promise.FOREVER;
            }
            long spendable = Math.max(0, allowance - (wanted.pauses() ? promise.pauseCostMillis() : 0));
            return Math.min(Promise.FOREVER, (long) (spendable / (1 - wanted.speed()))) / SECOND * SECOND;
        }

        private long throttleEnd() {
            return since + longest(throttle, promise.earnedMillis(since - start - lost) - lost);
        }

        private long workEnd() {
            long left = job.workMillis() - (since - start - lost);
            return throttle.pauses() ? NEVER : since + (long) Math.ceil(left / throttle.speed());
        }

        /** As under Slurm, the limit does not run while a job is held back. */
        long plannedEnd() {
            return start + job.limitMillis() + lost;
        }

        void scheduleEvent() {
            event = ++eventsMade;
            events.add(new Event(Math.min(workEnd(), throttleEnd()), event, this));
        }

        /** Books the loss under the present throttle. */
        private void settle() {
            if (throttle.holdsBack() && now > since) {
                listener.heldBack(job, throttle, new Span(since, now));
                JobQueue<J> queue = pools.get(job.pool()).pool.queue;
                queue.expect(plannedEnd(), -job.size());
                lost = lostByNow();
                queue.expect(plannedEnd(), job.size());
            }
            since = now;
        }

        void reachEvent() {
            if (workEnd() > now) {
                apply(Throttle.NONE);
                return;
            }
            settle();
            Starter starter = pools.get(job.pool());
            starter.pool.queue.expect(plannedEnd(), -job.size());
            starter.pool.release(job);
            starter.markChanged();
            Execution last = running.remove(running.size() - 1);
            if (last.place != place) {
                running.set(place, last);
                last.place = place;
            }
            // Rounding errors are not carried from one busy period to the next.
            held = running.isEmpty() ? 0 : held - job.size();
            load = running.isEmpty() ? 0 : load - job.load(throttle);
            place = -1;
            throttle = Throttle.NONE;
            listener.ended(job, start, now);
        }
    }
}
