package dev.headroom.tools.generate;

import dev.headroom.core.Storage;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * The small trace of {@code headroom demo}: three weeks of a Slurm cluster with DCGM readings of utilization, power and
 * memory every 15 minutes. Times are Unix times, from Monday 3 March 2025 in UTC.
 *
 * <p>Call {@link #write} with a folder of the trace's own, then read {@link #accounting} as the input with
 * {@link #telemetry} as its telemetry. The cluster has {@link #CAPACITY_GPUS} GPUs, which recorded starts never exceed:
 * 80 A100s (400 W) in partition {@code a100} and 48 H100s (700 W) in {@code h100}, eight to a node, each with its own queue. Some job names end
 * in a release, such as {@code llm-finetune-v1.4}, which changes in the middle of the trace.
 */
public record DemoTrace(Path accounting, Path telemetry) {
    public static final int CAPACITY_GPUS = 128;

    /** Writes the same trace each time, replacing an earlier one. */
    public static DemoTrace write(Storage storage, Path folder) {
        Generator.generate(
                GenerationPlan.ofScale(TraceLayout.SACCT, 1, null, 1, Set.of(GenerationPlan.Option.DCGM)),
                storage,
                folder);
        return new DemoTrace(new Path(folder, SacctWriter.FILE), new Path(folder, DcgmWriter.FOLDER));
    }
}
