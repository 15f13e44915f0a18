package dev.headroom.tools.generate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The recommended {@code sacct -P} export: job and step rows, requeues, arrays, peaks and some jobstats blobs. */
final class SacctWriter {
    static final String FILE = "sacct.txt";
    private static final String HEADER = "Cluster|JobID|JobIDRaw|User|Account|Partition|State|Submit|Eligible|Start|End"
            + "|ElapsedRaw|TimelimitRaw|NodeList|ReqTRES|AllocTRES|TRESUsageInTot|ConsumedEnergyRaw|AdminComment"
            + "|JobName\n";

    private static final long FIRST_ID = 100_000;
    private static final double JOBSTATS_SHARE = 0.15;

    private final TextFile file;
    private final @Nullable DcgmWriter dcgm;
    private final Machines cluster;
    private final long origin;
    private final Truth truth;
    private long rows;

    private record Step(String id, String name, String state, long start, long end, long peakPercentSum) {}

    private SacctWriter(TextFile file, @Nullable DcgmWriter dcgm, Machines cluster, long origin, Truth truth) {
        this.file = file;
        this.dcgm = dcgm;
        this.cluster = cluster;
        this.origin = origin;
        this.truth = truth;
    }

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        Machines cluster = GpuModel.partitionedCluster(plan.machines());
        Truth truth = new Truth();
        try (TextFile file = folder.create(FILE, '|').add(HEADER);
                DcgmWriter dcgm =
                        plan.has(GenerationPlan.Option.DCGM) ? new DcgmWriter(folder, plan.origin(), truth) : null) {
            SacctWriter writer = new SacctWriter(file, dcgm, cluster, plan.origin(), truth);
            plan.play(cluster, writer::add);
            return new TrueAnswers(truth, null, cluster.slots(), writer.rows, Map.of());
        }
    }

    private void add(SyntheticRun run) {
        SyntheticJob job = run.job();
        if (!job.started()) {
            addUnstarted(run);
        }
        GpuModel model = run.devices().isEmpty() ? null : GpuModel.of(cluster, run);
        List<Truth.@Nullable Reading> sampled = dcgm == null || model == null
                ? Collections.nCopies(job.attempts(), null)
                : dcgm.add(run, FIRST_ID + job.number(), model);
        boolean hasJobstats = SeededRandom.uniformAt(job.seed(), 0) < JOBSTATS_SHARE;
        List<Truth.Attempt> attempts = new ArrayList<>();
        for (int attempt = 0; attempt < job.attempts(); attempt++) {
            JobstatsComment jobstats =
                    hasJobstats && model != null ? JobstatsComment.of(run, attempt, model) : JobstatsComment.ABSENT;
            double peak = addAttempt(run, attempt, model, jobstats.comment());
            Truth.Reading mean = sampled.get(attempt) == null ? jobstats.reading() : sampled.get(attempt);
            attempts.add(
                    new Truth.Attempt(job.size(), job.runSeconds().get(attempt), mean, new Truth.Reading(peak, null)));
        }
        if (job.size() > 0) {
            truth.add(job.outcome(), attempts, job.limitMinutes(), job);
        }
    }

    private void addUnstarted(SyntheticRun run) {
        SyntheticJob job = run.job();
        long submit = origin + job.submit();
        beginRow(job, "")
                .cells(
                        job.userName(),
                        job.account(),
                        job.size() == 0 ? "cpu" : GpuModel.askedFor(job).gres());
        file.cells(stateOf(job), submit, submit, "None", origin + run.end(), 0, job.limitMinutes(), "None assigned");
        file.endRow(tres(job, null), "", "", 0, "", job.name());
    }

    /** Writes the job row and its steps, and gives the peak utilization that they imply. */
    private double addAttempt(SyntheticRun run, int attempt, @Nullable GpuModel model, String comment) {
        SyntheticJob job = run.job();
        boolean last = attempt == job.attempts() - 1;
        int seconds = job.runSeconds().get(attempt);
        long start = origin + run.startOf(attempt);
        long end = start + seconds;
        // Slurm gives a requeued job a new submission time.
        long submit = origin + (attempt == 0 ? job.submit() : run.endOf(attempt - 1));
        beginRow(job, "").cells(job.userName(), job.account(), model == null ? "cpu" : model.gres());
        file.cells(last ? stateOf(job) : "REQUEUED", submit, submit, start, end, seconds, job.limitMinutes());
        file.endRow(nodeList(run), tres(job, null), tres(job, model), "", 0, comment, job.name());

        long peakSum = 0;
        for (int gpu = 0; gpu < job.size(); gpu++) {
            peakSum += Math.round(job.use().peakOf(gpu) * 100);
        }
        // A job on several nodes does its work in a step that srun starts a little later.
        boolean launched = job.size() > 8 && seconds > 60;
        int workSeconds = launched ? seconds - 10 : seconds;
        String state = last && job.outcome() == SyntheticOutcome.COMPLETED ? "COMPLETED" : "CANCELLED";
        addStep(run, model, new Step("batch", "batch", state, start, end, launched ? 0 : peakSum));
        addStep(run, model, new Step("extern", "extern", "COMPLETED", start, end, 0));
        if (launched) {
            addStep(run, model, new Step("0", "python", state, end - workSeconds, end, peakSum));
        }
        return job.size() == 0 ? 0 : peakSum / 100.0 * workSeconds / ((double) job.size() * seconds);
    }

    private void addStep(SyntheticRun run, @Nullable GpuModel model, Step step) {
        SyntheticJob job = run.job();
        String usage = "energy=0,fs/disk=48213" + (job.size() == 0 ? "" : ",gres/gpuutil=" + step.peakPercentSum())
                + ",mem=2147483648,pages=0";
        beginRow(job, "." + step.id()).cells("", job.account(), "", step.state());
        file.cells(step.start(), step.start(), step.start(), step.end(), step.end() - step.start(), "");
        file.endRow(nodeList(run), "", tres(job, model), usage, 0, "", step.name());
    }

    private TextFile beginRow(SyntheticJob job, String stepSuffix) {
        rows++;
        long rawId = FIRST_ID + job.number();
        String id = job.arrayTask() < 0 ? Long.toString(rawId) : (rawId - job.arrayTask()) + "_" + job.arrayTask();
        return file.cells("synthetic", id + stepSuffix, rawId + stepSuffix);
    }

    private static String stateOf(SyntheticJob job) {
        return job.outcome() == SyntheticOutcome.CANCELLED
                ? "CANCELLED by " + (5001 + job.user())
                : job.outcome().name();
    }

    private static String tres(SyntheticJob job, @Nullable GpuModel model) {
        int cpus = 8 * Math.max(1, job.size());
        String typed = model == null ? "" : ",gres/gpu:" + model.gres() + "=" + job.size();
        String gpus = job.size() == 0 ? "" : typed + ",gres/gpu=" + job.size();
        return "billing=" + cpus + ",cpu=" + cpus + gpus + ",mem=" + cpus * 8192 + "M,node="
                + Math.max(1, job.size() / 8);
    }

    /** Slurm's short form, such as {@code g[01-02,05]}. */
    private static String nodeList(SyntheticRun run) {
        List<Integer> nodes = run.machines();
        if (nodes.size() < 2) {
            return nodes.isEmpty() ? "c01" : GpuModel.nodeName(nodes.get(0));
        }
        StringBuilder list = new StringBuilder("g");
        for (int place = 0; place < nodes.size(); place++) {
            int node = nodes.get(place);
            boolean follows = nodes.contains(node - 1);
            if (!follows || !nodes.contains(node + 1)) {
                list.append(place == 0 ? '[' : follows ? '-' : ',')
                        .append(GpuModel.nodeName(node).substring(1));
            }
        }
        return list.append(']').toString();
    }
}
