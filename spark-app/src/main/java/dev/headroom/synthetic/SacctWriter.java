package dev.headroom.synthetic;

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
    private static final String CLUSTER = "synthetic|";
    private static final long FIRST_ID = 100_000;
    private static final double JOBSTATS_SHARE = 0.15;

    private final TextFile file;
    private final @Nullable DcgmWriter dcgm;
    private final Machines cluster;
    private final long origin;
    private final Truth truth;
    private long rows;

    private SacctWriter(TextFile file, @Nullable DcgmWriter dcgm, Machines cluster, long origin, Truth truth) {
        this.file = file;
        this.dcgm = dcgm;
        this.cluster = cluster;
        this.origin = origin;
        this.truth = truth;
    }

    static Answers write(Plan plan, Folder folder) {
        Machines cluster = GpuModel.cluster(plan.machines());
        Truth truth = new Truth();
        try (TextFile file = folder.create(FILE).add(HEADER);
                DcgmWriter dcgm = plan.has(Plan.Option.DCGM) ? new DcgmWriter(folder, plan.origin(), truth) : null) {
            SacctWriter writer = new SacctWriter(file, dcgm, cluster, plan.origin(), truth);
            Scheduler.play(plan.workload(cluster), cluster, writer::add);
            return new Answers(truth, null, Map.of("capacity", cluster.slots(), "job_rows", writer.rows));
        }
    }

    private void add(Run run) {
        Job job = run.job();
        if (!job.started()) {
            addUnstarted(run);
        }
        GpuModel model = run.devices().isEmpty() ? null : GpuModel.of(cluster, run);
        List<Truth.@Nullable Reading> sampled = dcgm == null || model == null
                ? Collections.nCopies(job.attempts(), null)
                : dcgm.add(run, FIRST_ID + job.number(), model);
        boolean hasJobstats = Dice.uniformAt(job.seed(), 0) < JOBSTATS_SHARE;
        List<Truth.Attempt> attempts = new ArrayList<>();
        for (int attempt = 0; attempt < job.attempts(); attempt++) {
            Jobstats jobstats = hasJobstats && model != null ? Jobstats.of(run, attempt, model) : Jobstats.ABSENT;
            double peak = addAttempt(run, attempt, model, jobstats.comment());
            Truth.Reading mean = sampled.get(attempt) == null ? jobstats.reading() : sampled.get(attempt);
            attempts.add(
                    new Truth.Attempt(job.size(), job.runSeconds().get(attempt), mean, new Truth.Reading(peak, null)));
        }
        if (job.size() > 0) {
            truth.add(job.outcome(), attempts, job.limitMinutes(), job.name());
        }
    }

    private void addUnstarted(Run run) {
        Job job = run.job();
        long submit = origin + job.submit();
        beginRow(job, "").add(job.userName()).add('|').add(job.account()).add('|');
        file.add(job.size() == 0 ? "cpu" : GpuModel.A100.gres())
                .add('|')
                .add(stateOf(job))
                .add('|');
        file.add(submit)
                .add('|')
                .add(submit)
                .add("|None|")
                .add(origin + run.end())
                .add("|0|");
        file.add(job.limitMinutes()).add("|None assigned|").add(tres(job, null)).add("|||0||");
        file.add(job.name()).add('\n');
    }

    /** Writes the job row and its steps, and gives the peak utilization that they imply. */
    private double addAttempt(Run run, int attempt, @Nullable GpuModel model, String comment) {
        Job job = run.job();
        boolean last = attempt == job.attempts() - 1;
        int seconds = job.runSeconds().get(attempt);
        long start = origin + run.startOf(attempt);
        // Slurm gives a requeued job a new submission time.
        long submit = origin + (attempt == 0 ? job.submit() : run.endOf(attempt - 1));
        String place = '|' + nodeList(run) + '|';
        String allocated = tres(job, model);
        beginRow(job, "").add(job.userName()).add('|').add(job.account()).add('|');
        file.add(model == null ? "cpu" : model.gres())
                .add('|')
                .add(last ? stateOf(job) : "REQUEUED")
                .add('|');
        file.add(submit)
                .add('|')
                .add(submit)
                .add('|')
                .add(start)
                .add('|')
                .add(start + seconds)
                .add('|');
        file.add(seconds)
                .add('|')
                .add(job.limitMinutes())
                .add(place)
                .add(tres(job, null))
                .add('|');
        file.add(allocated).add("||0|").add(comment).add('|').add(job.name()).add('\n');

        long peakSum = 0;
        for (int gpu = 0; gpu < job.size(); gpu++) {
            peakSum += Math.round(job.use().peakOf(gpu) * 100);
        }
        // A job on several nodes does its work in a step that srun starts a little later.
        boolean launched = job.size() > 8 && seconds > 60;
        int workSeconds = launched ? seconds - 10 : seconds;
        String state = last && job.outcome() == Outcome.COMPLETED ? "COMPLETED" : "CANCELLED";
        String resources = place + '|' + allocated + '|';
        addStep(job, "batch", state, start, seconds, resources + usage(job, launched ? 0 : peakSum));
        addStep(job, "extern", "COMPLETED", start, seconds, resources + usage(job, 0));
        if (launched) {
            addStep(job, "0", state, start + seconds - workSeconds, workSeconds, resources + usage(job, peakSum));
        }
        return job.size() == 0 ? 0 : peakSum / 100.0 * workSeconds / ((double) job.size() * seconds);
    }

    private void addStep(Job job, String step, String state, long start, int seconds, String resources) {
        beginRow(job, "." + step)
                .add('|')
                .add(job.account())
                .add("||")
                .add(state)
                .add('|');
        file.add(start)
                .add('|')
                .add(start)
                .add('|')
                .add(start)
                .add('|')
                .add(start + seconds)
                .add('|');
        file.add(seconds)
                .add('|')
                .add(resources)
                .add("|0||")
                .add(step.equals("0") ? "python" : step)
                .add('\n');
    }

    private TextFile beginRow(Job job, String stepSuffix) {
        rows++;
        long rawId = FIRST_ID + job.number();
        file.add(CLUSTER);
        if (job.arrayTask() < 0) {
            file.add(rawId);
        } else {
            file.add(rawId - job.arrayTask()).add('_').add(job.arrayTask());
        }
        return file.add(stepSuffix).add('|').add(rawId).add(stepSuffix).add('|');
    }

    private static String stateOf(Job job) {
        return job.outcome() == Outcome.CANCELLED
                ? "CANCELLED by " + (5001 + job.user())
                : job.outcome().name();
    }

    private static String tres(Job job, @Nullable GpuModel model) {
        int cpus = 8 * Math.max(1, job.size());
        String typed = model == null ? "" : ",gres/gpu:" + model.gres() + "=" + job.size();
        String gpus = job.size() == 0 ? "" : typed + ",gres/gpu=" + job.size();
        return "billing=" + cpus + ",cpu=" + cpus + gpus + ",mem=" + cpus * 8192 + "M,node="
                + Math.max(1, job.size() / 8);
    }

    private static String usage(Job job, long peakPercentSum) {
        return "energy=0,fs/disk=48213" + (job.size() == 0 ? "" : ",gres/gpuutil=" + peakPercentSum)
                + ",mem=2147483648,pages=0";
    }

    /** Slurm's short form, such as {@code g[01-02,05]}. */
    private static String nodeList(Run run) {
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
