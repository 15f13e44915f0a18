package dev.headroom.distributed;

import java.util.Arrays;

/**
 * Gives each distinct int a dictionary id, from 0 in order of appearance. It runs for every sample, so it avoids
 * boxing.
 */
final class IntDictionary {
    private static final int SLOTS_PER_NUMBER = 8;

    private int[] numbers = new int[64];
    private int size;

    /**
     * An open-addressing table. Each entry has the number in its high half and its id plus one in the low half; 0 is
     * free.
     */
    private long[] slots = new long[SLOTS_PER_NUMBER * numbers.length];

    /** Replaces each of {@code values[from, to)} with its id. */
    void replace(int[] values, int from, int to) {
        for (int at = replaceKnown(values, from, to); at < to; at = replaceKnown(values, at + 1, to)) {
            values[at] = idOf(values[at]);
        }
    }

    /**
     * Replaces values until one is not found at its first probe, and returns that index. The loop calls nothing, which
     * keeps it in registers.
     */
    private int replaceKnown(int[] values, int from, int to) {
        long[] table = slots;
        int shift = Integer.numberOfLeadingZeros(table.length - 1);
        int at = from;
        for (; at < to; at++) {
            int number = values[at];
            long entry = table[spread(number) >>> shift];
            if ((int) (entry >> Integer.SIZE) != number || entry == 0) {
                break;
            }
            values[at] = (int) entry - 1;
        }
        return at;
    }

    private static int spread(int number) {
        return number * 0x9E3779B9;
    }

    private int idOf(int number) {
        int slot = slotOf(number);
        if (slots[slot] != 0) {
            return (int) slots[slot] - 1;
        }
        numbers[size++] = number;
        slots[slot] = (long) number << Integer.SIZE | size;
        if (size == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * size);
            slots = new long[SLOTS_PER_NUMBER * numbers.length];
            for (int id = 0; id < size; id++) {
                slots[slotOf(numbers[id])] = (long) numbers[id] << Integer.SIZE | (id + 1);
            }
        }
        return size - 1;
    }

    private int slotOf(int number) {
        int mask = slots.length - 1;
        int slot = spread(number) >>> Integer.numberOfLeadingZeros(mask);
        while (slots[slot] != 0 && (int) (slots[slot] >> Integer.SIZE) != number) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    int size() {
        return size;
    }

    int number(int id) {
        return numbers[id];
    }
}
