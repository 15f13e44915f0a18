package dev.headroom.fleet.survey;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The GPUs that a group of jobs held, such as those of one model or one namespace.
 *
 * @param mostAtOnce null unless every run has a recorded start
 */
public record HeldGpus(
        String name, double gpuHours, @Nullable Double mostAtOnce) {

    private static final long DAY_MILLIS = 86_400_000;

    private record GroupDay(String name, long day) {}

    /** A run's start, which brings its hours, or its end. A run without a recorded start has no {@code millis}. */
    private record Change(String name, @Nullable Long millis, double gpus, double gpuHours) {
        GroupDay day() {
            return new GroupDay(name, millis == null ? 0 : Math.floorDiv(millis, DAY_MILLIS));
        }
    }

    /** How far the GPUs held rise above those at the day's start, and where they end. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Swing(GroupDay day, double peak, double net, boolean placed, byte[] gpuHours) {}

    /** A group's runs are swept a day at a time, so that they never all meet in one task. */
    private static final class DayChanges implements Summary<Change, DayChanges> {
        private static final long serialVersionUID = 1L;

        private final ExactSum gpuHours = new ExactSum();
        private long[] times = new long[2];
        private double[] amounts = new double[2];
        private int size;
        private boolean placed = true;

        @Override
        public void add(Change change) {
            gpuHours.add(change.gpuHours);
            if (change.millis == null) {
                placed = false;
            } else if (change.gpus != 0) {
                add(change.millis, change.gpus);
            }
        }

        private void add(long millis, double gpus) {
            if (size == times.length) {
                times = Arrays.copyOf(times, 2 * size);
                amounts = Arrays.copyOf(amounts, 2 * size);
            }
            times[size] = millis;
            amounts[size++] = gpus;
        }

        @Override
        public void merge(DayChanges other) {
            gpuHours.add(other.gpuHours);
            placed &= other.placed;
            for (int i = 0; i < other.size; i++) {
                add(other.times[i], other.amounts[i]);
            }
        }

        /** At one instant, ends come before starts. */
        Swing swing(GroupDay day) {
            double level = 0;
            double peak = 0;
            // Each key holds the time of day, whether it is a start, and the index.
            long[] keys = new long[size];
            Arrays.setAll(
                    keys,
                    i -> (2 * Math.floorMod(times[i], DAY_MILLIS) + (amounts[i] > 0 ? 1 : 0)) << Integer.SIZE | i);
            Arrays.sort(keys);
            for (long key : keys) {
                level = Numbers.tidy(level + amounts[(int) key]);
                peak = Math.max(peak, level);
            }
            return new Swing(day, peak, level, placed, JavaSerialization.wrap(gpuHours));
        }
    }

    /** The largest first. {@code group} is empty for a job that belongs to none. */
    public static Supplier<List<HeldGpus>> of(
            Pass pass, Records<Job> jobs, JobSelection selection, TaskFunction<Job, Optional<String>> group) {
        Records<Change> all = jobs.flatMap(
                Change.class,
                job -> group.apply(job)
                        .map(name -> changes(name, job, selection))
                        .orElse(List.of()));
        KeyedSummaries<GroupDay, DayChanges> byDay =
                pass.summarizeBy(all, GroupDay.class, Change::day, DayChanges::new);
        return () -> byDay
                .flatMap(Swing.class, (day, changes) -> List.of(changes.swing(day)))
                .group(swing -> swing.day.name, HeldGpus.class, days -> List.of(of(days)))
                .collect()
                .stream()
                .sorted(Comparator.comparingDouble(HeldGpus::gpuHours)
                        .reversed()
                        .thenComparing(HeldGpus::name))
                .toList();
    }

    private static List<Change> changes(String name, Job job, JobSelection selection) {
        List<Change> changes = new ArrayList<>();
        for (Run run : job.runs()) {
            double share = selection.share(run);
            if (share == 0) {
                continue;
            }
            Span span = selection.inside(run).orElse(new Span(0, 0));
            double gpus = span.millis() > 0 ? run.gpus() : 0;
            changes.add(new Change(name, run.startTime() == null ? null : span.from(), gpus, run.gpuHours() * share));
            if (run.startTime() != null) {
                changes.add(new Change(name, span.to(), -gpus, 0));
            }
        }
        return changes;
    }

    private static HeldGpus of(List<Swing> days) {
        ExactSum hours = new ExactSum();
        double level = 0;
        double most = 0;
        for (Swing day : days.stream()
                .sorted(Comparator.comparingLong(swing -> swing.day.day))
                .toList()) {
            hours.add(JavaSerialization.<ExactSum>open(day.gpuHours));
            most = Math.max(most, Numbers.tidy(level + day.peak));
            level = Numbers.tidy(level + day.net);
        }
        return new HeldGpus(days.get(0).day.name, hours.value(), days.stream().allMatch(Swing::placed) ? most : null);
    }
}
