package dev.headroom.tools.generate;

import static dev.headroom.tools.generate.TraceSpelling.decimal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** MIT Supercloud's scheduler rows and per-GPU summaries. */
final class MitWriter {
    private static final String SCHEDULER_HEADER = "id_array_job,id_array_task,id_user,kill_requid,nodes_alloc,"
            + "nodelist,cpus_req,derived_ec,exit_code,gres_req,gres_alloc,gres_used,array_max_tasks,array_task_pending,"
            + "constraints,flags,mem_req,partition,priority,state,timelimit,time_submit,time_eligible,time_start,"
            + "time_end,time_suspended,track_steps,tres_alloc,tres_req,job_type,id_job\n";
    private static final String DCGM_HEADER = "Node,avgmemoryutilization_pct,avgsmutilization_pct,"
            + "energyconsumed_joules,gpu_id,maxgpumemoryused_bytes,memoryutilization_pct_avg,memoryutilization_pct_max,"
            + "memoryutilization_pct_min,pcierxbandwidth_megabytes_avg,pcierxbandwidth_megabytes_max,"
            + "pcierxbandwidth_megabytes_min,pcietxbandwidth_megabytes_avg,pcietxbandwidth_megabytes_max,"
            + "pcietxbandwidth_megabytes_min,powerusage_watts_avg,powerusage_watts_max,powerusage_watts_min,"
            + "smutilization_pct_avg,smutilization_pct_max,smutilization_pct_min,totalexecutiontime_sec,id_job\n";
    private static final long FIRST_ID = 90_000_000_000L;
    private static final long GPU_MEMORY_BYTES = 32L << 30;
    private static final long NO_LIMIT = 4_294_967_295L;
    private static final long TIME_SHIFT_SECONDS = 10_000;
    private static final double MEASURED_SHARE = 0.356;
    private static final int LONG_CELL_NODES = 700;

    private enum Quirk {
        NONE,
        /** It starts and ends in the same second, and still has telemetry. */
        NO_LENGTH,
        /** It has telemetry and an end, and -1 for its start. */
        NO_START,
        /** A node list of more than 8,000 characters. */
        LONG_CELL
    }

    private final TextFile scheduler;
    private final TextFile dcgm;
    private final Truth truth = new Truth();
    private final Truth published = new Truth();
    private long schedulerRows;
    private long dcgmRows;
    private long measuredJobs;

    private MitWriter(TextFile scheduler, TextFile dcgm) {
        this.scheduler = scheduler;
        this.dcgm = dcgm;
    }

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        Machines nodes = new Machines(plan.machines(), node -> 2, node -> 0);
        try (TextFile scheduler = folder.create("scheduler_data.csv").add(SCHEDULER_HEADER);
                TextFile dcgm = folder.create("dcgm.csv").add(DCGM_HEADER)) {
            MitWriter writer = new MitWriter(scheduler, dcgm);
            plan.play(nodes, writer::add);
            return new TrueAnswers(
                    writer.truth,
                    writer.published,
                    nodes.slots(),
                    writer.schedulerRows,
                    Map.of("telemetry_rows", writer.dcgmRows, "jobs_with_telemetry", writer.measuredJobs));
        }
    }

    private void add(SyntheticRun run) {
        SyntheticJob job = run.job();
        SeededRandom random = new SeededRandom(job.seed());
        boolean measured = job.size() > 0 && job.started() && random.chance(MEASURED_SHARE);
        Quirk quirk = quirkOf(job, measured, random);
        long limit = random.chance(0.6) ? NO_LIMIT - random.below(2) : job.limitMinutes();
        int last = job.attempts() - 1;
        List<Truth.Attempt> earlier = new ArrayList<>();
        for (int attempt = 0; attempt < last; attempt++) {
            addRow(run, quirk, 1024, limit, shifted(run.startOf(attempt)), shifted(run.endOf(attempt)));
            earlier.add(Truth.Attempt.unmeasured(job.size(), job.runSeconds().get(attempt)));
        }
        long start = !job.started() || quirk == Quirk.NO_START ? -1 : shifted(run.startOf(last));
        long end = quirk == Quirk.NO_LENGTH ? start : shifted(run.end());
        addRow(run, quirk, stateOf(job.outcome()), limit, start, end);
        if (job.size() == 0) {
            return;
        }
        Truth.Reading reading = measured ? addTelemetry(run, quirk) : null;
        List<Truth.Attempt> lastAttempt = List.of(new Truth.Attempt(job.size(), end - start, reading, null));
        int limitMinutes = limit < NO_LIMIT - 1 ? job.limitMinutes() : 0;
        if (start >= 0) {
            earlier.addAll(lastAttempt);
        }
        truth.add(job.outcome(), earlier, limitMinutes, null);
        if (measured && end > start) {
            published.add(job.outcome(), lastAttempt, limitMinutes, null);
        }
    }

    private Quirk quirkOf(SyntheticJob job, boolean measured, SeededRandom random) {
        if (!measured) {
            return job.size() == 0 && job.number() % 500 == 0 ? Quirk.LONG_CELL : Quirk.NONE;
        }
        // Counted, not drawn, so that even a small trace has one.
        if (++measuredJobs % 7000 == 20) {
            return Quirk.NO_START;
        }
        return random.chance(0.02) ? Quirk.NO_LENGTH : Quirk.NONE;
    }

    private static long shifted(long time) {
        return time + TIME_SHIFT_SECONDS;
    }

    private static int stateOf(SyntheticOutcome outcome) {
        return switch (outcome) {
            case UNFINISHED -> 1;
            case COMPLETED -> 3;
            case CANCELLED -> 4;
            case FAILED -> 5;
            case TIMEOUT -> 6;
            case NODE_FAIL -> 7;
            case OUT_OF_MEMORY -> 11;
        };
    }

    private void addRow(SyntheticRun run, Quirk quirk, int state, long limit, long start, long end) {
        SyntheticJob job = run.job();
        schedulerRows++;
        List<Integer> nodes = quirk == Quirk.LONG_CELL
                ? IntStream.range(0, LONG_CELL_NODES).boxed().toList()
                : job.started() && job.size() == 0 ? List.of(LONG_CELL_NODES) : run.machines();
        String list =
                nodes.stream().map(node -> "'" + nodeName(node) + "'").collect(Collectors.joining(", ", "[", "]"));
        int cpus = 4 * Math.max(1, job.size());
        // Some rows give their GPUs only in the TRES, under either of two ids.
        boolean hasGres = job.size() > 0 && job.number() % 10 != 0;
        String tres = "\"1=" + cpus + ",2=" + cpus * 2400 + ",3=18446744073709551614,4=" + Math.max(1, nodes.size())
                + ",5=" + cpus + (job.size() == 0 ? "" : (job.number() % 20 == 0 ? ",1001=" : ",1002=") + job.size())
                + '"';
        scheduler.cells(40_000_000_000L + job.number() - Math.max(0, job.arrayTask()));
        scheduler.cells(4_000_000_000L + job.arrayTask(), 70_000_000_001L + job.user(), 0);
        scheduler.cells(nodes.size(), nodes.size() > 1 ? '"' + list + '"' : list, cpus, 0, state == 5 ? 256 : 0);
        scheduler.cells(hasGres ? "gpu:volta:" + job.size() : "", hasGres && job.started() ? "gpu:" + job.size() : "");
        scheduler.cells("", 0, 0, "", 0, "9223372036854785408", "normal", 10_000 + job.user(), state, limit);
        scheduler.cells(shifted(job.submit()), shifted(job.submit()), start, end, -1, 0);
        scheduler.endRow(job.started() ? tres : "", tres, "OTHER", FIRST_ID + job.number());
    }

    private static String nodeName(int node) {
        return "r" + (100 + node / 32) + "-n" + (node % 32 + 1);
    }

    private Truth.Reading addTelemetry(SyntheticRun run, Quirk quirk) {
        SyntheticJob job = run.job();
        boolean worked = quirk != Quirk.NO_LENGTH;
        long hundredthsOfSeconds = worked ? job.runSeconds().get(job.attempts() - 1) * 100L + 37 : 52;
        long percentSum = 0;
        double memorySum = 0;
        for (int gpu = 0; gpu < job.size(); gpu++) {
            dcgmRows++;
            long percent = worked ? Math.round(job.use().meanOf(gpu) * 100) : 0;
            long peak = worked ? Math.round(job.use().peakOf(gpu) * 100) : 0;
            long milliwatts = 26_000 + 2_000 * percent + Math.floorMod(job.seed(), 1000);
            percentSum += percent;
            memorySum += (double) usedBytes(job, gpu) / GPU_MEMORY_BYTES;
            SyntheticRun.Device device = run.devices().get(gpu);
            long decijoules = milliwatts * hundredthsOfSeconds / 10_000 % 20_000_000;
            // The third column is a different quantity under a name much like that of the utilization.
            dcgm.cells(nodeName(device.machine()), decimal(percent * 4, 1), peak + ".0", decimal(decijoules, 1));
            dcgm.cells(device.index(), usedBytes(job, gpu) + ".0", decimal(percent * 3, 1), decimal(peak * 5, 1));
            dcgm.cells("0.0", "1748.0", "1902.0", "1531.0", "612.0", "704.0", "488.0");
            dcgm.cells(decimal(milliwatts, 3), decimal(27_500 + 2_200 * peak, 3), "24.612");
            dcgm.cells(percent + ".0", peak + ".0", "0.0", decimal(hundredthsOfSeconds, 2));
            dcgm.endRow(FIRST_ID + job.number());
        }
        return new Truth.Reading(percentSum / 100.0 / job.size(), memorySum / job.size());
    }

    private static long usedBytes(SyntheticJob job, int gpu) {
        return (long) (job.use().memoryOf(gpu) * GPU_MEMORY_BYTES);
    }
}
