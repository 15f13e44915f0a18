package dev.headroom.tools.generate;

import java.util.Set;

/**
 * A GPU of the invented Slurm cluster.
 *
 * @param gres the name in Slurm, which is also its partition's
 */
record GpuModel(String gres, String product, int memoryMib, int idleWatts, int ratedWatts) {
    static final GpuModel A100 = new GpuModel("a100", "NVIDIA A100-SXM4-80GB", 81_920, 62, 400);
    private static final GpuModel H100 = new GpuModel("h100", "NVIDIA H100 80GB HBM3", 81_559, 76, 700);

    private static final Set<String> APPLICATIONS_ON_H100 = Set.of("llm-pretrain", "llm-finetune");

    /** The same cluster with a partition for each model, which its applications ask for. */
    static Machines partitionedCluster(int nodes) {
        return cluster(nodes).inPools(job -> askedFor(job).equals(A100) ? 0 : 1);
    }

    static GpuModel askedFor(SyntheticJob job) {
        return APPLICATIONS_ON_H100.contains(job.application().name()) ? H100 : A100;
    }

    /** Nodes of eight GPUs, five in eight of them with A100s. */
    static Machines cluster(int nodes) {
        return new Machines(nodes, node -> 8, node -> node < nodes * 5 / 8 ? 0 : 1);
    }

    static GpuModel of(Machines cluster, SyntheticRun run) {
        return cluster.kindOf(run.devices().get(0).machine()) == 0 ? A100 : H100;
    }

    static String nodeName(int node) {
        return (node < 9 ? "g0" : "g") + (node + 1);
    }

    /** A busy GPU seldom draws all of its rating. */
    double wattsAt(double utilization) {
        return idleWatts + 0.88 * (ratedWatts - idleWatts) * utilization;
    }
}
