package dev.headroom.tools.generate;

import static dev.headroom.tools.generate.TraceSpelling.hashed;
import static dev.headroom.tools.generate.TraceSpelling.time;

import java.util.List;
import java.util.Map;

/** SenseTime's four clusters, each with its job log and its GPUs by day and virtual cluster. */
final class HeliosWriter {
    private static final String HEADER =
            "job_id,user,vc,gpu_num,cpu_num,node_num,state,submit_time,start_time,end_time,duration,queue\n";
    private static final int GPUS_PER_NODE = 8;

    /** A cluster's jobs and nodes at scale 1. Job ids repeat from one cluster to the next, as in the real trace. */
    private record Cluster(String name, long jobs, int nodes) {}

    private static final List<Cluster> CLUSTERS = List.of(
            new Cluster("Earth", 873_000, 143),
            new Cluster("Saturn", 1_753_273, 262),
            new Cluster("Uranus", 490_000, 264),
            new Cluster("Venus", 246_708, 133));

    private HeliosWriter() {}

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        ClusterShape whole = plan.layout().shape();
        Truth truth = new Truth();
        long fullJobsSoFar = 0;
        long jobsSoFar = 0;
        int capacity = 0;
        for (Cluster cluster : CLUSTERS) {
            fullJobsSoFar += cluster.jobs();
            long jobs = plan.jobs() * fullJobsSoFar / whole.jobs() - jobsSoFar;
            jobsSoFar += jobs;
            if (jobs == 0) {
                continue;
            }
            ClusterShape shape = new ClusterShape(
                    cluster.jobs(), whole.days(), cluster.nodes(), GPUS_PER_NODE, whole.load(), whole.mix());
            Machines nodes = new Machines(shape.machinesFor(jobs, plan.days()), node -> GPUS_PER_NODE, node -> 0);
            long seed = SeededRandom.hash(plan.seed(), cluster.jobs());
            Workload workload = Workload.of(shape, jobs, plan.firstDay(), plan.days(), nodes.slots(), seed);
            try (TextFile log =
                    folder.create(cluster.name() + "/cluster_log.csv").add(HEADER)) {
                BackfillQueue.play(workload, nodes, run -> add(log, run, plan.origin(), truth));
            }
            writeCapacity(folder.create(cluster.name() + "/cluster_gpu_number.csv"), plan, nodes);
            capacity += nodes.slots();
        }
        return new TrueAnswers(truth, null, capacity, plan.jobs(), Map.of());
    }

    private static void add(TextFile log, SyntheticRun run, long origin, Truth truth) {
        SyntheticJob job = run.job();
        long seconds = run.end() - run.start();
        SyntheticOutcome outcome =
                job.outcome() == SyntheticOutcome.OUT_OF_MEMORY ? SyntheticOutcome.FAILED : job.outcome();
        log.cells(
                700_000 + job.number(),
                "u" + hashed(job.user(), 4),
                virtualCluster(job.application().team()));
        log.cells(job.size(), 4 * Math.max(1, job.size()), Math.max(1, job.size() / GPUS_PER_NODE), outcome);
        log.cells(time(origin + job.submit()), time(origin + run.start()), time(origin + run.end()));
        log.endRow(seconds, run.start() - job.submit());
        if (job.size() > 0) {
            truth.add(outcome, job.started() ? List.of(Truth.Attempt.unmeasured(job.size(), seconds)) : List.of());
        }
    }

    /** The virtual clusters trade nodes from week to week, while the total stays the same. */
    private static void writeCapacity(TextFile file, GenerationPlan plan, Machines nodes) {
        int teams = Application.ACCOUNTS.size();
        try (file) {
            file.cells("date");
            for (int team = 0; team < teams; team++) {
                file.cells(virtualCluster(team));
            }
            file.endRow("total");
            for (int day = 0; day <= plan.days(); day++) {
                file.cells(plan.firstDay().plusDays(day));
                for (int team = 0; team < teams; team++) {
                    file.cells((nodes.count() + (team + day / 7) % teams) / teams * GPUS_PER_NODE);
                }
                file.endRow(nodes.slots());
            }
        }
    }

    private static String virtualCluster(int team) {
        return "vc" + hashed(team, 3);
    }
}
