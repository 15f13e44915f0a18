package dev.headroom.analysis.assessment;

import dev.headroom.core.Numbers;
import dev.headroom.model.Job;
import dev.headroom.result.Assessment;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Waits in the queue, by job size. */
final class WaitTotals implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int MOST_GPUS_OF_SMALL = 2;
    private static final int LEAST_GPUS_OF_LARGE = 8;

    private final DurationPercentiles small = new DurationPercentiles();
    private final DurationPercentiles middling = new DurationPercentiles();
    private final DurationPercentiles large = new DurationPercentiles();
    private final DurationPercentiles runs = new DurationPercentiles();
    final Histogram histogram = new Histogram(0, 60, 600, 3600, 6 * 3600, 24 * 3600);

    void add(Job job) {
        Double wait = job.waitSeconds();
        if (wait != null && job.ran()) {
            DurationPercentiles larger = Numbers.below(job.gpus(), LEAST_GPUS_OF_LARGE) ? middling : large;
            (Numbers.below(MOST_GPUS_OF_SMALL, job.gpus()) ? larger : small).add(wait);
            runs.add(job.runSeconds());
            histogram.add(wait, true, job.gpuHours());
        }
    }

    void merge(WaitTotals other) {
        small.merge(other.small);
        middling.merge(other.middling);
        large.merge(other.large);
        runs.merge(other.runs);
        histogram.merge(other.histogram);
    }

    private DurationPercentiles all() {
        return new DurationPercentiles().merge(small).merge(middling).merge(large);
    }

    @Nullable
    QueueTimes queue() {
        DurationPercentiles all = all();
        return all.count() == 0
                ? null
                : new QueueTimes(
                        all.percentile(0.5),
                        all.mean(),
                        all.percentile(0.1),
                        all.percentile(0.9),
                        runs.percentile(0.5),
                        small.count() == 0 ? null : small.percentile(0.5),
                        large.count() == 0 ? null : large.percentile(0.5));
    }

    List<Assessment.Waits> bySize() {
        return Stream.of(
                        Map.entry("up to 2", small),
                        Map.entry("3-7", middling),
                        Map.entry("8 or more", large),
                        Map.entry("all", all()))
                .filter(size -> size.getValue().count() > 0)
                .map(size -> new Assessment.Waits(
                        size.getKey(),
                        size.getValue().count(),
                        size.getValue().percentile(0.5),
                        size.getValue().percentile(0.9)))
                .toList();
    }
}
