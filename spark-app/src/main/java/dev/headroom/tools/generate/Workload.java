package dev.headroom.tools.generate;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The jobs submitted to one cluster, drawn one at a time in the order of submission. */
final class Workload {
    private static final List<Integer> LIMIT_MINUTES =
            List.of(10, 30, 60, 120, 240, 480, 720, 1440, 2880, 4320, 7200, 10_080);
    private static final int LONGEST_RUN_SECONDS = 7 * Arrivals.DAY_SECONDS - 60;
    private static final int USERS_PER_TEAM = 4;
    private static final int CALIBRATION_JOBS = 20_000;
    private static final double RUN_TIME_SIGMA = 0.7;
    private static final double TOTAL_WEIGHT =
            Application.GPU_MIX.stream().mapToDouble(Application::weight).sum();

    private final ClusterShape.Mix mix;
    private final long jobs;
    private final LocalDate firstDay;
    private final int days;
    private final int largestSize;
    private final double stretch;
    private final SeededRandom random;

    private Workload(
            ClusterShape.Mix mix, long jobs, LocalDate firstDay, int days, int largestSize, double stretch, long seed) {
        this.mix = mix;
        this.jobs = jobs;
        this.firstDay = firstDay;
        this.days = days;
        this.largestSize = largestSize;
        this.stretch = stretch;
        this.random = new SeededRandom(SeededRandom.hash(seed, 0));
    }

    /** No job asks for more than a quarter of {@code slots}. */
    static Workload of(ClusterShape shape, long jobs, LocalDate firstDay, int days, int slots, long seed) {
        int largestSize = Integer.highestOneBit(Math.max(1, slots / 4));
        return new Workload(shape.mix(), jobs, firstDay, days, largestSize, stretchFor(shape), seed);
    }

    /** The factor on run times that gives the shape its load. Limits and early failures make it slightly curved. */
    private static double stretchFor(ClusterShape shape) {
        double stretch = 1;
        for (int round = 0; round < 2; round++) {
            double[] slotSeconds = {0};
            new Workload(shape.mix(), CALIBRATION_JOBS, LocalDate.EPOCH, 7, Integer.MAX_VALUE, stretch, 0)
                    .forEach(job -> slotSeconds[0] += (double) job.size() * job.offsetSeconds(job.attempts()));
            stretch *= shape.slotSecondsPerJob() / (slotSeconds[0] / CALIBRATION_JOBS);
        }
        return stretch;
    }

    void forEach(Consumer<SyntheticJob> consumer) {
        Arrivals arrivals = new Arrivals(jobs, firstDay, days, random);
        long number = 1;
        while (number <= jobs) {
            Application application = random.chance(mix.cpuShare()) ? Application.CPU_ONLY : drawApplication();
            boolean array = application.habit() == Application.Habit.SWEEP;
            long tasks = Math.min(array ? 4 + random.below(9) : 1, jobs - number + 1);
            // The square gives each team one heavy user and some light ones.
            int user = application.team() * USERS_PER_TEAM + (int) (Math.pow(random.uniform(), 2) * USERS_PER_TEAM);
            long submit = arrivals.next();
            for (int task = 0; task < tasks; task++) {
                if (task > 0) {
                    arrivals.next();
                }
                consumer.accept(drawJob(number++, array ? task : -1, application, user, submit));
            }
        }
    }

    private Application drawApplication() {
        double left = random.uniform() * TOTAL_WEIGHT;
        for (Application application : Application.GPU_MIX) {
            left -= application.weight();
            if (left < 0) {
                return application;
            }
        }
        return Application.GPU_MIX.get(0);
    }

    private SyntheticJob drawJob(long number, int arrayTask, Application application, int user, long submit) {
        Application.Releases releases = application.releases();
        boolean later = submit >= (long) days * Arrivals.DAY_SECONDS / 2;
        String name = application.name() + (later ? releases.later() : releases.earlier());
        double usualSeconds = application.medianMinutes() * 60 * stretch * (later ? releases.runTimeRatio() : 1);
        int needed = (int) Math.max(1, Math.min(LONGEST_RUN_SECONDS, random.logNormal(usualSeconds, RUN_TIME_SIGMA)));
        SyntheticOutcome outcome = drawOutcome();
        int limitMinutes = limitAbove(
                outcome == SyntheticOutcome.TIMEOUT
                        ? needed * 0.7
                        : Math.max(needed, usualSeconds * application.limitPadding()));
        List<Integer> runSeconds = drawAttempts(outcome, needed, limitMinutes);
        int size = drawSize(application);
        SyntheticJob.Use use = drawUse(application, size);
        long seed = random.nextLong();
        return new SyntheticJob(
                number, arrayTask, application, name, user, size, submit, runSeconds, limitMinutes, outcome, use, seed);
    }

    private static int limitAbove(double seconds) {
        for (int minutes : LIMIT_MINUTES) {
            if (minutes * 60 > seconds) {
                return minutes;
            }
        }
        return LIMIT_MINUTES.get(LIMIT_MINUTES.size() - 1);
    }

    private SyntheticOutcome drawOutcome() {
        double draw = random.uniform();
        if (draw < 0.76) {
            return SyntheticOutcome.COMPLETED;
        } else if (draw < 0.86) {
            return SyntheticOutcome.FAILED;
        } else if (draw < 0.95) {
            return SyntheticOutcome.CANCELLED;
        } else if (draw < 0.98) {
            return SyntheticOutcome.TIMEOUT;
        }
        return draw < 0.995 ? SyntheticOutcome.OUT_OF_MEMORY : SyntheticOutcome.NODE_FAIL;
    }

    private List<Integer> drawAttempts(SyntheticOutcome outcome, int needed, int limitMinutes) {
        if (outcome == SyntheticOutcome.CANCELLED && random.chance(0.3)) {
            return List.of();
        }
        if (outcome == SyntheticOutcome.FAILED && random.chance(0.55)) {
            return List.of(Math.min(needed, 5 + random.below(240)));
        }
        List<Integer> attempts = new ArrayList<>();
        for (double retry = mix.retryShare(); random.chance(retry); retry = 0.25) {
            attempts.add(1 + random.below(needed / 2));
        }
        attempts.add(
                switch (outcome) {
                    case COMPLETED -> needed;
                    case TIMEOUT -> limitMinutes * 60 + random.below(30);
                    default -> 1 + random.below(needed);
                });
        return attempts;
    }

    private int drawSize(Application application) {
        int gpus = application
                .gpuChoices()
                .get(random.below(application.gpuChoices().size()));
        return gpus > 0 && random.chance(mix.singleShare()) ? 1 : Math.min(gpus * mix.sizeFactor(), largestSize);
    }

    private SyntheticJob.Use drawUse(Application application, int size) {
        int workingGpus = switch (application.habit()) {
            case FIRST_GPU_ONLY -> 1;
            case HALF_THE_GPUS -> Math.max(1, size / 2);
            default -> size;
        };
        // Any job can hang before it reaches its GPUs.
        double level = random.chance(0.03) ? 0 : Math.min(0.99, random.logNormal(application.level(), 0.15));
        double activeShare = application.habit() == Application.Habit.LEFT_OPEN ? random.between(0.02, 0.35) : 1;
        double memoryShare = Math.min(0.98, random.logNormal(application.memoryShare(), 0.06));
        return new SyntheticJob.Use(workingGpus, level, activeShare, memoryShare);
    }
}
