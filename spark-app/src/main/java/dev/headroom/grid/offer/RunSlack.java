package dev.headroom.grid.offer;

import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Advice;
import dev.headroom.result.JobScore;
import org.jspecify.annotations.Nullable;

/**
 * What a run could have done without. Right-sizing and ending idle jobs go by this alone.
 *
 * @param firmSize on firm advice, and {@code advisedSize} on any
 * @param idleMillis its longest stretch without work; null where that was not measured
 */
record RunSlack(
        double firmSize, double advisedSize, @Nullable Long idleMillis) {
    /** @param score null where no scenario follows its advice */
    static RunSlack of(@Nullable JobScore score, Run run, long runMillis, double size) {
        double advised = score == null || score.advisedGpus() == null ? size : Math.min(size, score.advisedGpus());
        Measurement found = run.mean() != null ? run.mean() : run.peak();
        Long idle = null;
        if (found != null && found.utilization() == 0) {
            idle = runMillis;
        } else if (found != null && found.longestIdleSeconds() != null) {
            idle = Math.min(runMillis, Math.round(1000 * found.longestIdleSeconds()));
        }
        return new RunSlack(score != null && score.advice() == Advice.FIRM ? advised : size, advised, idle);
    }
}
