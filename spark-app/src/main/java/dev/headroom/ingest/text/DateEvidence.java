package dev.headroom.ingest.text;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Settles a file's {@link DateOrder} from all its dates, and refuses to guess where they leave it open. */
public final class DateEvidence implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Message FIX = Message.of(
            ". Write dates as 2026-03-04, or add {input.date-order}=day-first or {input.date-order}=month-first");

    /** The first date that shows each order, ready for a message. */
    private final Map<DateOrder, String> shown = new EnumMap<>(DateOrder.class);

    private @Nullable String open;

    public void add(long line, String column, String text) {
        Set<DateOrder> possible = TimeReader.possibleFor(text);
        if (possible.size() == 1) {
            shown.computeIfAbsent(possible.iterator().next(), order -> describe(line, column, text));
        } else if (!possible.isEmpty() && open == null) {
            open = describe(line, column, text);
        }
    }

    private static String describe(long line, String column, String text) {
        return "line " + line + ": " + column + " is " + Text.quote(text);
    }

    /** Adds what later rows showed. */
    public void merge(DateEvidence later) {
        later.shown.forEach(shown::putIfAbsent);
        open = open != null ? open : later.open;
    }

    public DateOrder order(String file) {
        if (shown.size() > 1) {
            throw new InputException(Message.of(
                    "{} has dates with the day first and with the month first ({}){}",
                    file,
                    String.join("; ", shown.values()),
                    FIX));
        }
        if (shown.isEmpty() && open != null) {
            throw new InputException(Message.of(
                    "{}, {}, which is ambiguous: no date in the file shows whether the day or the"
                            + " month comes first{}",
                    file,
                    open,
                    FIX));
        }
        return shown.containsKey(DateOrder.MONTH_FIRST) ? DateOrder.MONTH_FIRST : DateOrder.DAY_FIRST;
    }
}
