package dev.headroom.model;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Packs one day of a series as its samples arrive, in any order. */
final class SeriesPacker {
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] values = new byte[48];
    private int valueBytes;
    private ByteBuffer runs = ByteBuffer.allocate(24);
    private int runFirst;
    private int runGap;
    private int runCount;
    private int lastTime = -1;
    private boolean ascending = true;

    boolean isEmpty() {
        return valueBytes == 0;
    }

    void add(int millisOfDay, int units) {
        int gap = millisOfDay - lastTime;
        if (gap != runGap || runCount == 0) {
            changeGap(millisOfDay, gap);
        }
        runCount++;
        lastTime = millisOfDay;
        if (valueBytes + Integer.BYTES > values.length) {
            values = Arrays.copyOf(values, 2 * valueBytes);
        }
        // The next value overwrites the fourth byte.
        INTS.set(values, valueBytes, units);
        valueBytes += 3;
    }

    /** Whether a sample that comes this long after the last one would go on with its run. */
    boolean runsAt(int gap) {
        return runCount > 1 && runGap == gap;
    }

    /** Adds samples that {@linkplain #runsAt go on with the run}, and tells how many of them are dropped values. */
    int extendRun(int[] units, int from, int count) {
        if (valueBytes + 3 * count >= values.length) {
            values = Arrays.copyOf(values, 2 * (valueBytes + 3 * count));
        }
        byte[] target = values;
        int missing = 0;
        for (int i = 0, at = valueBytes; i < count; i++, at += 3) {
            INTS.set(target, at, units[from + i]);
            // Only the dropped value, all ones, carries into the fourth byte.
            missing += (units[from + i] + 1) >>> 24;
        }
        valueBytes += 3 * count;
        runCount += count;
        lastTime += count * runGap;
        return missing;
    }

    private void changeGap(int millisOfDay, int gap) {
        ascending &= gap > 0;
        if (runCount == 1) {
            runGap = gap;
        } else {
            closeRun();
            runFirst = millisOfDay;
            runGap = Integer.MIN_VALUE;
        }
    }

    private void closeRun() {
        if (runCount > 0) {
            if (!runs.hasRemaining()) {
                runs = ByteBuffer.allocate(2 * runs.capacity()).put(runs.flip());
            }
            runs.putInt(runFirst).putInt(runCount == 1 ? 0 : runGap).putInt(runCount);
            runCount = 0;
        }
    }

    /** What was added, in time order and each time once; the packer starts again. */
    Series drain(String date, SeriesKey key) {
        closeRun();
        Series series =
                new Series(date, key, Arrays.copyOf(runs.array(), runs.position()), Arrays.copyOf(values, valueBytes));
        boolean inOrder = ascending;
        runs.clear();
        valueBytes = 0;
        lastTime = -1;
        ascending = true;
        return inOrder ? series : Series.sorted(List.of(series));
    }

    /** From samples as {@link Series#sorted} spells them. */
    static Series packSorted(String date, SeriesKey key, long[] samples) {
        Arrays.sort(samples);
        SeriesPacker packer = new SeriesPacker();
        for (int i = 0; i < samples.length; i++) {
            if (i + 1 == samples.length || samples[i + 1] >> 24 != samples[i] >> 24) {
                packer.add((int) (samples[i] >> 24), ((int) samples[i] - 1) & Series.MISSING);
            }
        }
        return packer.drain(date, key);
    }
}
