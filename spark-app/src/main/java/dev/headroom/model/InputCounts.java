package dev.headroom.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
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
 * @param notes how often each warning applies; {@code {n}} in its text stands for that number
 * @param seriesPassedOver how many series of each metric that is not read; null in a store from before they were counted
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
        Map<String, Long> notes,
        @Nullable Map<String, Long> seriesPassedOver)
        implements Serializable {

    private static final String SUM = "sum";
    private static final int REJECTS_KEPT = 5;

    /** Orders the sentences of {@link #firstRejects} by their files' names. */
    static final Comparator<String> BY_FILE =
            Comparator.comparing(text -> StringUtils.substringBefore(text, ", line "));

    /** The start of a sum over several files. */
    public static InputCounts emptySum(FileRole role) {
        return new InputCounts("other files", SUM, role, 0, 0, 0, 0, Map.of(), 0, 0, List.of(), Map.of(), Map.of());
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
                combined(notes, sign, other.notes),
                passedOver);
    }

    private static Map<String, Long> combined(Map<String, Long> own, int sign, Map<String, Long> other) {
        Map<String, Long> counts = new TreeMap<>(own);
        other.forEach((name, count) -> counts.merge(name, sign * count, Long::sum));
        counts.values().removeIf(count -> count <= 0);
        return counts;
    }
}
