package dev.headroom.grid.workload;

import dev.headroom.model.Span;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Where calls come from. A draw is in order, and its calls do not touch. */
public sealed interface CallSource {
    long WEEK_MILLIS = Duration.ofDays(7).toMillis();
    long YEAR_MILLIS = Duration.ofDays(365).toMillis();

    /** So many different draws, or fewer, of the calls that start in a period. */
    List<List<Span>> draws(Span period, int count);

    /** As many draws to test on. A record's may be the same, since a period's later part meets other weeks of it. */
    default List<List<Span>> freshDraws(Span period, int count) {
        return draws(period, count);
    }

    /** Calls that touch or overlap are one. */
    static List<Span> merged(List<Span> calls) {
        List<Span> merged = new ArrayList<>();
        for (Span call :
                calls.stream().sorted(Comparator.comparingLong(Span::from)).toList()) {
            boolean joins = !merged.isEmpty()
                    && call.from() <= merged.get(merged.size() - 1).to();
            merged.add(call.spanning(joins ? merged.remove(merged.size() - 1) : null));
        }
        return merged;
    }

    /** Without the calls that meet a gap in the records. */
    static List<List<Span>> outside(List<Span> gaps, List<List<Span>> draws) {
        return draws.stream()
                .map(draw -> draw.stream()
                        .filter(call ->
                                gaps.stream().noneMatch(gap -> gap.from() < call.to() && call.from() < gap.to()))
                        .toList())
                .toList();
    }

    /** Calls of the longest length at random times. */
    record Rate(double perYear, long millis, int seed) implements CallSource {
        @Override
        public List<List<Span>> draws(Span period, int count) {
            return IntStream.range(0, count).mapToObj(n -> draw(period, 2 * n)).toList();
        }

        @Override
        public List<List<Span>> freshDraws(Span period, int count) {
            return IntStream.range(0, count)
                    .mapToObj(n -> draw(period, 2 * n + 1))
                    .toList();
        }

        private List<Span> draw(Span period, int number) {
            SplittableRandom random = new SplittableRandom(((long) seed << 32) + number);
            double meanGapSeconds = (YEAR_MILLIS / perYear - millis) / 1000;
            List<Span> calls = new ArrayList<>();
            long start = period.from() - millis;
            while (true) {
                start += millis + 1000 * (1 + (long) (-meanGapSeconds * StrictMath.log(1 - random.nextDouble())));
                if (start + millis > period.to()) {
                    return calls;
                }
                calls.add(new Span(start, start + millis));
            }
        }
    }

    /**
     * Calls from a file or a signal. Moved by other numbers of weeks, they give other draws.
     *
     * @param covered the time of which the record tells
     */
    record Recorded(String file, List<Span> calls, Span covered, boolean move) implements CallSource {
        @Override
        public List<List<Span>> draws(Span period, int count) {
            List<Long> shifts = move ? shifts(covered, period) : List.of(0L);
            int draws = Math.min(count, shifts.size());
            return IntStream.range(0, draws)
                    .mapToObj(n -> draw(period, shifts.get((int) ((long) n * shifts.size() / draws))))
                    .toList();
        }

        private List<Span> draw(Span period, long shift) {
            return calls.stream()
                    .map(call -> new Span(call.from() + shift, call.to() + shift))
                    .filter(call -> call.from() >= period.from() && call.from() < period.to())
                    .toList();
        }
    }

    /**
     * The moves by whole weeks under which a record overlaps a period most. The first keeps the season best, and takes
     * the record's latest year; the others follow it in order, and then start over.
     */
    static List<Long> shifts(Span record, Span period) {
        long first = Math.floorDiv(period.from() - record.to(), WEEK_MILLIS);
        long last = Math.floorDiv(period.to() - record.from(), WEEK_MILLIS) + 1;
        LongUnaryOperator overlap =
                shift -> Math.min(period.to(), record.to() + shift) - Math.max(period.from(), record.from() + shift);
        long[] all = LongStream.rangeClosed(first, last)
                .map(weeks -> weeks * WEEK_MILLIS)
                .toArray();
        long most = Arrays.stream(all).map(overlap).max().orElseThrow();
        List<Long> shifts = Arrays.stream(all)
                .filter(shift -> overlap.applyAsLong(shift) == most)
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        double year = 365.2425 * 86_400_000;
        Long seasonal = Collections.min(
                shifts,
                Comparator.comparingLong(
                        shift -> Math.round(Math.abs(Math.IEEEremainder((double) shift, year)) / WEEK_MILLIS)));
        Collections.rotate(shifts, -shifts.indexOf(seasonal));
        return shifts;
    }
}
