package dev.headroom.grid.offer;

import dev.headroom.analysis.advice.IdleStretches;
import dev.headroom.analysis.advice.Verdict;
import dev.headroom.core.Numbers;
import dev.headroom.model.Run;
import org.jspecify.annotations.Nullable;

/**
 * What a run could have done without. Right-sizing and ending idle jobs go by this alone.
 *
 * @param firmSize on firm advice, and {@code advisedSize} on any; 0 for a run that needs no GPU
 * @param idle null where idle time was not measured
 */
record RunSlack(
        double firmSize, double advisedSize, @Nullable IdleStretches idle) {

    /** @param verdict that of the run's job */
    static RunSlack of(Verdict verdict, Run run, double size) {
        return new RunSlack(
                Math.min(size, Numbers.ceil(size * verdict.firmGpuShare())),
                verdict.advisedGpus() == null ? size : Math.min(size, verdict.advisedGpus()),
                IdleStretches.of(run));
    }

    /** Returns the work at risk if a timeout would have ended the run before it was done, and else null. */
    @Nullable
    Double workKilledBy(long timeoutMillis) {
        return idle != null && 1000 * idle.earlierSeconds() > timeoutMillis ? idle.workGpuHours() : null;
    }
}
