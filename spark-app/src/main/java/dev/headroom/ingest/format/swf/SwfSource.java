package dev.headroom.ingest.format.swf;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.Lines;
import dev.headroom.model.Capacity;
import dev.headroom.model.FileRole;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Each log is a CPU cluster, named after its file, whose jobs and capacity are counted in processors. */
public final class SwfSource implements Source {
    private static final Pattern SUFFIX = Pattern.compile("(?i)\\.swf$");
    private static final Pattern LEADING_INTEGER = Pattern.compile("(\\d{1,11})(?:[ \\t(].*)?");
    /** A smaller time, before 1980, counts from the log's start. */
    private static final double EARLIEST_UNIX_TIME = 315_532_800;

    @Override
    public String name() {
        return "swf";
    }

    @Override
    public String expects() {
        return "a log in the Standard Workload Format, with " + SwfParser.FIELDS + " numbers a line";
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return SUFFIX.matcher(file.fileName()).find()
                || firstJob(file)
                        .filter(fields -> fields.size() >= SwfParser.FIELDS
                                && fields.stream()
                                        .limit(SwfParser.STATUS + 1)
                                        .noneMatch(field -> Double.isNaN(Cells.number(field))))
                        .isPresent();
    }

    private static Optional<List<String>> firstJob(InputFile file) {
        return file.head()
                .lines()
                .map(SwfParser::fields)
                .filter(fields -> !fields.isEmpty())
                .findFirst();
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        runner.addJoined(
                runner.parse(files, FileRole.JOBS, SwfLine.class, file -> parser(file, runner)),
                SwfLine::job,
                (lines, note) -> SwfLine.attempts(lines));
    }

    private static SwfParser parser(InputFile file, ParseRunner runner) {
        String cluster = runner.cluster(SUFFIX.matcher(file.fileName()).replaceFirst(""));
        long origin = integer(file, "UnixStartTime").orElse(0L);
        double firstSubmit = firstJob(file)
                .filter(fields -> fields.size() > SwfParser.SUBMIT)
                .map(fields -> Cells.number(fields.get(SwfParser.SUBMIT)))
                .orElse(0.0);
        if (origin + firstSubmit < EARLIEST_UNIX_TIME) {
            runner.hasRelativeTimes();
        }
        comment(file, "TimeZoneString").ifPresent(zone -> keepZone(file, zone, runner));
        Optional<Long> processors = integer(file, "MaxProcs").filter(count -> count > 0);
        Optional<Long> size = processors.or(() -> integer(file, "MaxNodes").filter(count -> count > 0));
        size.ifPresent(count ->
                runner.addCapacity(List.of(new Capacity(cluster, Capacity.Unit.CPUS, null, count.doubleValue()))));
        if (processors.isEmpty() && size.isPresent()) {
            runner.warn(FormatWarning.SWF_NO_MAX_PROCS.of(Message.file(file.fileName())));
        }
        boolean statusKnown = file.study(SwfSource::hasStatus);
        if (!statusKnown) {
            runner.warn(FormatWarning.SWF_NO_STATUS.of(Message.file(file.fileName())));
        }
        return new SwfParser(cluster, origin, statusKnown);
    }

    private static void keepZone(InputFile file, String zone, ParseRunner runner) {
        try {
            runner.keepsDaysIn(ZoneId.of(zone, ZoneId.SHORT_IDS));
        } catch (DateTimeException e) {
            runner.warn(FormatWarning.SWF_UNKNOWN_ZONE.of(Message.file(file.fileName()), Message.quoted(zone)));
        }
    }

    private static boolean hasStatus(SplitInput in) throws IOException {
        boolean anyJob = false;
        for (Lines lines = Lines.of(in); lines.next(); ) {
            List<String> fields = SwfParser.fields(lines.text());
            double status = fields.size() < SwfParser.FIELDS ? Double.NaN : Cells.number(fields.get(SwfParser.STATUS));
            if (status > 0) {
                return true;
            }
            anyJob |= status == 0;
        }
        return !anyJob;
    }

    private static Optional<String> comment(InputFile file, String label) {
        Matcher found = Pattern.compile("(?im)^[ \\t]*+;[ \\t]*+" + label + "[ \\t]*+:(.*)")
                .matcher(file.head());
        return found.find()
                ? Optional.of(Cells.trim(found.group(1))).filter(text -> !text.isEmpty())
                : Optional.empty();
    }

    private static Optional<Long> integer(InputFile file, String label) {
        return comment(file, label).filter(text -> !text.equals("-1")).map(text -> {
            Matcher number = LEADING_INTEGER.matcher(text);
            if (!number.matches()) {
                throw new InputException(
                        file.name() + ": " + label + " is " + Text.quote(text) + ", not a whole number");
            }
            return Long.parseLong(number.group(1));
        });
    }
}
