package dev.headroom.grid.replay.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the queue in order, and starts every job that fits. Jobs are kept by size, so that a long queue is not
 * read through at every event.
 */
public final class FirstFitQueue<J extends Request> implements JobQueue<J> {
    private record Waiting<J>(J job, long order) {}

    private final TreeMap<Double, Queue<Waiting<J>>> bySize = new TreeMap<>();
    private long added;
    private int waiting;

    @Override
    public void add(J job) {
        bySize.computeIfAbsent(job.size(), size -> new ArrayDeque<>()).add(new Waiting<>(job, added++));
        waiting++;
    }

    @Override
    public int size() {
        return waiting;
    }

    @Override
    public void dispatch(Launcher<J> launcher) {
        while (waiting > 0 && launcher.setAside(bySize.lastEntry().getValue().element().job)) {
            removeFirstOf(bySize.lastKey());
        }
        for (J job = firstWithin(launcher.free());
                job != null && launcher.start(job);
                job = firstWithin(launcher.free())) {
            removeFirstOf(job.size());
        }
    }

    private @Nullable J firstWithin(double free) {
        Waiting<J> first = null;
        for (Map.Entry<Double, Queue<Waiting<J>>> jobs : bySize.entrySet()) {
            if (jobs.getKey() > free + ClusterView.TOLERANCE) {
                break;
            }
            Waiting<J> head = jobs.getValue().element();
            first = first == null || head.order < first.order ? head : first;
        }
        return first == null ? null : first.job;
    }

    private void removeFirstOf(double size) {
        Queue<Waiting<J>> jobs = requireNonNull(bySize.get(size));
        jobs.remove();
        if (jobs.isEmpty()) {
            bySize.remove(size);
        }
        waiting--;
    }
}
