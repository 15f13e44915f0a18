package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DateEvidence;
import dev.headroom.ingest.text.DecimalMark;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.ingest.text.TimeReader;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Settles a file's {@link ValueStyle} from all its rows, and refuses to guess where they leave a value open. */
final class StyleDetector implements Serializable {
    private static final long serialVersionUID = 1L;

    private record Example(long line, JobColumn column, String text) implements Serializable {
        String describe() {
            return "line " + line + ": " + column.label() + " is " + Text.quote(text);
        }
    }

    private final Map<DecimalMark, Example> marksShown = new EnumMap<>(DecimalMark.class);
    /** Numbers such as 1,234, by the mark that they hold. */
    private final Map<DecimalMark, Example> openNumbers = new EnumMap<>(DecimalMark.class);

    private final DateEvidence dates = new DateEvidence();
    /** How numbers and times are left out: by an empty cell, or by a word that may also be a name. */
    private final Set<String> gaps = new HashSet<>();

    private boolean roundedIds;

    void add(JobCells job) {
        for (JobColumn column : job.columns().present()) {
            if (column.kind() == JobColumn.Kind.NUMBER) {
                addNumber(job, column);
            } else if (column.kind() == JobColumn.Kind.TIME) {
                dates.add(job.line(), column.label(), JobWords.plain(job.get(column)));
            }
            String cell = job.get(column);
            if (cell.isEmpty() || (column.kind() != JobColumn.Kind.TEXT && JobWords.isMissingOrName(cell))) {
                gaps.add(cell);
            }
        }
        roundedIds |= Cells.isRounded(job.get(JobColumn.JOB_ID));
    }

    /** Adds what later rows showed. */
    void merge(StyleDetector later) {
        later.marksShown.forEach(marksShown::putIfAbsent);
        later.openNumbers.forEach(openNumbers::putIfAbsent);
        dates.merge(later.dates);
        gaps.addAll(later.gaps);

        roundedIds |= later.roundedIds;
    }

    private void addNumber(JobCells job, JobColumn column) {
        String text = JobValues.withoutUnit(column, JobWords.plain(job.get(column)));
        if (!Double.isNaN(Cells.number(text)) && (text.indexOf('.') < 0 || addsNothingOfPoints(text))) {
            return;
        }
        DecimalMark shown = DecimalMark.shownBy(text);
        if (shown == null && DecimalMark.isAmbiguous(text)) {
            DecimalMark held = text.contains(",") ? DecimalMark.COMMA : DecimalMark.POINT;
            openNumbers.putIfAbsent(held, new Example(job.line(), column, text));
            // No job uses a thousand GPUs of the hundred or fewer that it asked for.
            boolean mustBeSmall = column == JobColumn.MEMORY_SHARE
                    || (column == JobColumn.USED_GPUS && Cells.number(job.get(JobColumn.REQUESTED_GPUS)) <= 100);
            shown = mustBeSmall ? held : null;
        }
        if (shown != null) {
            marksShown.putIfAbsent(shown, new Example(job.line(), column, text));
        }
    }

    /** Only the first example of each kind is kept, so nearly every number as programs write it is passed over. */
    private boolean addsNothingOfPoints(String number) {
        return marksShown.containsKey(DecimalMark.POINT)
                && (openNumbers.containsKey(DecimalMark.POINT) || !DecimalMark.isAmbiguous(number));
    }

    ValueStyle style(String file, Settings settings, boolean mayGroupWithPoints) {
        TextSettings given = TextSettings.of(settings);
        return new ValueStyle(
                given.decimalMark() != null ? given.decimalMark() : decimalMark(file, mayGroupWithPoints),
                new TimeReader(
                        settings.zone().orElse(ZoneOffset.UTC),
                        given.dateOrder() != null ? given.dateOrder() : dates.order(file)),
                roundedIds,
                Set.copyOf(gaps));
    }

    private DecimalMark decimalMark(String file, boolean mayGroupWithPoints) {
        if (marksShown.size() == 1) {
            return marksShown.keySet().iterator().next();
        }
        Example open = openNumbers.get(DecimalMark.COMMA);
        if (open == null && (mayGroupWithPoints || !marksShown.isEmpty())) {
            open = openNumbers.get(DecimalMark.POINT);
        }
        if (open == null) {
            return DecimalMark.POINT;
        }
        throw new InputException(Message.of(
                "{}, {}, which is ambiguous: it may be {} or {}, and {}. Name the decimal mark"
                        + " with {input.decimal-mark}=point or {input.decimal-mark}=comma",
                file,
                open.describe(),
                open.text().replace(',', '.'),
                open.text().replace(",", "").replace(".", ""),
                (marksShown.isEmpty()
                        ? "no other number shows which"
                        : "the file has both marks (" + listed(marksShown) + ")")));
    }

    private static String listed(Map<?, Example> examples) {
        return examples.values().stream().map(Example::describe).collect(Collectors.joining("; "));
    }
}
