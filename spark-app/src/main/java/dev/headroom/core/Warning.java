package dev.headroom.core;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A warning as data. A {@link WarningCode} makes one, and {@link Wording} turns it into text. Warnings with the same
 * code and message are shown as one, with their counts added up and the worst of their examples.
 *
 * @param cluster null if it concerns every cluster
 * @param from the first moment that it concerns; null if that is unknown
 * @param to the last such moment; null if that is unknown
 */
public record Warning(
        String code,
        Message message,
        long count,
        List<WarningExample> examples,
        @Nullable String cluster,
        @Nullable Instant from,
        @Nullable Instant to,
        WarningCondition condition)
        implements Serializable {
    public static final int EXAMPLES_KEPT = 3;

    public boolean is(WarningCode kind) {
        return code.equals(kind.code());
    }

    public Warning times(long number) {
        return new Warning(code, message, number, examples, cluster, from, to, condition);
    }

    public Warning example(Message what) {
        return example(what, 0);
    }

    public Warning example(Message what, double weight) {
        return new Warning(
                code, message, count, worst(List.of(new WarningExample(what, weight))), cluster, from, to, condition);
    }

    public Warning in(@Nullable String clusterName) {
        return new Warning(code, message, count, examples, clusterName, from, to, condition);
    }

    public Warning during(@Nullable Instant first, @Nullable Instant last) {
        return new Warning(code, message, count, examples, cluster, first, last, condition);
    }

    public Warning only(WarningCondition when) {
        return new Warning(code, message, count, examples, cluster, from, to, when);
    }

    /** Tells whether it concerns a cluster in the window {@code [start, end)}. A null stands for no restriction. */
    public boolean concerns(@Nullable String clusterName, @Nullable Instant start, @Nullable Instant end) {
        return (cluster == null || clusterName == null || cluster.equalsIgnoreCase(clusterName))
                && (to == null || start == null || !to.isBefore(start))
                && (from == null || end == null || from.isBefore(end));
    }

    /** Adds the count, examples and time of another warning with the same message. */
    public Warning plus(Warning other) {
        return merged(other, count + other.count);
    }

    /** Merges a warning that may be about the same cases, as when an ingest reads a file again. */
    Warning union(Warning other) {
        long shared = other.examples.stream().filter(examples::contains).count();
        return merged(
                other,
                covers(other) || other.covers(this) ? Math.max(count, other.count) : count + other.count - shared);
    }

    private boolean covers(Warning other) {
        return examples.containsAll(other.examples)
                && (from == null || (other.from != null && !other.from.isBefore(from)))
                && (to == null || (other.to != null && !other.to.isAfter(to)));
    }

    /** Takes back what {@link #plus} added, but for the time. */
    Warning minus(Warning other) {
        List<WarningExample> rest =
                examples.stream().filter(one -> !other.examples.contains(one)).toList();
        return new Warning(code, message, count - other.count, rest, cluster, from, to, condition);
    }

    /** Puts words before the message, such as the name of the study that it is about. */
    public Warning after(Message words) {
        return new Warning(code, Message.of("{}{}", words, message), count, examples, cluster, from, to, condition);
    }

    private Warning merged(Warning other, long total) {
        return new Warning(
                code,
                message,
                total,
                worst(other.examples),
                cluster != null && cluster.equals(other.cluster) ? cluster : null,
                from == null || other.from == null ? null : from.isBefore(other.from) ? from : other.from,
                to == null || other.to == null ? null : to.isAfter(other.to) ? to : other.to,
                condition);
    }

    private List<WarningExample> worst(List<WarningExample> more) {
        return examples.containsAll(more)
                ? examples
                : Stream.concat(examples.stream(), more.stream())
                        .sorted(WarningExample.WORST_FIRST)
                        .distinct()
                        .limit(EXAMPLES_KEPT)
                        .toList();
    }

    /** Returns its message with the count and the examples filled in, for use in an error. */
    public Message asMessage() {
        return filled(true);
    }

    /** Returns the same without the rows of the input that it lists. */
    Message withoutRows() {
        return filled(false);
    }

    private Message filled(boolean rows) {
        List<Message> shown = examples.stream().map(WarningExample::what).toList();
        return Message.join(
                "",
                message.parts().stream()
                        .map(part -> switch (part.kind()) {
                            case COUNT -> Message.text(counted(part.text()));
                            case EXAMPLES ->
                                Message.of(
                                        shown.size() == EXAMPLES_KEPT && count > EXAMPLES_KEPT ? "{}, ..." : "{}",
                                        Message.join(", ", shown));
                            case ROWS ->
                                rows && !shown.isEmpty()
                                        ? Message.of(":\n  {}", Message.join("\n  ", shown))
                                        : Message.text(".");
                            default -> new Message(List.of(part));
                        })
                        .toList());
    }

    private String counted(String noun) {
        int slash = noun.indexOf('/');
        if (slash >= 0) {
            return count == 1 ? noun.substring(0, slash) : noun.substring(slash + 1);
        }
        return noun.isEmpty() ? Text.number((double) count) : Text.count(count, noun);
    }

    /** Returns the text in full, as the command line shows it, without the code. */
    @Override
    public String toString() {
        return Wording.COMMAND_LINE.of(this);
    }
}
