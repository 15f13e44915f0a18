package dev.headroom.report;

import com.samskivert.mustache.Escapers;
import dev.headroom.core.Text;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Markup that is safe to put in a page. Whatever is not yet {@code Html} is escaped on its way in. */
final class Html {
    static final Html EMPTY = new Html("");

    private final String markup;

    private Html(String markup) {
        this.markup = markup;
    }

    /** Fills each {@code {}} of a constant template, in which attributes are quoted, with the next value. */
    static Html of(String template, Object... values) {
        String[] pieces = template.split("\\{}", -1);
        if (pieces.length != values.length + 1) {
            throw new IllegalArgumentException(values.length + " values do not fit " + template);
        }
        StringBuilder filled = new StringBuilder(pieces[0]);
        for (int i = 0; i < values.length; i++) {
            filled.append(
                            values[i] instanceof Html html
                                    ? html.markup
                                    : Escapers.HTML.escape(Text.printableLines(values[i].toString())))
                    .append(pieces[i + 1]);
        }
        return new Html(filled.toString());
    }

    static Html join(List<Html> parts) {
        return new Html(parts.stream().map(Html::toString).collect(Collectors.joining("\n")));
    }

    static <T> Html each(Collection<T> items, Function<T, Html> view) {
        return join(items.stream().map(view).toList());
    }

    @Override
    public String toString() {
        return markup;
    }
}
