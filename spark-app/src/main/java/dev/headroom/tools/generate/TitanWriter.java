package dev.headroom.tools.generate;

import static dev.headroom.tools.generate.TraceSpelling.padded;
import static dev.headroom.tools.generate.TraceSpelling.time;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Titan's application runs, one file a year: no submission times, and one GPU in each node. */
final class TitanWriter implements AutoCloseable {
    private static final String HEADER = "user_id,start_time,end_time,stime,utime,alps_exit,alps_nppn,alps_width,"
            + "alps_resid,aprun_id,command,node_count,max_rss,rchar,wchar,gpu_mode,gpu_pids,gpu_secs,gpu_maxsecs,"
            + "gpu_maxmem,gpu_summem\n";
    private static final int CORES_PER_NODE = 16;
    private static final long GPU_MEMORY_BYTES = 6L << 30;
    private static final double GPU_SHARE = 0.3;

    private final TraceFolder folder;
    private final long origin;
    private final Map<Integer, TextFile> fileByYear = new HashMap<>();
    private final Truth truth = new Truth();
    private long rows;
    private double cpuNodeHours;

    private TitanWriter(TraceFolder folder, long origin) {
        this.folder = folder;
        this.origin = origin;
    }

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        ResourcePool nodes = new ResourcePool.Pool(plan.machines());
        try (TitanWriter writer = new TitanWriter(folder, plan.origin())) {
            plan.play(nodes, writer::add);
            return new TrueAnswers(
                    writer.truth, null, nodes.slots(), writer.rows, Map.of("cpu_node_hours", writer.cpuNodeHours));
        }
    }

    private void add(SyntheticRun run) {
        SyntheticJob job = run.job();
        if (!job.started()) {
            return;
        }
        rows++;
        long start = origin + run.start();
        long seconds = run.end() - run.start();
        long cores = (long) job.size() * CORES_PER_NODE;
        String micros = "." + padded(Math.floorMod(job.seed(), 1_000_000), 6);
        boolean completed = job.outcome() == SyntheticOutcome.COMPLETED;
        TextFile file = fileByYear.computeIfAbsent(
                LocalDate.ofEpochDay(start / Arrivals.DAY_SECONDS).getYear(),
                year -> folder.create("titan_" + year + ".csv").add(HEADER));
        file.cells(1000 + job.user(), time(start) + micros, time(start + seconds) + micros);
        file.cells(cores * seconds * 20_000, cores * seconds * 900_000, completed ? 0 : 1, CORES_PER_NODE, cores);
        file.cells(
                40_000 + job.number(),
                7_000_000 + job.number(),
                job.application().name());
        file.cells(job.size(), 1_048_576, 73_400_320, 5_242_880);
        if (SeededRandom.uniformAt(job.seed(), 0) >= GPU_SHARE) {
            file.endRow(0, 0, 0, 0, 0, 0);
            cpuNodeHours += job.size() * seconds / Truth.HOUR_SECONDS;
            return;
        }
        // A run that only took GPU memory has no GPU seconds, and is a GPU job all the same.
        long gpuSeconds = (long) (seconds * job.use().meanOf(0));
        long memory = (long) (GPU_MEMORY_BYTES * job.use().memoryShare());
        file.endRow(1, job.size(), gpuSeconds * job.size(), gpuSeconds, memory, memory * job.size());
        truth.add(
                completed ? SyntheticOutcome.COMPLETED : SyntheticOutcome.FAILED,
                List.of(Truth.Attempt.unmeasured(job.size(), seconds)));
    }

    @Override
    public void close() {
        fileByYear.values().forEach(TextFile::close);
    }
}
