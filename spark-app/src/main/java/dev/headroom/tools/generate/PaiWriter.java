package dev.headroom.tools.generate;

import static dev.headroom.tools.generate.TraceSpelling.decimal;
import static dev.headroom.tools.generate.TraceSpelling.hashed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Alibaba PAI's job, task, sensor and machine tables, which have no header lines. */
final class PaiWriter {
    private static final List<String> GPU_TYPES = List.of("T4", "MISC", "P100", "V100", "V100M32");
    /** Percent of a GPU for each instance. */
    private static final List<Integer> PLANS = List.of(25, 25, 50, 50, 100, 100, 100, 200);

    private static final long TIME_SHIFT_SECONDS = 500_000;
    private static final double SENSOR_SHARE = 0.92;

    private final TextFile jobs;
    private final TextFile tasks;
    private final TextFile sensors;
    private final int machines;
    private final Truth truth = new Truth();
    private long taskRows;
    private long sensorRows;

    /** A plan of 0 is a CPU task, and a time of 0 is missing. */
    private record Task(String name, int instances, int planPercent, long start, long end) {}

    private PaiWriter(TextFile jobs, TextFile tasks, TextFile sensors, int machines) {
        this.jobs = jobs;
        this.tasks = tasks;
        this.sensors = sensors;
        this.machines = machines;
    }

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        ResourcePool gpus = new ResourcePool.Pool(writeMachines(folder, plan.machines()));
        try (TextFile jobs = folder.create("pai_job_table.csv");
                TextFile tasks = folder.create("pai_task_table.csv");
                TextFile sensors = folder.create("pai_sensor_table.csv")) {
            PaiWriter writer = new PaiWriter(jobs, tasks, sensors, plan.machines());
            plan.play(gpus, writer::add);
            return new TrueAnswers(
                    writer.truth,
                    null,
                    gpus.slots(),
                    plan.jobs(),
                    Map.of("task_rows", writer.taskRows, "telemetry_rows", writer.sensorRows));
        }
    }

    private static int writeMachines(TraceFolder folder, int machines) {
        int total = 0;
        try (TextFile file = folder.create("pai_machine_spec.csv")) {
            for (int machine = 0; machine < machines; machine++) {
                int gpus = machine % 7 < 2 ? 8 : 2;
                total += gpus;
                file.endRow(hashed(-machine, 24), gpus == 8 ? "V100" : "T4", 96, gpus == 8 ? 384 : 512, gpus);
            }
            file.endRow(hashed(-machines, 24), "CPU", 96, 512, 0);
        }
        return total;
    }

    private void add(SyntheticRun run) {
        SyntheticJob job = run.job();
        SeededRandom random = new SeededRandom(job.seed());
        boolean unfinished = job.outcome() == SyntheticOutcome.CANCELLED;
        SyntheticOutcome outcome = unfinished
                ? SyntheticOutcome.UNFINISHED
                : job.outcome() == SyntheticOutcome.COMPLETED ? SyntheticOutcome.COMPLETED : SyntheticOutcome.FAILED;
        String status = unfinished
                ? (job.started() ? "Running" : "Waiting")
                : outcome == SyntheticOutcome.COMPLETED ? "Terminated" : "Failed";
        long start = job.started() ? TIME_SHIFT_SECONDS + run.start() : 0;
        long end = unfinished ? 0 : TIME_SHIFT_SECONDS + run.end();
        jobs.cells(hashed(job.seed(), 24), hashed(job.seed() + 1, 60), hashed(job.user(), 12), status);
        jobs.endRow(cell(TIME_SHIFT_SECONDS + job.submit(), random), cell(end, random));
        List<Truth.Attempt> attempts = new ArrayList<>();
        for (Task task : tasksOf(job, start, end, random)) {
            taskRows++;
            boolean onGpus = task.planPercent() > 0;
            tasks.cells(hashed(job.seed(), 24), task.name(), task.instances() + ".0", status);
            tasks.cells(cell(task.start(), random), cell(task.end(), random), "600.0", "29.296875");
            tasks.cells(onGpus ? task.planPercent() + ".0" : "", onGpus ? GPU_TYPES.get(job.user() % 5) : "");
            tasks.endRow();
            if (task.end() > 0) {
                Truth.Attempt attempt = addSensors(job, task, random);
                if (onGpus) {
                    // An evaluator runs beside the workers.
                    attempts.add(attempts.isEmpty() ? attempt : attempt.alongside());
                }
            }
        }
        if (job.size() > 0) {
            truth.add(outcome, attempts);
        }
    }

    private static String cell(long time, SeededRandom random) {
        return time > 0 ? time + ".0" : random.chance(0.5) ? "" : "0.0";
    }

    /** The tasks never take more GPUs than the queue gave the job. */
    private static List<Task> tasksOf(SyntheticJob job, long start, long end, SeededRandom random) {
        if (job.size() == 0) {
            return List.of(new Task("tensorflow", 1, 0, start, end));
        }
        int planPercent = Math.min(PLANS.get(random.below(PLANS.size())), job.size() * 100);
        int instances = planPercent > 100 ? job.size() / 2 : job.size() * (planPercent == 25 ? 2 : 1);
        List<Task> all = new ArrayList<>();
        all.add(new Task(instances == 1 ? "tensorflow" : "worker", instances, planPercent, start, end));
        if (instances > 1 && random.chance(0.35)) {
            all.add(new Task("ps", 1 + instances / 8, 0, start, end));
        }
        if (planPercent <= 50 && end - start > 600 && random.chance(0.1)) {
            all.add(new Task("evaluator", 1, 25, (start + end) / 2, end));
        }
        return all;
    }

    private Truth.Attempt addSensors(SyntheticJob job, Task task, SeededRandom random) {
        long thousandthsSum = 0;
        int measured = 0;
        for (int instance = 0; instance < task.instances(); instance++) {
            if (!random.chance(SENSOR_SHARE)) {
                continue;
            }
            int gpu = instance % Math.max(1, job.size());
            // Nothing holds a worker to its fraction of a GPU, so some use more than they asked for.
            double allowance = task.planPercent() * (task.planPercent() < 100 ? random.between(0.7, 1.5) : 1);
            long thousandths = Math.round(job.use().meanOf(gpu) * allowance * 1000);
            long memory = task.planPercent() == 0 ? 0 : (long) (job.use().memoryOf(gpu) * 15e10);
            thousandthsSum += thousandths;
            measured++;
            sensorRows++;
            sensors.cells(
                    hashed(job.seed(), 24), task.name(), hashed(random.nextLong(), 60), hashed(job.seed() + 1, 60));
            sensors.cells(hashed(-random.below(machines), 24), "/dev/nvidia" + random.below(2));
            sensors.cells(filler(random, 1e15, 6e16, 14), decimal(thousandths, 3), filler(random, 1e16, 2e16, 16));
            sensors.cells("2.9228515625", decimal(memory * 9 / 10, 10), decimal(memory, 10));
            sensors.cells(filler(random, 1e14, 2e16, 9), filler(random, 1e14, 5e15, 9));
            sensors.endRow(filler(random, 1e14, 4e15, 12), filler(random, 1e14, 1e15, 12));
        }
        double gpus = task.instances() * task.planPercent() / 100.0;
        long seconds = task.end() - task.start();
        return measured == 0 || gpus == 0
                ? Truth.Attempt.unmeasured(gpus, seconds)
                : Truth.Attempt.measured(
                        gpus, seconds, Math.min(1, thousandthsSum / 1000.0 / ((double) measured * task.planPercent())));
    }

    /** A value that no reader needs, as long as a real one. */
    private static String filler(SeededRandom random, double leastUnits, double mostUnits, int places) {
        return decimal((long) random.between(leastUnits, mostUnits), places);
    }
}
