package dev.headroom.tools.generate;

import java.util.List;

/**
 * An invented program and how it treats its GPUs. The same mix drives every layout; none of it is fitted to a
 * published result.
 *
 * @param name the job name, without a release
 * @param team an index into {@link #ACCOUNTS}
 * @param weight how often it is submitted, relative to the others
 * @param gpuChoices the GPU counts that its users ask for
 * @param medianMinutes the run time before a layout stretches it to fill its cluster
 * @param level the utilization of a GPU while it works
 * @param habit which GPUs work, and for how long
 * @param memoryShare the peak share of a working GPU's memory
 * @param limitPadding the time limit over the usual run time
 * @param releases its releases, or {@link Releases#NONE}
 */
record Application(
        String name,
        int team,
        double weight,
        List<Integer> gpuChoices,
        double medianMinutes,
        double level,
        Habit habit,
        double memoryShare,
        double limitPadding,
        Releases releases) {

    /** The ways in which a job leaves its GPUs idle, or does not. */
    enum Habit {
        STEADY,
        /** Steady, and submitted as a job array. */
        SWEEP,
        FIRST_GPU_ONLY,
        HALF_THE_GPUS,
        /** Works at first, then holds the GPUs until the session ends. */
        LEFT_OPEN
    }

    /** Name suffixes before and after the middle of the trace, and the run time of the later over the earlier. */
    record Releases(String earlier, String later, double runTimeRatio) {
        static final Releases NONE = new Releases("", "", 1);
    }

    private Application(
            String name,
            int team,
            double weight,
            List<Integer> gpuChoices,
            double medianMinutes,
            double level,
            Habit habit,
            double memoryShare,
            double limitPadding) {
        this(name, team, weight, gpuChoices, medianMinutes, level, habit, memoryShare, limitPadding, Releases.NONE);
    }

    private Application released(String earlier, String later, double runTimeRatio) {
        Releases both = new Releases(earlier, later, runTimeRatio);
        return new Application(
                name, team, weight, gpuChoices, medianMinutes, level, habit, memoryShare, limitPadding, both);
    }

    static final List<String> ACCOUNTS = List.of("language", "vision", "biology", "materials", "platform", "teaching");

    static final Application CPU_ONLY = new Application("data-export", 4, 0, List.of(0), 25, 0, Habit.STEADY, 0, 4);

    static final List<Application> GPU_MIX = List.of(
            new Application("llm-pretrain", 0, 1.2, List.of(16, 16, 32), 540, 0.92, Habit.STEADY, 0.91, 1.5)
                    .released("-v2.0", "-v2.1", 0.95),
            new Application("llm-finetune", 0, 12, List.of(4, 8), 240, 0.79, Habit.STEADY, 0.74, 2)
                    .released("-v1.3", "-v1.4", 0.67),
            new Application("speech-train", 0, 3, List.of(8), 260, 0.66, Habit.HALF_THE_GPUS, 0.42, 2),
            new Application("vision-train", 1, 8, List.of(4, 8), 230, 0.27, Habit.STEADY, 0.22, 2)
                    .released("-v3.1", "-v3.2", 1.2),
            new Application("hyperparam-sweep", 1, 2.5, List.of(1), 70, 0.58, Habit.SWEEP, 0.3, 3),
            new Application("protein-fold", 2, 7, List.of(4), 240, 0.85, Habit.FIRST_GPU_ONLY, 0.55, 8)
                    .released("-v2.3", "-v2.3", 1),
            new Application("feature-prep", 2, 4, List.of(1, 2), 170, 0.02, Habit.STEADY, 0.02, 6),
            new Application("md-sim", 3, 13, List.of(1, 2, 4), 480, 0.88, Habit.STEADY, 0.18, 1.5)
                    .released("-v5.0", "-v5.1", 0.9),
            new Application("batch-infer", 4, 11, List.of(1, 2), 60, 0.5, Habit.STEADY, 0.45, 4)
                    .released("-v0.9", "-v1.0", 0.8),
            new Application("embed-index", 4, 4, List.of(2), 130, 0.19, Habit.STEADY, 0.88, 3),
            new Application("smoke-test", 4, 8, List.of(1), 3, 0.25, Habit.STEADY, 0.1, 10),
            new Application("notebook", 5, 11, List.of(1, 1, 2), 360, 0.35, Habit.LEFT_OPEN, 0.15, 1.5));
}
