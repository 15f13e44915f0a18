package dev.headroom.tools.generate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** GPU machines. A job gets the fullest machine that it fits on, or whole machines of one kind. */
final class Machines implements ResourcePool {
    private final int[] widths;
    private final int[] kinds;
    private final int[] freeMasks;
    private final int widest;
    private final int kindCount;
    private Function<SyntheticJob, ResourcePool> parts = job -> this;

    Machines(int count, IntUnaryOperator widthOf, IntUnaryOperator kindOf) {
        widths = IntStream.range(0, count).map(widthOf).toArray();
        kinds = IntStream.range(0, count).map(kindOf).toArray();
        freeMasks = Arrays.stream(widths).map(width -> (1 << width) - 1).toArray();
        widest = Arrays.stream(widths).max().orElseThrow();
        kindCount = Arrays.stream(kinds).max().orElseThrow() + 1;
    }

    /** Makes each kind of machine a pool with a queue of its own. */
    Machines inPools(ToIntFunction<SyntheticJob> kindOfJob) {
        List<Machines> pools = IntStream.range(0, kindCount)
                .mapToObj(kind ->
                        new Machines(count(), machine -> kinds[machine] == kind ? widths[machine] : 0, this::kindOf))
                .toList();
        parts = job -> pools.get(kindOfJob.applyAsInt(job));
        return this;
    }

    @Override
    public ResourcePool partOf(SyntheticJob job) {
        return parts.apply(job);
    }

    int count() {
        return widths.length;
    }

    int widthOf(int machine) {
        return widths[machine];
    }

    int kindOf(int machine) {
        return kinds[machine];
    }

    @Override
    public int slots() {
        return Arrays.stream(widths).sum();
    }

    @Override
    public @Nullable List<SyntheticRun.Device> take(int size) {
        List<Integer> machines = size <= widest ? fullestWith(size) : wholeMachines(size / widest);
        if (machines.isEmpty()) {
            return null;
        }
        List<SyntheticRun.Device> devices = new ArrayList<>(size);
        for (int machine : machines) {
            while (devices.size() < size && freeMasks[machine] != 0) {
                int index = Integer.numberOfTrailingZeros(freeMasks[machine]);
                freeMasks[machine] &= ~(1 << index);
                devices.add(new SyntheticRun.Device(machine, index));
            }
        }
        return devices;
    }

    private List<Integer> fullestWith(int size) {
        int best = -1;
        int bestFree = Integer.MAX_VALUE;
        for (int machine = 0; machine < widths.length && bestFree > size; machine++) {
            int free = Integer.bitCount(freeMasks[machine]);
            if (free >= size && free < bestFree) {
                best = machine;
                bestFree = free;
            }
        }
        return best < 0 ? List.of() : List.of(best);
    }

    private List<Integer> wholeMachines(int wanted) {
        for (int kind = kindCount - 1; kind >= 0; kind--) {
            List<Integer> found = new ArrayList<>();
            for (int machine = 0; machine < widths.length; machine++) {
                if (kinds[machine] == kind && Integer.bitCount(freeMasks[machine]) == widest) {
                    found.add(machine);
                    if (found.size() == wanted) {
                        return found;
                    }
                }
            }
        }
        return List.of();
    }

    @Override
    public void release(SyntheticRun run) {
        for (SyntheticRun.Device device : run.devices()) {
            freeMasks[device.machine()] |= 1 << device.index();
        }
    }
}
