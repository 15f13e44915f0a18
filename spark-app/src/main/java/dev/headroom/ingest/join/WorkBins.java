package dev.headroom.ingest.join;

import dev.headroom.model.DailyWork;
import dev.headroom.model.Series;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** Adds up the GPU-hours of work of one UTC day over all hosts, by the time at which it was done. */
final class WorkBins {
    private final TimeBins attributed = new TimeBins(TimeBins.FINE_MILLIS);
    private final TimeBins notAttributed = new TimeBins(TimeBins.FINE_MILLIS);

    /** Long runs have wider bins, which are cheaper to add up first and to split once. */
    private final TimeBins ofLongRuns = new TimeBins(TimeBins.COARSE_MILLIS);

    /** Adds an owner's work, which comes to so many GPU-hours. */
    void addAttributed(TimeBins work, double hours) {
        (work.binMillis() == ofLongRuns.binMillis() ? ofLongRuns : attributed).addAsTotal(work, hours);
    }

    void addNotAttributed(TimeBins work, double hours) {
        notAttributed.addAsTotal(work, hours);
    }

    DailyWork toRow(String date) {
        TimeBins all = new TimeBins(TimeBins.FINE_MILLIS);
        all.add(attributed, 1);
        all.add(ofLongRuns, 1);
        long midnight = LocalDate.parse(date).toEpochDay() * Series.DAY_MILLIS;
        long end = Math.max(
                midnight + Series.DAY_MILLIS,
                Math.max(all.span().to(), notAttributed.span().to()));
        return new DailyWork(date, hours(all, midnight, end), hours(notAttributed, midnight, end));
    }

    private static List<Double> hours(TimeBins bins, long from, long to) {
        return IntStream.range(bins.binOf(from), bins.binOf(to))
                .mapToObj(bins::sum)
                .toList();
    }
}
