package dev.headroom.grid.replay.policy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waiting jobs in their order, under a tree of least limits that finds the first short one in logarithmic time. */
final class LimitIndex<J extends Request> {
    private static final long VACANT = Long.MAX_VALUE;

    private final List<Entry<J>> slots = new ArrayList<>();
    /** Node n has the children 2n and 2n + 1; the second half are the slots. */
    private long[] least = {VACANT, VACANT};

    static final class Entry<J> {
        final J job;
        final long order;
        private int slot;

        Entry(J job, long order) {
            this.job = job;
            this.order = order;
        }

        boolean waiting() {
            return slot >= 0;
        }
    }

    void add(Entry<J> entry) {
        if (slots.size() == width()) {
            compact();
        }
        entry.slot = slots.size();
        slots.add(entry);
        set(entry.slot, entry.job.limitMillis());
    }

    void remove(Entry<J> entry) {
        set(entry.slot, VACANT);
        entry.slot = -1;
    }

    boolean isEmpty() {
        return least[1] == VACANT;
    }

    @Nullable
    Entry<J> firstWithin(long limitMillis) {
        if (least[1] > limitMillis) {
            return null;
        }
        int node = 1;
        while (node < width()) {
            node = least[2 * node] <= limitMillis ? 2 * node : 2 * node + 1;
        }
        return slots.get(node - width());
    }

    private int width() {
        return least.length / 2;
    }

    private void set(int slot, long limitMillis) {
        least[width() + slot] = limitMillis;
        for (int node = (width() + slot) / 2; node > 0; node /= 2) {
            long below = Math.min(least[2 * node], least[2 * node + 1]);
            if (least[node] == below) {
                return;
            }
            least[node] = below;
        }
    }

    /** Leaves at least half the slots vacant. */
    private void compact() {
        slots.removeIf(entry -> !entry.waiting());
        least = new long[8 * Integer.highestOneBit(slots.size() + 1)];
        Arrays.fill(least, VACANT);
        for (int slot = 0; slot < slots.size(); slot++) {
            slots.get(slot).slot = slot;
            set(slot, slots.get(slot).job.limitMillis());
        }
    }
}
