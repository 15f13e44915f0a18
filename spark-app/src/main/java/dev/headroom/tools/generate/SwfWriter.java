package dev.headroom.tools.generate;

import java.util.Map;

/** A CPU cluster in the Standard Workload Format: unsorted, with -1 for what is missing and a stale header count. */
final class SwfWriter {
    private static final int PROCESSORS_PER_NODE = 8;
    private static final int TOKYO_OFFSET_SECONDS = 9 * Arrivals.HOUR_SECONDS;

    private final TextFile file;
    private double processorHours;

    private SwfWriter(TextFile file) {
        this.file = file;
    }

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        ResourcePool processors = new ResourcePool.Pool(plan.machines() * PROCESSORS_PER_NODE);
        try (TextFile file = folder.create("workload.swf", ' ')) {
            file.add("; Version: 2.2\n; Computer: none (synthetic)\n; MaxJobs: " + (plan.jobs() + 17));
            file.add("\n; Preemption: No\n; UnixStartTime: " + (plan.origin() - TOKYO_OFFSET_SECONDS));
            file.add("\n; TimeZoneString: Asia/Tokyo\n; MaxNodes: " + plan.machines());
            file.add("\n; MaxProcs: " + processors.slots() + "\n;\n");
            SwfWriter writer = new SwfWriter(file);
            plan.play(processors, writer::add);
            return new TrueAnswers(
                    new Truth(), null, processors.slots(), plan.jobs(), Map.of("cpu_hours", writer.processorHours));
        }
    }

    private void add(SyntheticRun run) {
        SyntheticJob job = run.job();
        boolean ran = job.started();
        long seconds = run.end() - run.start();
        processorHours += job.size() * seconds / Truth.HOUR_SECONDS;
        long status = switch (job.outcome()) {
            case COMPLETED -> 1;
            case CANCELLED -> 5;
            default -> 0;
        };
        // Real logs pad their fields unevenly.
        file.cells("  " + job.number(), " " + job.submit(), ran ? run.start() - job.submit() : -1, ran ? seconds : -1);
        file.cells(ran ? job.size() : -1, " -1", -1, job.size(), job.limitMinutes() * 60, -1, status, job.user() + 1);
        file.cells(job.application().team() + 1, Application.GPU_MIX.indexOf(job.application()) + 1);
        file.endRow(1, -1, -1, -1);
    }
}
