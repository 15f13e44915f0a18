package dev.headroom.analysis.assessment;

import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Sums;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.result.Action;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One subject's time limits beside its longest run. */
final class LimitTotals implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double QUARTER_HOUR = 900;

    /**
     * When a shorter limit is advised.
     *
     * @param margin the new limit over the longest run
     * @param leastRuns how many completed jobs it takes to trust the longest
     * @param paddedShare a limit is padded when the longest run took less than this share of it
     */
    record Rule(double margin, int leastRuns, double paddedShare) implements Serializable {
        static Rule of(Settings settings, AceSettings rules) {
            return new Rule(
                    settings.number("assess.atlas.limit-margin", 1, 100),
                    settings.integer("assess.atlas.limit-least-runs", 1, Integer.MAX_VALUE),
                    rules.paddedLimitShare());
        }
    }

    private enum Figure {
        JOBS,
        GPUS,
        GPU_HOURS
    }

    private final Map<Double, Sums<Figure>> byLimit = new TreeMap<>();
    private double longestSeconds;
    private long completed;

    void add(Job job) {
        job.runs().forEach(run -> longestSeconds = Math.max(longestSeconds, run.seconds()));
        if (job.ran() && job.limitSeconds() != null) {
            completed += job.state() == JobState.COMPLETED ? 1 : 0;
            Sums<Figure> sums = byLimit.computeIfAbsent(job.limitSeconds(), any -> new Sums<>(Figure.class));
            sums.add(Figure.JOBS, 1);
            sums.add(Figure.GPUS, job.gpus());
            sums.add(Figure.GPU_HOURS, job.gpuHours());
        }
    }

    void merge(LimitTotals other) {
        other.byLimit.forEach((limit, sums) -> byLimit.merge(limit, sums, Sums::merge));
        longestSeconds = Math.max(longestSeconds, other.longestSeconds);
        completed += other.completed;
    }

    /** The advised limit would have stopped none of the subject's runs, so the whole gain is firm. */
    Optional<Finding> finding(Finding.Subject subject, Rule rule) {
        double advised = QUARTER_HOUR * Numbers.ceil(longestSeconds * rule.margin / QUARTER_HOUR);
        Map<Double, Double> savedByLimit = new TreeMap<>();
        Sums<Figure> changed = new Sums<>(Figure.class);
        byLimit.forEach((limit, sums) -> {
            if (limit > advised) {
                savedByLimit.put(limit, sums.of(Figure.GPUS) * (limit - advised) / 3600);
                changed.merge(sums);
            }
        });
        if (completed < rule.leastRuns
                || savedByLimit.keySet().stream()
                        .noneMatch(limit -> Numbers.below(longestSeconds / limit, rule.paddedShare))) {
            return Optional.empty();
        }
        double usual = Collections.max(savedByLimit.entrySet(), Map.Entry.comparingByValue())
                .getKey();
        Finding.Saving saving = Finding.Saving.ofReserved(
                savedByLimit.values().stream().mapToDouble(Double::doubleValue).sum());
        return Optional.of(new Finding(
                Action.Kind.TIME_LIMITS,
                null,
                subject,
                changed.count(Figure.JOBS),
                changed.of(Figure.GPU_HOURS),
                null,
                usual,
                advised,
                saving,
                saving,
                null));
    }
}
