package dev.headroom.analysis.efficiency;

import dev.headroom.model.Job;
import dev.headroom.result.JobScore;
import org.jspecify.annotations.Nullable;

/** A job with its use on the headline's basis, scored once for all the figures of a pass. */
public record ScoredJob(Job job, @Nullable JobUse use, JobScore score) {
    static ScoredJob of(Job job, Scorer scorer) {
        JobUse use = scorer.use(job, scorer.basis());
        return new ScoredJob(job, use, scorer.score(job, use));
    }
}
