package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.ingest.join.SampleSteps;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A time in which the samples of one of a running job's devices, without a gap, all showed work or all showed none.
 *
 * @param share of a whole GPU
 */
record DeviceSpell(String job, String device, double share, long from, long to, boolean busy) {
    /** Scrapes come a little late without one being missed. */
    private static final double JITTER = 1.5;

    /** Samples that the join gave to a job, with the span of the run that it is in now. */
    record Claim(String job, SeriesKey series, long from, long to, long runStart, long runEnd) {}

    Span span() {
        return new Span(from, to);
    }

    /** Returns the spells of the jobs with claims on one series, from some days of that series. */
    static List<DeviceSpell> of(List<Claim> claims, List<Series> days, double idleUtilization, DataEnd end) {
        List<DeviceSpell> spells = new ArrayList<>();
        if (claims.isEmpty() || days.isEmpty()) {
            return spells;
        }
        List<Series> inOrder = days.stream()
                .collect(Collectors.groupingBy(Series::date, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Series::merge)
                .toList();
        long[] times = inOrder.stream()
                .flatMapToLong(day -> {
                    long midnight = day.midnightMillis();
                    return Arrays.stream(day.unpackTimes()).mapToLong(time -> midnight + time);
                })
                .toArray();
        int[] units = inOrder.stream()
                .flatMapToInt(day -> IntStream.range(0, day.size()).map(day::units))
                .toArray();
        SeriesKey key = days.get(0).key();
        int[] steps = steps(inOrder);
        int usable = firstFrom(times, end.usableUntil(key.host()) + 1);
        String device = ShuffleKeys.of(key.host(), key.gpu(), requireNonNullElse(key.slice(), ""));
        double share = key.share() == SeriesKey.UNKNOWN_SHARE ? 1 : key.share();
        for (List<Claim> ofJob :
                claims.stream().collect(Collectors.groupingBy(Claim::job)).values()) {
            Claim run = ofJob.get(0);
            BitSet own = new BitSet();
            ofJob.forEach(claim -> own.set(firstFrom(times, claim.from()), firstFrom(times, claim.to())));
            own.set(firstFrom(times, run.runEnd()), times.length);
            own.clear(usable, times.length);
            DeviceSpell open = null;
            for (int i = own.nextSetBit(firstFrom(times, run.runStart())); i >= 0; i = own.nextSetBit(i + 1)) {
                boolean busy = Numbers.below(idleUtilization, key.metric().fromUnits(units[i]));
                // Once the records have ended, only a label shows that the job is still there; any work may be its own.
                if (units[i] == Series.MISSING || (times[i] >= run.runEnd() && key.job() == null && !busy)) {
                    continue;
                }
                // A video engine can show work, but at rest it does not show that the GPU is idle.
                if (key.metric().isVideo() && !busy) {
                    continue;
                }
                boolean followed = i + 1 < times.length && follows(times[i + 1] - times[i], steps[i]);
                long to = followed ? times[i + 1] : times[i] + steps[i];
                long from = times[i];
                if (open != null && open.busy == busy && open.to == from) {
                    from = open.from;
                    spells.remove(spells.size() - 1);
                }
                open = new DeviceSpell(run.job(), device, share, from, to, busy);
                spells.add(open);
            }
        }
        return spells;
    }

    private static int firstFrom(long[] times, long time) {
        int found = Arrays.binarySearch(times, time);
        return found >= 0 ? found : -found - 1;
    }

    /** Returns each sample's step. A lone sample of a day takes the step of the day before, or else stands for no time. */
    private static int[] steps(List<Series> days) {
        int[] steps = new int[days.stream().mapToInt(Series::size).sum()];
        int filled = 0;
        int step = 0;
        for (Series day : days) {
            int own = step(day, day.unpackTimes());
            step = own > 0 ? own : step;
            Arrays.fill(steps, filled, filled + day.size(), step);
            filled += day.size();
        }
        return steps;
    }

    /** Returns the step that the join gives to a day of a series with these times. */
    static int step(Series day, int[] times) {
        return day.key().stepMillis() > 0 ? day.key().stepMillis() : SampleSteps.median(times);
    }

    /** Tells whether two samples this far apart have none missing between them. */
    static boolean follows(long gap, int step) {
        return (double) gap <= JITTER * step;
    }
}
