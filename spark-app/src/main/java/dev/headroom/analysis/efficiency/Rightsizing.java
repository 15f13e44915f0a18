package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Advice;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Advice on a job's number of GPUs, and the guards against bad advice. */
public record Rightsizing(
        double targetUtilization,
        boolean powerOfTwo,
        double memoryLimit,
        double firmSampleCoverage,
        double leastSampleCoverage)
        implements Serializable {

    /** The share of its memory that a process may take just by opening a GPU. */
    private static final double CONTEXT_MEMORY = 0.05;

    /** {@code gpus} is null where the advice is withheld; {@code firmGpus} of those to give up did no work. */
    record Verdict(Advice advice, @Nullable Integer gpus, double firmGpus) {}

    /** From each GPU's own use where some were seen idle, else from a flagged job's mean. Nothing where it needs all. */
    Optional<Verdict> advise(JobUse use, boolean flagged, boolean usuallyRunsWell) {
        int idle = wellWatched(use.sampleCoverage()) ? requireNonNullElse(use.idleGpus(), 0) : 0;
        boolean byGpu = idle > 0 && idle < requireNonNullElse(use.measuredGpus(), 0);
        if (!byGpu && !flagged) {
            return Optional.empty();
        }
        double memory = requireNonNullElse(use.memoryShare(), 0.0) * use.gpus() - (byGpu ? idle * CONTEXT_MEMORY : 0);
        double work = byGpu ? use.gpus() - idle : use.utilization() * use.gpus() / targetUtilization;
        // Utilization says nothing of the video engines, so a GPU on which they work is needed.
        int needed = (int) Math.max(Math.max(1, requireNonNullElse(use.videoGpus(), 0)), Numbers.ceil(work));
        int advised = powerOfTwo && Integer.bitCount(needed) > 1 ? 2 * Integer.highestOneBit(needed) : needed;
        if (!Numbers.below(advised, use.gpus())) {
            return Optional.empty();
        }
        Advice guard = guard(use, Numbers.below(advised, memory), flagged && usuallyRunsWell);
        if (guard != null) {
            return Optional.of(new Verdict(guard, null, 0));
        }
        double surplus = use.gpus() - advised;
        double firm = Math.min(surplus, Math.max(0, idle - requireNonNullElse(use.inferredIdleGpus(), 0)));
        return Optional.of(new Verdict(Numbers.below(firm, surplus) ? Advice.UPPER_BOUND : Advice.FIRM, advised, firm));
    }

    /** Whether so few of a job's samples are present that it must not be named or advised. */
    public boolean tooFewSamples(@Nullable Double sampleCoverage) {
        return sampleCoverage != null && Numbers.below(sampleCoverage, leastSampleCoverage);
    }

    /** Whether enough of a job's samples are present to call a GPU idle for sure. */
    public boolean wellWatched(@Nullable Double sampleCoverage) {
        return sampleCoverage == null || !Numbers.below(sampleCoverage, firmSampleCoverage);
    }

    private @Nullable Advice guard(JobUse use, boolean tooLarge, boolean usuallyRunsWell) {
        if (tooFewSamples(use.sampleCoverage())) {
            return Advice.WITHHELD_FEW_SAMPLES;
        }
        if (Numbers.below(memoryLimit, requireNonNullElse(use.memoryShare(), 0.0))) {
            return Advice.WITHHELD_MEMORY_HIGH;
        }
        if (tooLarge) {
            return Advice.WITHHELD_MEMORY_WOULD_NOT_FIT;
        }
        return usuallyRunsWell ? Advice.WITHHELD_USUALLY_RUNS_WELL : null;
    }
}
