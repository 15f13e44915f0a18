package dev.headroom.ingest.format.pbs;

import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.pbs.PbsEntry.Kind;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.CellSplitter;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.Lines;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads the lines {@code STAMP;TYPE;ID;MESSAGE} of a file from {@code server_priv/accounting}. */
record AccountingLog(PbsSettings rules, int file) implements SplitParser<PbsEntry> {
    private static final int LINES_SEARCHED = 50;
    private static final Pattern LINE = Pattern.compile(
            "(\\d[\\d/.-]{5,9}[ T]\\d\\d?:\\d\\d[^;]{0,12}); *([A-Za-z]) *; *([^;]*)(?:;(.*))?", Pattern.DOTALL);
    private static final Pattern QUOTED_FIELD = Pattern.compile("([^;]*;){0,3} *\"");

    static boolean recognises(InputFile file) {
        return file.firstLines(LINES_SEARCHED).stream()
                .map(line -> LINE.matcher(asWritten(line)))
                .anyMatch(line -> line.matches()
                        && (line.group(3).equals("license")
                                || line.group(3).matches("[A-Z]?\\d+(\\[\\d*])?\\.[A-Za-z].*")
                                || (line.group(4) != null && line.group(4).startsWith("user="))));
    }

    /** Without the quotes and empty cells that a spreadsheet adds. PBS itself begins no field with a quote. */
    private static String asWritten(String line) {
        String text = Cells.trim(line).replace('\u00A0', ' ');
        if (QUOTED_FIELD.matcher(text).lookingAt()) {
            text = String.join(";", new CellSplitter(";", true).split(text).cells());
        }
        return StringUtils.stripEnd(text, "; ");
    }

    @Override
    public void parse(SplitInput in, ParseOutput<PbsEntry> out) throws IOException {
        for (Lines lines = Lines.of(in); lines.next(); ) {
            String text = asWritten(lines.text());
            try {
                if (text.isEmpty() || text.equals("sep=")) {
                    out.skip("blank");
                } else {
                    read(text, lines.terminated(), out);
                }
            } catch (BadRow e) {
                out.reject(lines.number(), e.reason(), text);
            }
        }
    }

    private void read(String text, boolean terminated, ParseOutput<PbsEntry> out) {
        Matcher line = LINE.matcher(text);
        if (!line.matches()) {
            throw new BadRow("the line is not of the form MM/DD/YYYY HH:MM:SS;TYPE;ID;MESSAGE");
        }
        Instant stamp = rules.times()
                .read(line.group(1))
                .orElseThrow(() -> BadRow.value(
                        "the stamp", line.group(1), "MM/DD/YYYY HH:MM:SS (for the day first, set input.date-order)"));
        String id = Cells.trim(line.group(3));
        Kind kind = switch (line.group(2)) {
            case "Q" -> Kind.QUEUED;
            case "S" -> Kind.STARTED;
            case "R" -> Kind.RERUN;
            case "E" -> Kind.ENDED;
            case "D", "A" -> Kind.DELETED;
            default -> Kind.OTHER;
        };
        PbsJob job =
                new PbsJob(id, kind == Kind.OTHER || line.group(4) == null ? Map.of() : pairs(line.group(4)), rules);
        boolean bare = kind == Kind.QUEUED && job.get("ctime").isEmpty();
        if (kind == Kind.OTHER || !PbsJob.isJob(id) || bare) {
            if (bare) {
                out.note(PbsWarning.PBS_QUEUE_ONLY.of());
            }
            out.skip(PbsJob.isArray(id) ? "array" : bare ? "queue only" : "no start or end of a job");
            out.emit(new PbsEntry(Kind.OTHER, id, file, stamp, false, null));
            return;
        }
        if (!terminated && kind == Kind.ENDED && job.get("Exit_status").isEmpty()) {
            throw new BadRow("the last line is cut short");
        }
        if (terminated && kind == Kind.RERUN && job.time("end") == null) {
            out.row(new PbsEntry(
                    Kind.BARE_RERUN, id, file, stamp, false, job.waiting().build()));
            return;
        }
        out.row(new PbsEntry(kind, id, file, stamp, !job.get(PbsJob.WALLTIME).isEmpty(), attempt(kind, job, stamp)));
    }

    private Attempt attempt(Kind kind, PbsJob job, Instant stamp) {
        if (kind == Kind.DELETED) {
            return Attempt.deletion(rules.cluster(), job.id(), stamp);
        }
        if (kind == Kind.QUEUED) {
            return job.waiting().build();
        }
        Instant start = job.time("start");
        Instant end = job.time("end");
        if (kind == Kind.STARTED ? start == null : end == null) {
            throw new BadRow("the record has no " + (kind == Kind.STARTED ? "start=" : "end="));
        }
        JobState state =
                kind == Kind.STARTED ? JobState.RUNNING : kind == Kind.RERUN ? JobState.REQUEUED : job.outcome();
        return job.started(start, end).state(state).build();
    }

    /** A value with a space is in double quotes, or in single ones if it holds a double quote. */
    static Map<String, String> pairs(String message) {
        Map<String, String> values = new HashMap<>();
        String text = message + " ";
        for (int at = 0; at < text.length(); ) {
            int end = text.indexOf(' ', at);
            int sign = at;
            while (sign < end && text.charAt(sign) != '=') {
                sign++;
            }
            if (sign < end) {
                char first = text.charAt(sign + 1);
                int closing = first == '"' || first == '\'' ? text.indexOf(first + " ", sign + 2) : -1;
                boolean quoted = closing >= 0;
                values.putIfAbsent(
                        text.substring(at, sign),
                        quoted ? text.substring(sign + 2, closing) : text.substring(sign + 1, end));
                end = quoted ? closing + 1 : end;
            }
            at = end + 1;
        }
        return values;
    }
}
