package dev.headroom.model;

import dev.headroom.core.Numbers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The hours in which one cluster's runs start and end, and from them the time that its records cover. A start or an
 * end shows that records were being kept; a long run that passes through does not. docs/period.md has the rules.
 */
public final class ClusterActivity implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final long HOUR = 3_600_000;
    private static final long SHORTEST_GAP = 7 * 24 * HOUR;
    private static final long SHORTEST_EDGE = 2 * 24 * HOUR;
    /** A silence means something only if the records' usual pace would have filled this many of its hours. */
    private static final int HOURS_MISSED = 40;
    /** Of the usual load, or of the usual rate of starts or ends. */
    private static final double THIN = 0.25;
    /** The share of all starts and ends that any gap cuts off, and that a far one does. */
    private static final double FEW = 0.02;

    private static final double MINORITY = 0.25;
    /** A far gap is this many times as long as the time with records. */
    private static final int FAR = 5;

    private final Map<Long, ActiveHour> hours = new HashMap<>();

    /** An hour with a start or an end. Its load is the change within it, in thousandths so that order cannot matter. */
    private record ActiveHour(long earliest, long latest, long starts, long ends, long load) implements Serializable {
        ActiveHour plus(ActiveHour other) {
            return new ActiveHour(
                    Math.min(earliest, other.earliest),
                    Math.max(latest, other.latest),
                    starts + other.starts,
                    ends + other.ends,
                    load + other.load);
        }

        long events() {
            return starts + ends;
        }

        Span until(ActiveHour other) {
            return new Span(Math.min(latest, other.latest), Math.max(earliest, other.earliest));
        }
    }

    /** {@code size} is the run's GPUs or CPUs. */
    public void add(Span run, double size) {
        long load = Math.round(1000 * size);
        add(new ActiveHour(run.from(), run.from(), 1, 0, load));
        add(new ActiveHour(run.to(), run.to(), 0, 1, -load));
    }

    private void add(ActiveHour hour) {
        hours.merge(Math.floorDiv(hour.earliest, HOUR), hour, ActiveHour::plus);
    }

    public ClusterActivity merge(ClusterActivity other) {
        other.hours.values().forEach(this::add);
        return this;
    }

    /** It needs a run. An edge that the user gave is not moved. */
    public CoveredTime covered(boolean fromGiven, boolean toGiven) {
        List<ActiveHour> all = List.copyOf(new TreeMap<>(hours).values());
        List<ActiveHour> backwards = new ArrayList<>(all);
        Collections.reverse(backwards);
        Set<Span> gaps = gaps(all);
        int strayBefore = fromGiven ? 0 : strays(all, gaps);
        int strayAfter = toGiven ? 0 : strays(backwards, gaps);
        int before = strayBefore
                + (fromGiven
                        ? 0
                        : thinEdge(
                                all.subList(strayBefore, all.size() - strayAfter),
                                ActiveHour::starts,
                                ActiveHour::ends));
        int after = strayAfter
                + (toGiven
                        ? 0
                        : thinEdge(
                                backwards.subList(strayAfter, all.size() - before),
                                ActiveHour::ends,
                                ActiveHour::starts));
        long from = all.get(before).earliest;
        long to = Math.max(from + 1, backwards.get(after).latest);
        return new CoveredTime(
                new Span(from, to),
                gaps.stream()
                        .filter(gap -> gap.from() >= from && gap.to() <= to)
                        .toList(),
                new Span(before == 0 ? Long.MIN_VALUE : from, after == 0 ? Long.MAX_VALUE : to));
    }

    /**
     * Adds the times between a scheduler's exports to the gaps, however short they are. One in which runs end at their
     * usual rate is covered by other records.
     */
    public CoveredTime withExportGaps(CoveredTime time, List<Span> exportGaps) {
        List<ActiveHour> all = List.copyOf(new TreeMap<>(hours).values());
        double usualRate = (double) all.stream().mapToLong(ActiveHour::ends).sum() / activeMillis(all);
        List<Span> missing = new ArrayList<>(time.gaps());
        for (Span gap : exportGaps) {
            long ends = all.stream()
                    .filter(hour -> hour.earliest > gap.from() + HOUR && hour.latest < gap.to() - HOUR)
                    .mapToLong(ActiveHour::ends)
                    .sum();
            if ((double) ends <= THIN * usualRate * (double) gap.millis()) {
                missing.add(gap);
            }
        }
        return new CoveredTime(time.span(), time.span().without(time.span().without(missing)), time.bounds());
    }

    /** Long silences in which little runs, in order. A cluster that one great job fills is silent too, and is no gap. */
    private static Set<Span> gaps(List<ActiveHour> all) {
        long[] loads = all.stream().mapToLong(ActiveHour::load).toArray();
        Arrays.parallelPrefix(loads, Long::sum);
        double thin = THIN * Arrays.stream(loads).asDoubleStream().average().orElseThrow();
        double shortest = Math.max(SHORTEST_GAP, tellingMillis(all));
        Set<Span> gaps = new LinkedHashSet<>();
        for (int i = 1; i < all.size(); i++) {
            Span silence = all.get(i - 1).until(all.get(i));
            if ((double) silence.millis() > shortest && (double) loads[i - 1] <= thin) {
                gaps.add(silence);
            }
        }
        return gaps;
    }

    /** How many hours, counted from one end, a gap cuts off from the rest. */
    private static int strays(List<ActiveHour> inward, Set<Span> gaps) {
        double events = (double) inward.stream().mapToLong(ActiveHour::events).sum();
        double far = FAR * activeMillis(inward);
        int strays = 0;
        double share = 0;
        for (int i = 1; i < inward.size(); i++) {
            share += (double) inward.get(i - 1).events() / events;
            Span silence = inward.get(i - 1).until(inward.get(i));
            if (gaps.contains(silence) && !Numbers.below((double) silence.millis() >= far ? MINORITY : FEW, share)) {
                strays = i;
            }
        }
        return strays;
    }

    /**
     * How many hours, counted from one end, hold only the far ends of runs that cross it. Before an export's window a
     * few runs start and none ends; after it a few end and none starts.
     */
    private static int thinEdge(
            List<ActiveHour> inward, ToLongFunction<ActiveHour> outer, ToLongFunction<ActiveHour> inner) {
        int edge = (int)
                inward.stream().takeWhile(hour -> inner.applyAsLong(hour) == 0).count();
        if (edge == 0 || edge == inward.size()) {
            return 0;
        }
        List<ActiveHour> rest = inward.subList(edge, inward.size());
        double length = (double) inward.get(0).until(rest.get(0)).millis();
        double beyond =
                (double) inward.subList(0, edge).stream().mapToLong(outer).sum();
        double within = (double) rest.stream().mapToLong(outer).sum();
        return length > Math.max(SHORTEST_EDGE, tellingMillis(rest))
                        && beyond < within
                        && beyond / length < THIN * within / activeMillis(rest)
                ? edge
                : 0;
    }

    private static double tellingMillis(List<ActiveHour> active) {
        return HOURS_MISSED * activeMillis(active) / active.size();
    }

    /** From the first to the last, with no silence counted for much more than is usual for these records. */
    private static double activeMillis(List<ActiveHour> active) {
        long[] steps = IntStream.range(1, active.size())
                .mapToLong(i -> Math.abs(active.get(i).earliest - active.get(i - 1).earliest))
                .sorted()
                .toArray();
        long most = steps.length == 0 ? 0 : Math.max(SHORTEST_GAP, 2 * steps[3 * (steps.length - 1) / 4]);
        return (double)
                (HOUR + Arrays.stream(steps).map(step -> Math.min(most, step)).sum());
    }
}
