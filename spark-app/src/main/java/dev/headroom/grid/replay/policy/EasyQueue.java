package dev.headroom.grid.replay.policy;

import static dev.headroom.grid.replay.policy.ClusterView.TOLERANCE;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * EASY backfill: the head gets a reservation from the running jobs' limits, and a later job starts now if it ends by
 * then or takes only devices that the head will not need. Jobs are indexed by size and limit, so that a long queue is
 * not read through at every event.
 */
public final class EasyQueue<J extends Request> implements JobQueue<J> {
    /** A job that was backfilled stays here until it reaches the head. */
    private final Queue<LimitIndex.Entry<J>> inOrder = new ArrayDeque<>();

    private final TreeMap<Double, LimitIndex<J>> bySize = new TreeMap<>();
    private final TreeMap<Long, Double> releases = new TreeMap<>();
    private long added;
    private int waiting;

    @Override
    public void add(J job) {
        LimitIndex.Entry<J> entry = new LimitIndex.Entry<>(job, added++);
        inOrder.add(entry);
        bySize.computeIfAbsent(job.size(), size -> new LimitIndex<>()).add(entry);
        waiting++;
    }

    @Override
    public int size() {
        return waiting;
    }

    @Override
    public void expect(long millis, double devices) {
        releases.merge(millis, devices, (was, more) -> Math.abs(was + more) < TOLERANCE ? null : was + more);
    }

    @Override
    public void dispatch(Launcher<J> launcher) {
        while (!inOrder.isEmpty()) {
            LimitIndex.Entry<J> head = inOrder.element();
            if (head.waiting()) {
                if (!FifoQueue.leaves(head.job, launcher)) {
                    backfill(head, launcher);
                    return;
                }
                remove(head);
            }
            inOrder.remove();
        }
    }

    private void backfill(LimitIndex.Entry<J> head, Launcher<J> launcher) {
        if (waiting == 1 || bySize.firstKey() > launcher.free() + TOLERANCE) {
            return;
        }
        long reserved = launcher.nowMillis();
        double spare = launcher.free() - head.job.size();
        for (Map.Entry<Long, Double> release : releases.entrySet()) {
            if (spare >= -TOLERANCE && release.getKey() > reserved) {
                break;
            }
            reserved = Math.max(reserved, release.getKey());
            spare += release.getValue();
        }
        // A head that waits for capacity to come back has no reservation to protect.
        long window = spare < -TOLERANCE ? Long.MAX_VALUE - 1 : reserved - launcher.nowMillis();
        while (true) {
            LimitIndex.Entry<J> next = first(launcher.free(), spare, window, head);
            if (next == null || !launcher.start(next.job)) {
                return;
            }
            spare -= next.job.limitMillis() > window ? next.job.size() : 0;
            remove(next);
        }
    }

    private LimitIndex.@Nullable Entry<J> first(double free, double spare, long window, LimitIndex.Entry<J> head) {
        LimitIndex.Entry<J> first = null;
        for (Map.Entry<Double, LimitIndex<J>> jobs : bySize.entrySet()) {
            if (jobs.getKey() > free + TOLERANCE) {
                break;
            }
            LimitIndex.Entry<J> found =
                    jobs.getValue().firstWithin(jobs.getKey() <= spare + TOLERANCE ? Long.MAX_VALUE - 1 : window);
            if (found != null && found.order != head.order && (first == null || found.order < first.order)) {
                first = found;
            }
        }
        return first;
    }

    private void remove(LimitIndex.Entry<J> entry) {
        LimitIndex<J> index = requireNonNull(bySize.get(entry.job.size()));
        index.remove(entry);
        if (index.isEmpty()) {
            bySize.remove(entry.job.size());
        }
        waiting--;
    }
}
