package dev.headroom.model;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a Slurm attempt, whose peaks bound its use of its GPUs. They are kept with the attempt because an export
 * shows only the steps that ran within its window.
 *
 * @param devices the attempt's whole GPUs and MIG slices, one each
 * @param numberedInTurn whether its steps are numbered 0, 1, 2 and so on, so that a hole shows one to be missing
 * @param unseenBefore the seconds at its start in which steps may have run that no export shows; they count as fully used
 * @param unseenAfter the same at its end
 * @param steps each once, in the order of their names
 */
public record StepPeaks(
        double devices,
        boolean sliced,
        boolean numberedInTurn,
        double unseenBefore,
        double unseenAfter,
        List<Step> steps)
        implements Serializable {
    private static final Comparator<Step> BY_PROGRESS = Comparator.<Step, Boolean>comparing(step -> !step.pending())
            .thenComparing(Step::seconds)
            .thenComparing(Step::peakPercent, Comparator.nullsFirst(Comparator.naturalOrder()));

    /**
     * What a step's row says.
     *
     * @param peakPercent the sum of its tasks' peaks over its GPUs
     * @param pending whether it has a figure that is not known: it still runs, or the figure is impossible
     */
    public record Step(
            String name, double seconds, @Nullable Double peakPercent, boolean pending) implements Serializable {
        /** Started by srun, unlike batch and extern, which last as long as the job. */
        public boolean numbered() {
            return name.length() < 10 && name.chars().allMatch(sign -> sign >= '0' && sign <= '9');
        }
    }

    /** With more sightings of its steps, each step as it was last seen. */
    public StepPeaks with(List<Step> more) {
        Map<String, Step> byName = new TreeMap<>();
        Stream.concat(steps.stream(), more.stream())
                .forEach(step -> byName.merge(step.name(), step, BinaryOperator.maxBy(BY_PROGRESS)));
        return new StepPeaks(devices, sliced, numberedInTurn, unseenBefore, unseenAfter, List.copyOf(byName.values()));
    }

    /** With what another export shows, which may have been made earlier. */
    public StepPeaks plus(StepPeaks other, boolean sameEnd) {
        double after = sameEnd ? Math.min(unseenAfter, other.unseenAfter) : unseenAfter;
        return new StepPeaks(devices, sliced, numberedInTurn, Math.min(unseenBefore, other.unseenBefore), after, steps)
                .with(other.steps);
    }

    /** Joins the two parts of an attempt that {@code sacct -T} cut. A step in both ran through the seconds between them. */
    StepPeaks followedBy(StepPeaks later, double secondsBetween) {
        Map<String, Step> byName = new TreeMap<>();
        Stream.concat(steps.stream(), later.steps.stream())
                .forEach(step -> byName.merge(
                        step.name(),
                        step,
                        (first, second) -> new Step(
                                first.name(),
                                first.seconds() + secondsBetween + second.seconds(),
                                ObjectUtils.max(first.peakPercent(), second.peakPercent()),
                                second.pending())));
        return new StepPeaks(
                devices, sliced, numberedInTurn, unseenBefore, later.unseenAfter, List.copyOf(byName.values()));
    }

    public boolean hasPeaks() {
        return steps.stream().anyMatch(step -> step.peakPercent() != null);
    }

    /** Whether a step that no export shows is known to have run. */
    public boolean incomplete() {
        int count = 0;
        int highest = -1;
        for (Step step : steps) {
            if (step.numbered()) {
                count++;
                highest = Math.max(highest, Integer.parseInt(step.name()));
            }
        }
        return numberedInTurn && highest >= count;
    }

    /** The most of its GPU time that the attempt can have used; null where the steps set no bound. */
    public @Nullable Double bound(double runSeconds) {
        if (!hasPeaks() || incomplete() || steps.stream().anyMatch(Step::pending)) {
            return null;
        }
        double gpuSeconds = 0;
        boolean blind = false;
        for (Step step : steps) {
            if (step.peakPercent() != null) {
                gpuSeconds += step.peakPercent() / 100 * step.seconds();
            } else {
                blind |= step.seconds() > 0 && !step.name().equals("extern");
            }
        }
        // Slurm cannot measure a MIG slice, and a step that reports nothing may have done all the work.
        return gpuSeconds == 0 && (blind || sliced)
                ? null
                : Math.min(1, (gpuSeconds + devices * (unseenBefore + unseenAfter)) / (devices * runSeconds));
    }
}
