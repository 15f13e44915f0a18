package dev.headroom.core;

import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * The text of a warning or an error, in typed parts. {@link Wording} words it last, when it knows who will read it.
 *
 * <p>A template is Headroom's own text. It may hold:
 *
 * <ul>
 *   <li><code>{}</code> for the next argument: a message, a number, an instant, or a string of Headroom's own. A name or
 *       a value from the input must come through {@link #host}, {@link #job}, {@link #user}, {@link #file} or
 *       {@link #quoted}, so that pseudonyms can hide it.
 *   <li><code>{select.from}</code> for a setting. The command line calls it by its flag.
 *   <li><code>{--append|the mode APPEND}</code> for other words that differ between the command line and the API.
 *   <li>In a warning: <code>{n}</code> for its count, <code>{n job}</code> for "1 job" or "2 jobs", <code>{n is/are}
 *       </code> for the word that fits the count, <code>{examples}</code> for its examples, and <code>{rows}</code> to
 *       end the sentence with its examples, each on a line of its own.
 * </ul>
 */
public record Message(List<MessagePart> parts) implements Serializable {

    public static Message of(String template, Object... arguments) {
        List<MessagePart> parts = new ArrayList<>();
        Iterator<Object> unused = Arrays.asList(arguments).iterator();
        int done = 0;
        for (int open = template.indexOf('{'); open >= 0; open = template.indexOf('{', done)) {
            parts.add(new MessagePart(PartKind.TEXT, template.substring(done, open)));
            done = template.indexOf('}', open) + 1;
            String inside = template.substring(open + 1, done - 1);
            parts.addAll(inside.isEmpty() ? argument(unused.next()).parts : List.of(placeholder(inside)));
        }
        if (unused.hasNext()) {
            throw new IllegalArgumentException("too many arguments for " + template);
        }
        parts.add(new MessagePart(PartKind.TEXT, template.substring(done)));
        parts.removeIf(part -> part.kind() == PartKind.TEXT && part.text().isEmpty());
        return new Message(List.copyOf(parts));
    }

    private static Message argument(Object value) {
        if (value instanceof Message message) {
            return message;
        }
        if (value instanceof Number number) {
            return one(PartKind.NUMBER, Text.number(number.doubleValue()));
        }
        return one(value instanceof Instant ? PartKind.TIME : PartKind.TEXT, value.toString());
    }

    private static MessagePart placeholder(String inside) {
        if (inside.equals("n") || inside.startsWith("n ")) {
            return new MessagePart(PartKind.COUNT, inside.substring(1).strip());
        }
        return switch (inside) {
            case "examples" -> new MessagePart(PartKind.EXAMPLES, "");
            case "rows" -> new MessagePart(PartKind.ROWS, "");
            default -> new MessagePart(inside.contains("|") ? PartKind.ALTERNATIVES : PartKind.SETTING, inside);
        };
    }

    private static Message one(PartKind kind, String text) {
        return new Message(List.of(new MessagePart(kind, text)));
    }

    /** Returns text that is shown as it is, braces included. */
    public static Message text(String text) {
        return one(PartKind.TEXT, text);
    }

    /** Returns finished text whose origin is not known, so that pseudonyms hide all of it. */
    public static Message worded(String text) {
        return one(PartKind.WORDED, text);
    }

    public static Message setting(String key) {
        return one(PartKind.SETTING, key);
    }

    public static Message host(String name) {
        return one(PartKind.HOST, name);
    }

    public static Message job(String id) {
        return one(PartKind.JOB, id);
    }

    public static Message user(String name) {
        return one(PartKind.USER, name);
    }

    public static Message file(String path) {
        return one(PartKind.FILE, path);
    }

    /** Returns a value from the input, which is shown in quotes and shortened. */
    public static Message quoted(String value) {
        return one(PartKind.QUOTED, Text.shorten(value, Text.QUOTED_LENGTH));
    }

    public static Message join(String separator, List<Message> items) {
        List<MessagePart> parts = new ArrayList<>();
        for (Message item : items) {
            if (!parts.isEmpty()) {
                parts.add(new MessagePart(PartKind.TEXT, separator));
            }
            parts.addAll(item.parts);
        }
        return new Message(List.copyOf(parts));
    }

    /** Returns the text in full, as the command line shows it. */
    @Override
    public String toString() {
        return Wording.COMMAND_LINE.of(this);
    }
}
