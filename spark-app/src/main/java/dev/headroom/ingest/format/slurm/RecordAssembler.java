package dev.headroom.ingest.format.slurm;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.Split;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Lines;
import dev.headroom.model.StepPeaks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split of a text export, in which a record may span lines.
 *
 * <p>A line that is a header or a whole record by itself is an anchor. A split owns its anchors and all that follows
 * them up to the next, so what is read does not depend on where the file is split.
 */
final class RecordAssembler {
    private static final int MOST_LINES = 1000;
    private static final int MOST_CHARACTERS = 1 << 20;

    /** Slurm allows a job's name this many characters. */
    private static final int LONGEST_NAME = 1024;

    /** A line without a delimiter of this length is part of a name, wherever it stands. */
    private static final int LEAST_SECRET_DELIMITER = 8;

    private final SacctHeader header;
    private final SacctLayout layout;
    private final SacctRowReader reader;
    private final Split split;
    private final ParseOutput<SacctEntry> out;

    /** The lines of the record in hand. */
    private final List<Line> held = new ArrayList<>();

    private int heldCharacters;
    private Outcome outcome = new Outcome(null, "");

    /** A line of the record in hand that is either part of a name or the header of another export. */
    private @Nullable OtherHeader other;

    /** @param line its place in {@link #held} */
    private record OtherHeader(SacctDelimitedLayout layout, int line) {}

    private record Line(String text, long number, boolean terminated) {}

    private record Outcome(SacctRowReader.@Nullable Reading reading, String fault) {}

    RecordAssembler(SacctHeader header, SacctRowReader reader, Split split, ParseOutput<SacctEntry> out) {
        this.header = header;
        this.layout = header.layout();
        this.reader = reader;
        this.split = split;
        this.out = out;
    }

    void read(Lines lines) throws IOException {
        boolean owned = split.first();
        boolean beforeHeader = split.first() && header.linesBefore() > 0;
        while (owned ? lines.nextInFile() : lines.next()) {
            Line line = new Line(lines.text(), lines.number(), lines.terminated());
            Outcome alone = attempt(line.text(), line.number());
            boolean isHeader = alone.reading() == null && layout.isHeader(line.text());
            if (alone.reading() != null || isHeader) {
                if (other != null
                        && !isHeader
                        && other.layout().delimiter().equals(delimiter())
                        && other.layout().hasAllFields(line.text())) {
                    throw joined(held.get(other.line()).text());
                }
                if (!lines.inSplit()) {
                    release();
                    return;
                }
                owned = true;
                beforeHeader = false;
                release();
                if (isHeader) {
                    out.skip("header");
                } else {
                    hold(line, alone);
                }
            } else if (beforeHeader && !line.text().startsWith("sacct: ")) {
                out.skip("before the header");
            } else if (owned) {
                fragment(line, alone);
            }
        }
        if (other != null
                && delimiter().length() < LEAST_SECRET_DELIMITER
                && held.stream().skip(other.line() + 1L).map(Line::text).anyMatch(other.layout()::hasAllFields)) {
            throw joined(held.get(other.line()).text());
        }
        release();
    }

    private Outcome attempt(String record, long number) {
        try {
            return new Outcome(reader.read(layout.fields(record), split.start() + number), "");
        } catch (BadRow e) {
            return new Outcome(null, e.reason());
        }
    }

    private void fragment(Line line, Outcome alone) {
        String text = line.text();
        if (text.isBlank() || text.equals("```") || (layout.isEmptyRow(text) && !awaitsRest())) {
            out.skip("blank");
        } else if (text.startsWith("sacct: ")) {
            out.skip("message from sacct");
            out.note(SacctWarning.SACCT_MESSAGES.of());
        } else if (isOtherRule(text)) {
            throw joined(text);
        } else if (belongsToName(line) || continuesHeld(line)) {
            hold(line, outcome);
            if (outcome.reading() == null) {
                outcome = attempt(heldText(), held.get(0).number());
            } else {
                extendLastField();
            }
        } else {
            release();
            hold(line, alone);
        }
    }

    /**
     * Takes a header of other columns, and the lines after it, for part of a name. The file is refused if no name can
     * be there, or if they are longer than a name. It is also refused if the rows that follow fit that header.
     */
    private boolean belongsToName(Line line) {
        if (other == null) {
            other = SacctHeader.delimited(line.text())
                    .map(found -> new OtherHeader(found, held.size()))
                    .orElse(null);
            if (other != null && !endsInText()) {
                throw joined(line.text());
            }
        } else if (heldCharacters - held.get(0).text().length() + line.text().length() > LONGEST_NAME) {
            throw joined(held.get(other.line()).text());
        }
        return other != null;
    }

    private String delimiter() {
        return layout instanceof SacctDelimitedLayout delimited ? delimited.delimiter() : "";
    }

    private InputException joined(String secondHeader) {
        return new InputException(
                split.file() + " joins exports with different columns or delimiters, the second headed "
                        + Text.quote(secondHeader.strip()) + "; keep each in a file of its own and give their folder");
    }

    /** Tells whether the record in hand breaks off in a field that may hold line breaks. */
    private boolean endsInText() {
        SacctRowReader.Reading whole = outcome.reading();
        if (whole == null) {
            return !held.isEmpty() && layout.mayContinue(held.get(0).text());
        }
        StepPeaks.Step step = whole.entry().step();
        boolean namedBySlurm = step != null && !Character.isDigit(step.name().charAt(0));
        return lastColumn().shape() == ValueShape.TEXT && !namedBySlurm;
    }

    private boolean awaitsRest() {
        return !held.isEmpty() && outcome.reading() == null;
    }

    private boolean isOtherRule(String text) {
        return layout instanceof SacctFixedWidthLayout && text.contains("- -") && SacctFixedWidthLayout.isRule(text);
    }

    private boolean continuesHeld(Line line) {
        if (held.isEmpty()
                || held.size() >= MOST_LINES
                || heldCharacters + line.text().length() > MOST_CHARACTERS
                || layout.opensRecord(line.text())) {
            return false;
        }
        return endsInText()
                && (outcome.reading() == null || (line.terminated() && !layout.resemblesRecord(line.text())));
    }

    private void extendLastField() {
        Outcome longer = attempt(heldText(), held.get(0).number());
        outcome = longer.reading() == null ? outcome : longer;
        out.note(SacctWarning.SACCT_CONTINUED_LINES.of(lastColumn().title()));
    }

    private SacctColumn lastColumn() {
        return layout.columns().get(layout.columns().size() - 1);
    }

    private void hold(Line line, Outcome soFar) {
        held.add(line);
        heldCharacters += line.text().length();
        outcome = soFar;
    }

    private String heldText() {
        return held.stream().map(Line::text).collect(Collectors.joining("\n"));
    }

    private void release() {
        SacctRowReader.Reading reading = outcome.reading();
        if (reading != null) {
            reading.writeTo(out);
            SacctColumn last = lastColumn();
            if (!held.get(held.size() - 1).terminated() && last.read() && last.shape() != ValueShape.TEXT) {
                out.note(SacctWarning.SACCT_NO_LINE_END.of(last.title()));
            }
        } else {
            rejectHeld();
        }
        held.clear();
        heldCharacters = 0;
        other = null;
        outcome = new Outcome(null, "");
    }

    /** Lines that never made a record are one bad row, but for those that look like rows of their own. */
    private void rejectHeld() {
        int first = 0;
        for (int next = 1; next <= held.size(); next++) {
            if (next == held.size() || layout.resemblesRecord(held.get(next).text())) {
                List<Line> lines = held.subList(first, next);
                String text = lines.stream().map(Line::text).collect(Collectors.joining("\n"));
                long number = lines.get(0).number();
                Outcome own = attempt(text, number);
                if (own.reading() != null) {
                    own.reading().writeTo(out);
                } else {
                    boolean cut = !lines.get(lines.size() - 1).terminated();
                    out.reject(number, own.fault() + (cut ? "; the file may be cut short" : ""), text);
                }
                first = next;
            }
        }
    }
}
