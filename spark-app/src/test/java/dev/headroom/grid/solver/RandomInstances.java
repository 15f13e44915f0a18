package dev.headroom.grid.solver;

import dev.headroom.grid.solver.Instance.Call;
import dev.headroom.grid.solver.Instance.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded instances that mix every feature of the format. */
final class RandomInstances {
    /** Of 15-minute steps: free, ties at 5, 2 and 1 pauses, a share with no short period, and more than a step. */
    static final double[] PREEMPTION_MINUTES = {0, 1.5, 3.75, 7.5, 5, 4.7, 9, 15, 22.5, 40};

    private RandomInstances() {}

    /** Small enough for brute force; some have no jobs or no calls. */
    static Instance tiny(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int jobs = seed % 40 == 0 ? 0 : random.nextInt(2, 6);
        int calls = seed % 40 == 1 ? 0 : random.nextInt(1, 4);
        return draw(random, random.nextInt(5, 10), jobs, calls, 3);
    }

    static Instance medium(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return draw(random, 60, random.nextInt(10, 40), random.nextInt(1, 15), 12);
    }

    private static Instance draw(SplittableRandom random, int steps, int jobCount, int callCount, int mostSlack) {
        int sizeKind = random.nextInt(4);
        boolean ownPower = random.nextInt(3) == 0;
        List<Job> jobs = new ArrayList<>();
        double[] load = new double[steps];
        for (int i = 0; i < jobCount; i++) {
            int duration = random.nextInt(1, steps * 2 / 3 + 1);
            int window = Math.min(steps, duration + (random.nextInt(8) == 0 ? 0 : random.nextInt(1, mostSlack + 1)));
            int release = random.nextInt(steps - window + 1);
            int start = release + (random.nextBoolean() ? 0 : random.nextInt(window - duration + 1));
            double size = amount(random, sizeKind);
            double power = ownPower ? 30 * amount(random, sizeKind) : size;
            jobs.add(new Job(release, release + window, start, duration, size, power));
            for (int step = start; step < start + duration; step++) {
                load[step] += size;
            }
        }
        double peak = Arrays.stream(load).max().orElse(0);
        boolean varying = random.nextBoolean();
        double[] capacity = Arrays.stream(load)
                .map(used -> varying ? used + random.nextInt(3) * amount(random, sizeKind) : peak)
                .toArray();
        int longest = random.nextBoolean() ? 1 : 3;
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < callCount; i++) {
            int length = random.nextInt(1, longest + 1);
            calls.add(new Call(random.nextInt(steps - length + 1), length));
        }
        double preemptionMinutes = PREEMPTION_MINUTES[random.nextInt(PREEMPTION_MINUTES.length)];
        return new Instance(steps, 15, preemptionMinutes, capacity, calls, jobs);
    }

    /** Whole numbers with zeros, multiples of 8, tenths, or numbers with no common unit. */
    private static double amount(SplittableRandom random, int kind) {
        return switch (kind) {
            case 0 -> random.nextInt(10);
            case 1 -> 8.0 * random.nextInt(1, 6);
            case 2 -> random.nextInt(1, 30) / 10.0;
            default -> random.nextDouble(0.1, 5);
        };
    }
}
