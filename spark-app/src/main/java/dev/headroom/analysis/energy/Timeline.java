package dev.headroom.analysis.energy;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Numbers;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.Load;
import dev.headroom.fleet.StepCurve;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.store.CoveredPeriod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cluster's GPUs and power in steps of time, for its charts and its power cap. */
public final class Timeline implements Summary<Job, Timeline> {
    private static final long serialVersionUID = 1L;
    private static final long SHORTEST_STEP_MILLIS = 300_000;
    private static final int MOST_STEPS = 40_000;
    private static final int MOST_INTERVALS = 200;
    private static final List<Integer> STEPS_IN_ROUND_INTERVALS = List.of(1, 3, 12, 36, 72, 144, 288);

    private enum Level {
        ALLOCATED,
        MEASURED,
        USED,
        RESERVED_KW,
        RESERVED_WHERE_KNOWN_KW,
        DRAWN_KW
    }

    private final transient Meter meter;
    private final transient @Nullable Basis basis;
    private final transient CoveredPeriod covered;
    private final transient List<Span> gaps;
    private final Span period;
    private final long stepMillis;
    private final Map<Level, Load> loads = new EnumMap<>(Level.class);

    /** {@code covered} must have a span; {@code basis} is that of the GPUs used. */
    public Timeline(Meter meter, @Nullable Basis basis, CoveredPeriod covered) {
        this.meter = meter;
        this.basis = basis;
        this.covered = covered;
        gaps = covered.gaps();
        period = covered.span().orElseThrow();
        stepMillis = SHORTEST_STEP_MILLIS * (1 + (period.to() - period.from()) / (SHORTEST_STEP_MILLIS * MOST_STEPS));
        for (Level level : Level.values()) {
            loads.put(level, new Load(period, stepMillis));
        }
    }

    private Load load(Level level) {
        return requireNonNull(loads.get(level));
    }

    @Override
    public void add(Job job) {
        for (Run run : job.runs()) {
            meter.selection().inside(run).ifPresent(span -> {
                double[] levels = levels(job, run);
                // A suspended run works for less than the time between its ends; its hours are spread over that time.
                double density = run.seconds() * meter.selection().share(run) / (3600 * span.hours());
                List<Span> parts = covered.partsOf(job, span);
                Measurement mean = run.mean();
                if (mean != null && mean.overTime() != null) {
                    addOverTime(job, run, mean, parts, density, levels);
                }
                for (Span part : parts) {
                    loads.forEach((level, load) -> load.add(part, density * levels[level.ordinal()]));
                }
            });
        }
    }

    /** Adds the levels that vary with the samples, and sets them to zero in {@code levels}. */
    private void addOverTime(Job job, Run run, Measurement mean, List<Span> parts, double density, double[] levels) {
        double used = basis == Basis.MEAN ? levels[Level.USED.ordinal()] : 0;
        double drawn = levels[Level.DRAWN_KW.ordinal()];
        PowerModel.Rating rating = meter.model().rating(job.gpuModel());
        boolean modelled =
                !requireNonNull(meter.model().draw(job.gpuModel(), run)).measured();
        for (Span part : parts) {
            requireNonNull(mean.overTime())
                    .forEachStep(requireNonNull(JobSelection.spanOf(run)), part, (time, use, power) -> {
                        double kw =
                                modelled ? run.gpus() * rating.wattsAt(mean.utilization() * use) / 1000 : drawn * power;
                        load(Level.USED).add(time, density * used * use);
                        load(Level.DRAWN_KW).add(time, density * kw);
                    });
        }
        levels[Level.USED.ordinal()] -= used;
        levels[Level.DRAWN_KW.ordinal()] = 0;
    }

    /** In the order of {@link Level}. */
    private double[] levels(Job job, Run run) {
        Measurement found = basis == null ? null : run.measurement(basis);
        PowerModel.Draw draw = meter.model().draw(job.gpuModel(), run);
        double reservedKw = run.gpus() * meter.model().rating(job.gpuModel()).ratedWatts() / 1000;
        return new double[] {
            run.gpus(),
            found == null ? 0 : run.gpus(),
            found == null ? 0 : run.gpus() * found.utilization(),
            reservedKw,
            draw == null ? 0 : reservedKw,
            draw == null ? 0 : draw.meanWatts() / 1000
        };
    }

    @Override
    public void merge(Timeline other) {
        other.loads.forEach((level, theirs) -> load(level).merge(theirs));
    }

    private long start(int step) {
        return Math.min(period.to(), period.from() + step * stepMillis);
    }

    private int steps() {
        return (int) ((period.to() - period.from() + stepMillis - 1) / stepMillis);
    }

    private double[] series(Level level) {
        StepCurve means = load(level).curve();
        return IntStream.range(0, steps())
                .mapToDouble(step -> means.at(start(step)))
                .toArray();
    }

    private boolean inGap(int first, int next) {
        return gaps.stream().anyMatch(gap -> gap.from() <= start(first) && start(next) <= gap.to());
    }

    private double mean(double[] series, IntStream steps) {
        double sum = 0;
        long millis = 0;
        for (int step : steps.toArray()) {
            sum += series[step] * (double) (start(step + 1) - start(step));
            millis += start(step + 1) - start(step);
        }
        return sum / (double) millis;
    }

    /** Few enough for a chart. {@code installed} gives the cluster's size at a time. */
    public List<Assessment.Interval> intervals(Function<Instant, Optional<Double>> installed) {
        int fewest = (steps() + MOST_INTERVALS - 1) / MOST_INTERVALS;
        int width = STEPS_IN_ROUND_INTERVALS.stream()
                .filter(round -> round >= fewest)
                .findFirst()
                .orElse(fewest);
        List<double[]> series = Arrays.stream(Level.values()).map(this::series).toList();
        List<Assessment.Interval> intervals = new ArrayList<>();
        for (int step = 0; step < steps(); step += width) {
            int first = step;
            int next = Math.min(steps(), step + width);
            ToDoubleFunction<Level> mean = level -> mean(series.get(level.ordinal()), IntStream.range(first, next));
            boolean empty = mean.applyAsDouble(Level.ALLOCATED) == 0 && !inGap(first, next);
            Instant start = Instant.ofEpochMilli(start(first));
            intervals.add(new Assessment.Interval(
                    start,
                    Instant.ofEpochMilli(start(next)),
                    installed.apply(start).orElse(null),
                    mean.applyAsDouble(Level.ALLOCATED),
                    mean.applyAsDouble(Level.MEASURED),
                    empty || mean.applyAsDouble(Level.MEASURED) > 0 ? mean.applyAsDouble(Level.USED) : null,
                    mean.applyAsDouble(Level.RESERVED_KW),
                    empty || mean.applyAsDouble(Level.RESERVED_WHERE_KNOWN_KW) > 0
                            ? mean.applyAsDouble(Level.DRAWN_KW)
                            : null));
        }
        return intervals;
    }

    public Assessment.PowerCap cap(double percentile) {
        double[] drawn = series(Level.DRAWN_KW);
        // The load in a gap is unknown, not zero.
        int[] known = IntStream.range(0, steps())
                .filter(step -> !inGap(step, step + 1))
                .toArray();
        double[] sorted =
                Arrays.stream(known).mapToDouble(step -> drawn[step]).sorted().toArray();
        double peak = sorted[sorted.length - 1];
        double cap = Numbers.percentile(sorted, percentile);
        double reserved =
                Arrays.stream(series(Level.RESERVED_WHERE_KNOWN_KW)).max().orElseThrow();
        double[] above =
                Arrays.stream(drawn).map(load -> Math.max(0, load - cap)).toArray();
        return new Assessment.PowerCap(
                percentile,
                stepMillis / 60_000.0,
                reserved,
                peak,
                mean(drawn, Arrays.stream(known)),
                cap,
                peak - cap,
                reserved - cap,
                mean(above, IntStream.range(0, steps())) * period.hours());
    }
}
