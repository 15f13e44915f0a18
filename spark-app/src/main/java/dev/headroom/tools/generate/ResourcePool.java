package dev.headroom.tools.generate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a queue hands out. */
interface ResourcePool {
    int slots();

    /** Takes that many slots, or gives null if they are not free now. */
    @Nullable
    List<SyntheticRun.Device> take(int size);

    void release(SyntheticRun run);

    /** Returns the part that the job queues for. */
    default ResourcePool partOf(SyntheticJob job) {
        return this;
    }

    /** Slots that are all alike, for layouts that do not say where a job ran. */
    final class Pool implements ResourcePool {
        private final int slots;
        private int taken;

        Pool(int slots) {
            this.slots = slots;
        }

        @Override
        public int slots() {
            return slots;
        }

        @Override
        public @Nullable List<SyntheticRun.Device> take(int size) {
            if (taken + size > slots) {
                return null;
            }
            taken += size;
            return List.of();
        }

        @Override
        public void release(SyntheticRun run) {
            taken -= run.job().size();
        }
    }
}
