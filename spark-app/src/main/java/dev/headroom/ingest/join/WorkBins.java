package dev.headroom.ingest.join;

import dev.headroom.model.DailyWork;
import dev.headroom.model.Series;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** Adds up the GPU-hours of work of one UTC day over all hosts, by the time at which it was done. */
final class WorkBins {
    final TimeBins attributed = new TimeBins(TimeBins.FINE_MILLIS);
    final TimeBins notAttributed = new TimeBins(TimeBins.FINE_MILLIS);

    DailyWork toRow(String date) {
        long midnight = LocalDate.parse(date).toEpochDay() * Series.DAY_MILLIS;
        long end = Math.max(
                midnight + Series.DAY_MILLIS,
                Math.max(attributed.span().to(), notAttributed.span().to()));
        return new DailyWork(date, hours(attributed, midnight, end), hours(notAttributed, midnight, end));
    }

    private static List<Double> hours(TimeBins bins, long from, long to) {
        return IntStream.range(bins.binOf(from), bins.binOf(to))
                .mapToObj(bins::sum)
                .toList();
    }
}
