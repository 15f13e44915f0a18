package dev.headroom.ingest.files;

import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Reject;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The counts of one split. */
final class SplitCounts implements Serializable {
    private static final long serialVersionUID = 1L;
    static final int REJECTS_KEPT = 5;
    private static final int MOST_METRICS = 200;
    private static final int MOST_SERIES = 10_000;

    long lines;
    long read;
    long rejected;
    long samples;
    long dropped;
    long rowHashes;
    final Map<String, Long> skipped = new TreeMap<>();
    final Map<String, Long> notes = new TreeMap<>();
    final Set<String> sampleDates = new TreeSet<>();
    final List<Serializable> reports = new ArrayList<>();
    final List<Reject> firstRejects = new ArrayList<>();
    private final TreeMap<String, Set<Integer>> passedOver = new TreeMap<>();

    /** The first names in the alphabet are kept, so that the limits give one result however the file is split. */
    void passOver(String metric, int series) {
        Set<Integer> seen = passedOver.computeIfAbsent(metric, unused -> new HashSet<>());
        if (seen.size() < MOST_SERIES) {
            seen.add(series);
        }
        if (passedOver.size() > MOST_METRICS) {
            passedOver.pollLastEntry();
        }
    }

    /** Adds the next split of the same file. */
    void append(SplitCounts next) {
        next.firstRejects.stream()
                .limit(REJECTS_KEPT - firstRejects.size())
                .forEach(reject -> firstRejects.add(shifted(reject, lines)));
        reports.addAll(next.reports);
        lines += next.lines;
        read += next.read;
        rejected += next.rejected;
        samples += next.samples;
        dropped += next.dropped;
        rowHashes += next.rowHashes;
        next.skipped.forEach((reason, count) -> skipped.merge(reason, count, Long::sum));
        next.notes.forEach((note, count) -> notes.merge(note, count, Long::sum));
        next.passedOver.forEach((metric, series) -> series.forEach(one -> passOver(metric, one)));
        sampleDates.addAll(next.sampleDates);
    }

    static Reject shifted(Reject reject, long lines) {
        return new Reject(
                reject.file(),
                reject.fingerprint(),
                reject.role(),
                reject.line() + lines,
                reject.reason(),
                reject.text());
    }

    InputCounts of(String file, String fingerprint, long bytes, FileRole role) {
        long rows = read
                + rejected
                + skipped.values().stream().mapToLong(Long::longValue).sum();
        Map<String, Long> seriesPassedOver = new TreeMap<>();
        passedOver.forEach((metric, series) -> seriesPassedOver.put(metric, (long) series.size()));
        return new InputCounts(
                file,
                fingerprint,
                role,
                bytes,
                rows,
                read,
                rejected,
                skipped,
                samples,
                dropped,
                firstRejects.stream().map(Reject::describe).toList(),
                notes,
                seriesPassedOver);
    }
}
