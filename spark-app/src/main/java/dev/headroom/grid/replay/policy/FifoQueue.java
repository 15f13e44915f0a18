package dev.headroom.grid.replay.policy;

import java.util.ArrayDeque;
import java.util.Queue;

/** Starts only the head of the queue. */
public final class FifoQueue<J extends Request> implements JobQueue<J> {
    private final Queue<J> waiting = new ArrayDeque<>();

    @Override
    public void add(J job) {
        waiting.add(job);
    }

    @Override
    public int size() {
        return waiting.size();
    }

    @Override
    public void dispatch(Launcher<J> launcher) {
        while (!waiting.isEmpty() && leaves(waiting.element(), launcher)) {
            waiting.remove();
        }
    }

    /** Whether the head of a queue is started or given up. */
    static <J extends Request> boolean leaves(J head, Launcher<J> launcher) {
        return head.size() <= launcher.free() + ClusterView.TOLERANCE ? launcher.start(head) : launcher.setAside(head);
    }
}
