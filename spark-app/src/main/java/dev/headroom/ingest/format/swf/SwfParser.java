package dev.headroom.ingest.format.swf;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.Lines;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log's job lines.
 *
 * @param originSeconds the Unix time from which submit times count
 * @param statusKnown false for a log whose status field was never filled in
 *
 */
record SwfParser(String cluster, long originSeconds, boolean statusKnown) implements SplitParser<SwfLine> {
    static final int FIELDS = 18;
    static final int SUBMIT = 1;
    static final int STATUS = 10;
    private static final int WAIT = 2;
    private static final int RUN = 3;
    private static final int PROCESSORS = 4;
    private static final int REQUESTED_PROCESSORS = 7;
    private static final int LIMIT = 8;
    private static final int USER = 11;
    private static final int GROUP = 12;
    private static final int PROGRAM = 13;
    private static final int PARTITION = 15;
    private static final double LARGEST_VALUE = 1e11;
    private static final String BLANKS =
            IntStream.rangeClosed(0, ' ').mapToObj(Character::toString).collect(Collectors.joining("", "", "\u00A0"));

    /** None for a blank line or a comment. */
    static List<String> fields(String line) {
        return List.of(StringUtils.split(StringUtils.substringBefore(line, ";"), BLANKS));
    }

    @Override
    public void parse(SplitInput in, ParseOutput<SwfLine> out) throws IOException {
        for (Lines lines = Lines.of(in); lines.next(); ) {
            String line = lines.text();
            List<String> fields = fields(line);
            try {
                if (fields.isEmpty()) {
                    out.skip(line.isBlank() ? "blank" : "comment");
                } else if (fields.size() < FIELDS) {
                    throw new BadRow("the line has " + Text.count(fields.size(), "field") + ", not " + FIELDS
                            + (lines.terminated() ? "" : "; the file is probably cut short"));
                } else {
                    out.row(new SwfLine(
                            attempt(fields),
                            requireNonNullElse(value(fields, STATUS, "the status"), -1.0)
                                    .intValue(),
                            value(fields, WAIT, "the wait"),
                            in.split().path(),
                            lines.offset()));
                }
            } catch (BadRow e) {
                out.reject(lines.number(), e.reason(), line);
            }
        }
    }

    private Attempt attempt(List<String> fields) {
        if (value(fields, 0, "the job number") == null) {
            throw new BadRow("the job has no number");
        }
        Double submit = value(fields, SUBMIT, "the submit time");
        Double wait = value(fields, WAIT, "the wait");
        Double run = value(fields, RUN, "the run time");
        Double given = value(fields, PROCESSORS, "the number of processors");
        Double requested = value(fields, REQUESTED_PROCESSORS, "the number of requested processors");
        Double limit = value(fields, LIMIT, "the time limit");
        Double start = submit == null || wait == null || run == null ? null : submit + wait;
        // Lines of one job that differ in any of these are its parts.
        String attemptId = fields.get(SUBMIT) + "+" + fields.get(WAIT) + "+" + fields.get(RUN);
        return Attempt.of(cluster, fields.get(0), attemptId)
                .idReusable()
                .state(state(value(fields, STATUS, "the status")))
                .user(name(fields.get(USER)))
                .account(name(fields.get(GROUP)))
                .jobName(name(fields.get(PROGRAM)))
                .partition(name(fields.get(PARTITION)))
                .submitTime(time(submit))
                .startTime(time(start))
                .endTime(start == null || run == null ? null : time(start + run))
                .runSeconds(run)
                .limitSeconds(limit == null || limit == 0 ? null : limit)
                .cpus(given == null || given == 0 ? requested : given)
                .build();
    }

    private JobState state(@Nullable Double status) {
        return switch (status == null || !statusKnown ? -1 : status.intValue()) {
            case 1, 3 -> JobState.COMPLETED;
            case 0, 4 -> JobState.FAILED;
            case 2 -> JobState.PREEMPTED;
            case 5 -> JobState.CANCELLED;
            default -> JobState.UNKNOWN;
        };
    }

    private @Nullable Instant time(@Nullable Double seconds) {
        return seconds == null ? null : Instant.ofEpochMilli(1000 * originSeconds + Math.round(1000 * seconds));
    }

    private static @Nullable String name(String field) {
        return field.equals("-1") ? null : field;
    }

    private static @Nullable Double value(List<String> fields, int index, String meaning) {
        double value = Cells.number(fields.get(index));
        if (value == -1) {
            return null;
        }
        if (Double.isNaN(value) || value < 0 || value > LARGEST_VALUE) {
            throw BadRow.value(
                    "field " + (index + 1) + ", " + meaning + ",", fields.get(index), "-1 or a plausible amount");
        }
        return value;
    }
}
