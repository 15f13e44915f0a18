package dev.headroom.synthetic;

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

    private final Folder folder;
    private final long origin;
    private final Map<Integer, TextFile> fileByYear = new HashMap<>();
    private final Truth truth = new Truth();
    private long rows;
    private double cpuNodeHours;

    private TitanWriter(Folder folder, long origin) {
        this.folder = folder;
        this.origin = origin;
    }

    static Answers write(Plan plan, Folder folder) {
        Resources nodes = new Resources.Pool(plan.machines());
        try (TitanWriter writer = new TitanWriter(folder, plan.origin())) {
            Scheduler.play(plan.workload(nodes), nodes, writer::add);
            return new Answers(
                    writer.truth,
                    null,
                    Map.of("capacity", nodes.slots(), "job_rows", writer.rows, "cpu_node_hours", writer.cpuNodeHours));
        }
    }

    private void add(Run run) {
        Job job = run.job();
        if (!job.started()) {
            return;
        }
        rows++;
        long start = origin + run.start();
        long seconds = run.end() - run.start();
        long cores = (long) job.size() * CORES_PER_NODE;
        int micros = Math.floorMod(job.seed(), 1_000_000);
        boolean completed = job.outcome() == Outcome.COMPLETED;
        TextFile file = fileByYear.computeIfAbsent(
                LocalDate.ofEpochDay(start / Arrivals.DAY_SECONDS).getYear(),
                year -> folder.create("titan_" + year + ".csv").add(HEADER));
        file.add(1000L + job.user())
                .add(',')
                .time(start, ' ')
                .add('.')
                .padded(micros, 6)
                .add(',');
        file.time(start + seconds, ' ').add('.').padded(micros, 6).add(',');
        file.add(cores * seconds * 20_000)
                .add(',')
                .add(cores * seconds * 900_000)
                .add(completed ? ",0," : ",1,");
        file.add(CORES_PER_NODE)
                .add(',')
                .add(cores)
                .add(',')
                .add(40_000 + job.number())
                .add(',');
        file.add(7_000_000 + job.number())
                .add(',')
                .add(job.application().name())
                .add(',')
                .add(job.size());
        file.add(",1048576,73400320,5242880,");
        if (Dice.uniformAt(job.seed(), 0) >= GPU_SHARE) {
            file.add("0,0,0,0,0,0\n");
            cpuNodeHours += job.size() * seconds / Truth.HOUR_SECONDS;
            return;
        }
        // A run that only took GPU memory has no GPU seconds, and is a GPU job all the same.
        long gpuSeconds = (long) (seconds * job.use().meanOf(0));
        long memory = (long) (GPU_MEMORY_BYTES * job.use().memoryShare());
        file.add("1,")
                .add(job.size())
                .add(',')
                .add(gpuSeconds * job.size())
                .add(',')
                .add(gpuSeconds)
                .add(',');
        file.add(memory).add(',').add(memory * job.size()).add('\n');
        truth.add(
                completed ? Outcome.COMPLETED : Outcome.FAILED, List.of(Truth.Attempt.unmeasured(job.size(), seconds)));
    }

    @Override
    public void close() {
        fileByYear.values().forEach(TextFile::close);
    }
}
