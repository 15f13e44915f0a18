package dev.headroom.ingest.format.swf;

import dev.headroom.core.Times;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.ingest.files.AttemptRow;
import dev.headroom.model.Attempt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job's line, or that of a part of a preempted job. Only the first part has a submit time, and each later one has
 * the wait since the part before it. A job may have a line for the whole as well, which then counts in their place.
 *
 * @param status the format's own code; 2 is a part that is continued, and 3 and 4 are last parts
 * @param offset where the line starts in the file
 */
record SwfLine(Attempt attempt, int status, @Nullable Double waited, String file, long offset) implements AttemptRow {
    private static final int CONTINUED = 2;

    String job() {
        return ShuffleKeys.of(file, attempt.jobId());
    }

    private boolean isPart() {
        return status >= CONTINUED && status <= 4;
    }

    /** @param lines those with one job number */
    static List<Attempt> attempts(List<SwfLine> lines) {
        List<Attempt> wholes = lines.stream()
                .filter(line -> !line.isPart())
                .map(SwfLine::attempt)
                .toList();
        List<Attempt> attempts = new ArrayList<>(wholes);
        Attempt previous = null;
        for (SwfLine part : lines.stream()
                .filter(SwfLine::isPart)
                .sorted(Comparator.comparingLong(SwfLine::offset))
                .toList()) {
            Attempt placed = previous == null ? part.attempt : part.after(previous);
            if (wholes.stream().noneMatch(whole -> Objects.equals(whole.submitTime(), placed.submitTime()))) {
                attempts.add(placed);
            }
            previous = part.status == CONTINUED ? placed : null;
        }
        return attempts;
    }

    private Attempt after(Attempt previous) {
        Instant paused = previous.endTime();
        Double seconds = attempt.runSeconds();
        Instant start = attempt.submitTime() != null
                ? attempt.startTime()
                : paused == null || waited == null ? null : Times.plusSeconds(paused, waited);
        return attempt.toBuilder()
                .attemptId(previous.attemptId() + "+")
                .submitTime(previous.submitTime())
                .startTime(start)
                .endTime(start == null || seconds == null ? null : Times.plusSeconds(start, seconds))
                .build();
    }
}
