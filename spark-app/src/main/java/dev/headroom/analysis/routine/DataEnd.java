package dev.headroom.analysis.routine;

import dev.headroom.distributed.Records;
import dev.headroom.model.Series;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * When the data ends. That is the time on which most hosts and the job records agree, so a fast clock or a stray
 * timestamp does not move it. Times are Unix milliseconds, and {@link #NONE} is unknown.
 *
 * @param lastSample the last sample of a typical host that was still reporting then
 * @param hostEnds each host's last sample that is no stray, on the host's own clock
 */
record DataEnd(long millis, long lastSample, Map<String, Long> hostEnds) implements Serializable {
    static final long NONE = Long.MIN_VALUE;

    /** The samples of so many dates at the end are looked at. */
    private static final int LAST_DATES = 3;

    /** Without records, nothing else tells where the end lies, so more dates are looked at. */
    private static final int LAST_DATES_WITHOUT_RECORDS = 8;

    /**
     * The end of a series on one day, or of a host.
     *
     * @param unbroken the last sample that came one step after another
     */
    private record Tail(String host, long unbroken, long last, int stepMillis) {}

    /**
     * @param recordEnds when each running job was last seen by the scheduler
     * @param samplesOn reads the samples of utilization of some dates
     * @param lag times that differ by no more than this agree
     */
    static DataEnd find(
            List<Long> recordEnds,
            Set<String> dates,
            Function<Set<String>, Records<Series>> samplesOn,
            long lag,
            long now) {
        Set<String> atEnd = datesAtEnd(dates, recordEnds, now);
        List<Tail> tails = hostTails(samplesOn.apply(atEnd), lag);
        if (tails.isEmpty() && !atEnd.equals(dates)) {
            // The last dates hold only another cluster's samples, or none of utilization.
            tails = hostTails(samplesOn.apply(dates), lag);
        }
        boolean anyUnbroken = tails.stream().anyMatch(tail -> tail.unbroken != NONE);
        Map<String, Long> hostEnds = new TreeMap<>();
        tails.stream()
                .filter(tail -> tail.unbroken != NONE || !anyUnbroken)
                .forEach(tail -> hostEnds.put(tail.host, tail.last));
        List<Long> hosts = hostEnds.values().stream().sorted().toList();

        long recordsEnd = recordsEnd(recordEnds, hosts, lag);
        List<Long> votes = new ArrayList<>(hosts);
        if (recordsEnd != NONE) {
            // The scheduler's clock is trusted, so a host that ended before the records has stopped reporting.
            votes.removeIf(end -> end < recordsEnd - lag);
            votes.add(recordsEnd);
        }
        if (votes.isEmpty()) {
            return new DataEnd(NONE, NONE, hostEnds);
        }
        long end = Math.max(recordsEnd, agreed(votes, lag, now));
        List<Long> reporting = between(hosts, end - lag, end);
        long lastSample = reporting.isEmpty()
                ? hosts.stream().filter(time -> time <= end).reduce(Math::max).orElse(end)
                : reporting.get((reporting.size() - 1) / 2);
        return new DataEnd(end, lastSample, hostEnds);
    }

    private static List<Tail> hostTails(Records<Series> samples, long lag) {
        return samples.map(Tail.class, DataEnd::tail)
                .group(Tail::host, Tail.class, ofHost -> List.of(hostTail(ofHost, lag)))
                .collect();
    }

    /** Strays may fill the last dates, so those up to now and those at the records' end are read as well. */
    private static Set<String> datesAtEnd(Set<String> dates, List<Long> recordEnds, long now) {
        List<String> latestFirst =
                dates.stream().sorted(Comparator.reverseOrder()).toList();
        int count = recordEnds.isEmpty() ? LAST_DATES_WITHOUT_RECORDS : LAST_DATES;
        Set<String> chosen = new HashSet<>();
        latestFirst.stream().limit(count).forEach(chosen::add);
        Stream.concat(
                        Stream.of(now),
                        recordEnds.stream().sorted(Comparator.reverseOrder()).limit(2))
                .map(time -> date(time + Series.DAY_MILLIS))
                .forEach(limit -> latestFirst.stream()
                        .filter(date -> date.compareTo(limit) <= 0)
                        .limit(count)
                        .forEach(chosen::add));
        return chosen;
    }

    static String date(long millis) {
        return Series.dateOf(Math.floorDiv(millis, Series.DAY_MILLIS));
    }

    private static Tail tail(Series series) {
        int[] times = series.unpackTimes();
        int step = DeviceSpell.step(series, times);
        int i = times.length - 1;
        while (i > 0 && !DeviceSpell.follows(times[i] - times[i - 1], step)) {
            i--;
        }
        long midnight = series.midnightMillis();
        return new Tail(
                series.key().host(), i > 0 ? midnight + times[i] : NONE, midnight + times[times.length - 1], step);
    }

    /** A lone sample counts if it lies close behind the others, as the first of a new day or a new job does. */
    private static Tail hostTail(List<Tail> tails, long lag) {
        Tail latest = Collections.max(tails, Comparator.comparingLong(Tail::unbroken));
        long last = tails.stream()
                .mapToLong(Tail::last)
                .filter(time -> latest.unbroken == NONE
                        || time - latest.unbroken <= lag
                        || DeviceSpell.follows(time - latest.unbroken, latest.stepMillis))
                .reduce(latest.unbroken, Math::max);
        return new Tail(latest.host, latest.unbroken, last, latest.stepMillis);
    }

    /** Returns the latest end of a record that another record or a host bears out, or else the latest of all. */
    private static long recordsEnd(List<Long> records, List<Long> hosts, long lag) {
        List<Long> all = Stream.concat(records.stream(), hosts.stream()).toList();
        return records.stream()
                .sorted(Comparator.reverseOrder())
                .filter(end -> between(all, end - lag, end + lag).size() > 1)
                .findFirst()
                .orElseGet(() -> records.stream().reduce(NONE, Math::max));
    }

    /** Returns the latest end with over half the votes of the most popular one. An end in the future comes last. */
    private static long agreed(List<Long> votes, long lag, long now) {
        Map<Long, Integer> support = new TreeMap<>();
        votes.forEach(end -> support.computeIfAbsent(
                end, time -> between(votes, time - lag, time).size()));
        int most = Collections.max(support.values());
        return support.keySet().stream()
                .filter(end -> 2 * support.getOrDefault(end, 0) > most)
                .max(Comparator.<Long, Boolean>comparing(end -> end <= now + lag)
                        .thenComparing(Comparator.naturalOrder()))
                .orElseThrow();
    }

    private static List<Long> between(List<Long> times, long first, long last) {
        return times.stream().filter(time -> time >= first && time <= last).toList();
    }

    /** Returns the time of a host's last usable sample. A host that is over a day ahead has none. */
    long usableUntil(String host) {
        Long end = hostEnds.get(host);
        return end == null ? millis : end > millis + Series.DAY_MILLIS ? NONE : end;
    }
}
