package dev.headroom.synthetic;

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

    static Answers write(Plan plan, Folder folder) {
        Resources processors = new Resources.Pool(plan.machines() * PROCESSORS_PER_NODE);
        try (TextFile file = folder.create("workload.swf")) {
            file.add("; Version: 2.2\n; Computer: none (synthetic)\n; MaxJobs: ")
                    .add(plan.jobs() + 17);
            file.add("\n; Preemption: No\n; UnixStartTime: ").add(plan.origin() - TOKYO_OFFSET_SECONDS);
            file.add("\n; TimeZoneString: Asia/Tokyo\n; MaxNodes: ").add(plan.machines());
            file.add("\n; MaxProcs: ").add(processors.slots()).add("\n;\n");
            SwfWriter writer = new SwfWriter(file);
            Scheduler.play(plan.workload(processors), processors, writer::add);
            return new Answers(
                    new Truth(),
                    null,
                    Map.of(
                            "capacity",
                            processors.slots(),
                            "job_rows",
                            plan.jobs(),
                            "cpu_hours",
                            writer.processorHours));
        }
    }

    private void add(Run run) {
        Job job = run.job();
        boolean ran = job.started();
        long seconds = run.end() - run.start();
        processorHours += job.size() * seconds / Truth.HOUR_SECONDS;
        long status = switch (job.outcome()) {
            case COMPLETED -> 1;
            case CANCELLED -> 5;
            default -> 0;
        };
        file.add("  ").add(job.number()).add("  ").add(job.submit()).add(' ');
        file.add(ran ? run.start() - job.submit() : -1)
                .add(' ')
                .add(ran ? seconds : -1)
                .add(' ');
        file.add(ran ? job.size() : -1).add("  -1 -1 ").add(job.size()).add(' ');
        file.add(job.limitMinutes() * 60L)
                .add(" -1 ")
                .add(status)
                .add(' ')
                .add(job.user() + 1L)
                .add(' ');
        file.add(job.application().team() + 1L).add(' ').add(Application.GPU_MIX.indexOf(job.application()) + 1L);
        file.add(" 1 -1 -1 -1\n");
    }
}
