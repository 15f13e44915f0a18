package dev.headroom.ingest.files;

import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Reject;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    final WarningTally notes = new WarningTally();

    /** The time of the attempts and samples that were read. */
    @Nullable
    Span time;

    final Set<String> sampleDates = new TreeSet<>();
    final Set<String> clusters = new HashSet<>();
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

    /** Adds up the serialized tallies of one input's tasks, and notes how many lines come before each. */
    static SplitCounts sum(List<byte[]> tallies, long[] linesBefore) {
        SplitCounts total = new SplitCounts();
        for (int task = 0; task < linesBefore.length; task++) {
            linesBefore[task] = total.lines;
            total.append(JavaSerialization.<SplitCounts>open(tallies.get(task)));
        }
        return total;
    }

    void cover(@Nullable Span more) {
        time = more == null ? time : more.spanning(time);
    }

    /** A warning without a time of its own concerns the time of the whole file. */
    Warning dated(Warning warning) {
        return time == null || warning.from() != null ? warning : time.dating(warning);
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
        notes.merge(next.notes);
        cover(next.time);
        next.passedOver.forEach((metric, series) -> series.forEach(one -> passOver(metric, one)));
        sampleDates.addAll(next.sampleDates);
        clusters.addAll(next.clusters);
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
        List<String> rejects = firstRejects.stream().map(Reject::describe).toList();
        List<Warning> warnings = Stream.concat(
                        InputCounts.aboutLosses(role, rejected, rejects, dropped).stream(), notes.toList().stream())
                .map(this::dated)
                .toList();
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
                rejects,
                null,
                seriesPassedOver,
                warnings);
    }
}
