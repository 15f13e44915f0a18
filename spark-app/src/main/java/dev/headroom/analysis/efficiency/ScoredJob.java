package dev.headroom.analysis.efficiency;

import dev.headroom.analysis.advice.JobUse;
import dev.headroom.analysis.advice.Verdict;
import dev.headroom.model.Job;
import dev.headroom.result.JobScore;
import org.jspecify.annotations.Nullable;

/** A job with its use on the headline's basis, scored once for all the figures of a pass. */
public record ScoredJob(Job job, @Nullable JobUse use, Verdict verdict, JobScore score) {}
