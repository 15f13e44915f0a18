package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.model.Job;
import dev.headroom.result.Action;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import dev.headroom.result.UsePattern;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** The sums of one kind of change over one subject's jobs. */
final class RemedyTotals implements Serializable {
    private static final long serialVersionUID = 1L;

    private enum Figure {
        JOBS,
        ALLOCATED,
        UNDER_QUOTA,
        REQUESTED,
        USED,
        ANALYZED,
        FLAGGED,
        KWH,
        JOBS_WITH_KWH,
        GPU_COST,
        JOBS_WITH_PRICE
    }

    private record Resize(double from, double to) implements Serializable {}

    private final Sums<Figure> before = new Sums<>(Figure.class);
    private final Sums<Figure> firm = new Sums<>(Figure.class);
    private final Sums<Figure> most = new Sums<>(Figure.class);
    private final Map<Resize, ExactSum> hoursByResize = new HashMap<>();
    private final Map<UsePattern, ExactSum> hoursByPattern = new TreeMap<>();

    private final TypicalJobs typical = new TypicalJobs();

    void add(Job job, Remedies.Scored original, Remedies.Trial trial) {
        add(before, original);
        add(firm, trial.firm());
        add(most, trial.most());
        JobScore score = requireNonNull(original.score());
        sum(hoursByResize, new Resize(Math.rint(100 * score.requestedGpus()) / 100, trial.advisedGpus()))
                .add(requireNonNullElse(score.savingGpuHours(), score.gpuHoursAllocated()));
        if (trial.kind() == score.remedy()) {
            typical.add(job, requireNonNull(score.savingGpuHours()));
        } else if (!job.runs().isEmpty()) {
            typical.add(job, score.gpuHoursAllocated());
        }
        if (trial.pattern() != null) {
            sum(hoursByPattern, trial.pattern()).add(requireNonNullElse(score.gpuHoursWasted(), 0.0));
        }
    }

    private static void add(Sums<Figure> sums, Remedies.Scored scored) {
        JobScore score = scored.score();
        if (score != null) {
            sums.add(Figure.JOBS, 1);
            sums.add(Figure.ALLOCATED, score.gpuHoursAllocated());
            sums.add(Figure.UNDER_QUOTA, scored.underQuota() ? score.gpuHoursAllocated() : 0);
            sums.add(Figure.KWH, requireNonNullElse(scored.kwh(), 0.0));
            sums.add(Figure.JOBS_WITH_KWH, scored.kwh() == null ? 0 : 1);
            sums.add(Figure.GPU_COST, score.gpuHoursAllocated() * requireNonNullElse(scored.perGpuHour(), 0.0));
            sums.add(Figure.JOBS_WITH_PRICE, scored.perGpuHour() == null ? 0 : 1);
            if (score.utilization() != null && score.basis() != Basis.ASSUMED) {
                sums.add(Figure.REQUESTED, score.gpuHoursRequested());
                sums.add(Figure.USED, requireNonNull(score.gpuHoursUsed()));
                sums.add(Figure.ANALYZED, 1);
                sums.add(Figure.FLAGGED, score.flagged() ? 1 : 0);
            }
        }
    }

    private static <K> ExactSum sum(Map<K, ExactSum> sums, K key) {
        return sums.computeIfAbsent(key, any -> new ExactSum());
    }

    RemedyTotals merge(RemedyTotals other) {
        before.merge(other.before);
        firm.merge(other.firm);
        most.merge(other.most);
        typical.merge(other.typical);
        other.hoursByResize.forEach(
                (resize, hours) -> sum(hoursByResize, resize).add(hours));
        other.hoursByPattern.forEach(
                (pattern, hours) -> sum(hoursByPattern, pattern).add(hours));
        return this;
    }

    Finding finding(Action.Kind kind, Finding.Subject subject) {
        Resize usual = Collections.max(
                hoursByResize.keySet(),
                Comparator.<Resize>comparingDouble(
                                resize -> sum(hoursByResize, resize).value())
                        .thenComparingDouble(Resize::from)
                        .thenComparingDouble(Resize::to));

        return new Finding(
                kind,
                hoursByPattern.keySet().stream()
                        .max(Comparator.comparingDouble(
                                pattern -> sum(hoursByPattern, pattern).value()))
                        .orElse(null),
                subject,
                before.count(Figure.JOBS),
                before.of(Figure.ALLOCATED),
                before.ratio(Figure.USED, Figure.REQUESTED),
                usual.from,
                usual.to,
                saving(firm),
                saving(most),
                typical.median());
    }

    private Finding.Saving saving(Sums<Figure> after) {
        ToDoubleFunction<Figure> drop = figure -> Numbers.tidy(before.of(figure) - after.of(figure));
        return new Finding.Saving(
                drop.applyAsDouble(Figure.ALLOCATED),
                drop.applyAsDouble(Figure.UNDER_QUOTA),
                drop.applyAsDouble(Figure.REQUESTED),
                drop.applyAsDouble(Figure.USED),
                Math.round(drop.applyAsDouble(Figure.ANALYZED)),
                Math.round(drop.applyAsDouble(Figure.FLAGGED)),
                before.count(Figure.JOBS_WITH_PRICE) == 0 ? null : drop.applyAsDouble(Figure.GPU_COST),
                before.count(Figure.JOBS_WITH_KWH) == 0 ? null : drop.applyAsDouble(Figure.KWH),
                0);
    }
}
