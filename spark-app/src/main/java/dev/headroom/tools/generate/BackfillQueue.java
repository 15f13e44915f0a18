package dev.headroom.tools.generate;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * A queue with backfill, so that recorded starts respect the capacity and jobs wait. It keeps only the jobs that are
 * waiting or running.
 */
final class BackfillQueue {
    private static final int BACKFILL_DEPTH = 200;
    /** Nothing may pass a job that has waited this long, or large jobs would starve. */
    private static final int PATIENCE_SECONDS = 18 * Arrivals.HOUR_SECONDS;

    private final ResourcePool resources;
    private final Consumer<SyntheticRun> consumer;
    private final Deque<SyntheticJob> waiting = new ArrayDeque<>();
    private final PriorityQueue<SyntheticRun> running = new PriorityQueue<>(Comparator.comparingLong(SyntheticRun::end)
            .thenComparingLong(run -> run.job().number()));

    private BackfillQueue(ResourcePool resources, Consumer<SyntheticRun> consumer) {
        this.resources = resources;
        this.consumer = consumer;
    }

    /** Hands over each job as it starts. The runs on any one device come in the order of time. */
    static void play(Workload workload, ResourcePool resources, Consumer<SyntheticRun> consumer) {
        Map<ResourcePool, BackfillQueue> queues = new LinkedHashMap<>();
        workload.forEach(job -> queues.computeIfAbsent(resources.partOf(job), part -> new BackfillQueue(part, consumer))
                .submit(job));
        for (BackfillQueue queue : queues.values()) {
            queue.finishUntil(Long.MAX_VALUE);
            if (!queue.waiting.isEmpty()) {
                throw new IllegalStateException("A generated job does not fit its cluster: " + queue.waiting.peek());
            }
        }
    }

    private void submit(SyntheticJob job) {
        finishUntil(job.submit());
        if (job.started() && job.size() > 0) {
            waiting.add(job);
            startWhatFits(job.submit());
        } else {
            consumer.accept(new SyntheticRun(job, job.submit() + launchSeconds(job), List.of()));
        }
    }

    private void finishUntil(long time) {
        while (!running.isEmpty() && running.element().end() <= time) {
            SyntheticRun finished = running.remove();
            resources.release(finished);
            startWhatFits(finished.end());
        }
    }

    private void startWhatFits(long now) {
        int smallestRefused = Integer.MAX_VALUE;
        int passed = 0;
        for (Iterator<SyntheticJob> queue = waiting.iterator(); queue.hasNext() && passed < BACKFILL_DEPTH; ) {
            SyntheticJob job = queue.next();
            List<SyntheticRun.Device> devices = job.size() < smallestRefused ? resources.take(job.size()) : null;
            if (devices != null) {
                queue.remove();
                SyntheticRun run = new SyntheticRun(job, now + launchSeconds(job), devices);
                running.add(run);
                consumer.accept(run);
            } else if (now - job.submit() > PATIENCE_SECONDS) {
                return;
            } else {
                smallestRefused = Math.min(smallestRefused, job.size());
                passed++;
            }
        }
    }

    private static int launchSeconds(SyntheticJob job) {
        return 1 + Math.floorMod(job.seed(), 20);
    }
}
