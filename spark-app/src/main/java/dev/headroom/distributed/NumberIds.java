package dev.headroom.distributed;

import java.util.Arrays;

/** Numbers distinct ints from 0, in the order in which they come. It is asked once a sample, so it boxes nothing. */
final class NumberIds {
    private static final int SLOTS_PER_NUMBER = 8;

    private int[] numbers = new int[64];
    private int size;

    /** A number, and below it its id plus one; 0 where free. */
    private long[] slots = new long[SLOTS_PER_NUMBER * numbers.length];

    /** Puts the id of each of {@code values[from, to)} in its place. */
    void replace(int[] values, int from, int to) {
        for (int at = replaceKnown(values, from, to); at < to; at = replaceKnown(values, at + 1, to)) {
            values[at] = idOf(values[at]);
        }
    }

    /** Stops at one that is not in its first slot. Without a call in it, the loop stays in registers. */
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
