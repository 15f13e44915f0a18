package dev.headroom.tools.generate;

import static dev.headroom.tools.generate.TraceSpelling.decimal;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The plain job table as CSV, with the optional columns that say who ran what and when. */
final class JobTableWriter {
    private static final String HEADER =
            "job_id,job_name,user,account,state,submit_time,start_time,requested_gpus,used_gpus,duration_minutes\n";
    private static final double UNMEASURED_SHARE = 0.04;

    private JobTableWriter() {}

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        Machines cluster = GpuModel.cluster(plan.machines());
        Truth truth = new Truth();
        try (TextFile file = folder.create("jobs.csv").add(HEADER)) {
            plan.play(cluster, run -> {
                SyntheticJob job = run.job();
                file.cells(job.number(), job.name(), job.userName(), job.account(), job.outcome());
                file.cells(Instant.ofEpochSecond(plan.origin() + job.submit()));
                truth.add(job.outcome(), addRun(file, run, plan.origin()), 0, job);
            });
        }
        return new TrueAnswers(truth, null, cluster.slots(), plan.jobs(), Map.of());
    }

    private static List<Truth.Attempt> addRun(TextFile file, SyntheticRun run, long origin) {
        SyntheticJob job = run.job();

        if (!job.started()) {
            file.endRow("", job.size(), "", 0);
            return List.of();
        }
        // Tenths of a minute state a multiple of six seconds exactly.
        int tenths = job.runSeconds().get(0) / 6;
        boolean measured = SeededRandom.uniformAt(job.seed(), 0) >= UNMEASURED_SHARE;
        long usedThousandths = Math.round(job.use().meanOf(0) * job.use().workingGpus() * 1000);
        file.cells(Instant.ofEpochSecond(origin + run.start()), job.size());
        file.endRow(measured ? decimal(usedThousandths, 3) : "", decimal(tenths, 1));
        return List.of(
                measured
                        ? Truth.Attempt.measured(job.size(), tenths * 6L, usedThousandths / 1000.0 / job.size())
                        : Truth.Attempt.unmeasured(job.size(), tenths * 6L));
    }
}
