package dev.headroom.grid.replay;

import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.replay.policy.FifoQueue;
import java.util.List;
import java.util.OptionalLong;

/** Tells each job's start under FIFO as soon as it is offered, and so holds only the jobs that are running. */
public final class FifoStarts {
    private final Replay<Offered> replay;
    private OptionalLong lastStart = OptionalLong.empty();

    private record Offered(long submitMillis, long workMillis, double size) implements ReplayJob {
        /** FIFO plans nothing. */
        @Override
        public long limitMillis() {
            return 0;
        }
    }

    public FifoStarts(StepCurve capacity) {
        replay = new Replay<>(List.of(new ReplayPool<Offered>(capacity, new FifoQueue<>())), new ReplayListener<>() {
            @Override
            public void started(Offered job, long millis) {
                lastStart = OptionalLong.of(millis);
            }
        });
    }

    /** When the next job starts; empty if it is larger than the cluster. */
    public OptionalLong start(long submitMillis, long runMillis, double size) {
        lastStart = OptionalLong.empty();
        replay.submit(new Offered(submitMillis, runMillis, size));
        replay.emptyQueue();
        return lastStart;
    }
}
