package dev.headroom.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What became of one file's rows: each was read, rejected or skipped for a reason.
 *
 * @param fingerprint from the file's length and ends, so that a file given twice is counted once
 * @param firstRejects the first few, as sentences
 * @param notes how often each of its warnings applies, in formats 1 and 2; they are read into {@code warnings}
 * @param seriesPassedOver how many series of each metric that is not read; null in a store from before they were counted
 * @param warnings those about its rows, by month
 */
public record InputCounts(
        String file,
        String fingerprint,
        FileRole role,
        long bytes,
        long rows,
        long rowsRead,
        long rowsRejected,
        Map<String, Long> rowsSkipped,
        long samples,
        long samplesDropped,
        List<String> firstRejects,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, Long> notes,
        @Nullable Map<String, Long> seriesPassedOver,
        List<Warning> warnings)
        implements Serializable {

    private static final String SUM = "sum";
    private static final int REJECTS_KEPT = 5;

    /** Orders the sentences of {@link #firstRejects} by their files' names. */
    static final Comparator<String> BY_FILE =
            Comparator.comparing(text -> StringUtils.substringBefore(text, ", line "));

    public InputCounts {
        if (notes != null) {
            List<Warning> earlier = new ArrayList<>(aboutLosses(role, rowsRejected, firstRejects, samplesDropped));
            new TreeMap<>(notes).forEach((note, count) -> earlier.add(EarlierWarnings.ofNote(note, count)));
            warnings = List.copyOf(earlier);
            notes = null;
        }
    }

    /** Returns the warnings about rows and values that were left out, without a time. */
    public static List<Warning> aboutLosses(FileRole role, long rejected, List<String> firstRejects, long dropped) {
        Warning rows = TraceWarning.REJECTED_ROWS
                .of(role == FileRole.JOBS ? "job" : Text.label(role))
                .times(rejected);
        for (int place = 0; place < firstRejects.size(); place++) {
            rows = rows.example(Message.worded(firstRejects.get(place)), -place);
        }
        return Stream.of(rows, TraceWarning.DROPPED_VALUES.of().times(dropped))
                .filter(warning -> warning.count() > 0)
                .toList();
    }

    /** Returns the counts of an input that has no rows. */
    public static InputCounts empty(String file, String fingerprint, FileRole role) {
        return new InputCounts(
                file, fingerprint, role, 0, 0, 0, 0, Map.of(), 0, 0, List.of(), null, Map.of(), List.of());
    }

    public InputCounts with(List<Warning> more) {
        return plus(
                new InputCounts(file, fingerprint, role, 0, 0, 0, 0, Map.of(), 0, 0, List.of(), null, Map.of(), more));
    }

    /** The start of a sum over several files. */
    public static InputCounts emptySum(FileRole role) {
        return empty("other files", SUM, role);
    }

    @JsonIgnore
    public boolean isSum() {
        return fingerprint.equals(SUM);
    }

    public InputCounts plus(InputCounts other) {
        Map<String, Long> passedOver = new TreeMap<>(requireNonNullElse(seriesPassedOver, Map.of()));
        requireNonNullElse(other.seriesPassedOver, Map.<String, Long>of())
                .forEach((metric, series) -> passedOver.merge(metric, series, Math::max));
        List<String> rejects = Stream.concat(firstRejects.stream(), other.firstRejects.stream())
                .sorted(BY_FILE)
                .limit(REJECTS_KEPT)
                .toList();
        return combined(other, 1, rejects, passedOver);
    }

    public InputCounts minus(InputCounts other) {
        List<String> rejects = new ArrayList<>(firstRejects);
        rejects.removeAll(other.firstRejects);
        return combined(other, -1, rejects, seriesPassedOver);
    }

    private InputCounts combined(
            InputCounts other, int sign, List<String> rejects, @Nullable Map<String, Long> passedOver) {
        WarningTally tally = new WarningTally();
        warnings.forEach(tally::add);
        other.warnings.forEach(sign > 0 ? tally::add : tally::remove);
        return new InputCounts(
                file,
                fingerprint,
                role,
                bytes + sign * other.bytes,
                rows + sign * other.rows,
                rowsRead + sign * other.rowsRead,
                rowsRejected + sign * other.rowsRejected,
                combined(rowsSkipped, sign, other.rowsSkipped),
                samples + sign * other.samples,
                samplesDropped + sign * other.samplesDropped,
                rejects,
                null,
                passedOver,
                tally.toList());
    }

    private static Map<String, Long> combined(Map<String, Long> own, int sign, Map<String, Long> other) {
        Map<String, Long> counts = new TreeMap<>(own);
        other.forEach((name, count) -> counts.merge(name, sign * count, Long::sum));
        counts.values().removeIf(count -> count <= 0);
        return counts;
    }
}
