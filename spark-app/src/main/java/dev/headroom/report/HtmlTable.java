package dev.headroom.report;

import dev.headroom.core.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** An HTML table of items, described column by column. A value that is null shows as a dash, and sorts last. */
final class HtmlTable<T> {
    private static final String UNKNOWN = "–";
    private static final int LONGEST_NAME = 120;

    private record Column<T>(String heading, String cssClass, Function<T, Html> cell) {}

    private final List<T> items;
    private final List<Column<T>> columns = new ArrayList<>();
    private boolean sortable;

    HtmlTable(List<T> items) {
        this.items = items;
    }

    /** A click on a heading sorts by that column. */
    HtmlTable<T> sortable() {
        sortable = true;
        return this;
    }

    /** Users' text, cut to a length that a page can hold. */
    HtmlTable<T> name(String heading, Function<T, @Nullable String> value) {
        return column(heading, "name", item -> {
            String name = value.apply(item);
            return name == null
                    ? unknown("name")
                    : Html.of("<td class='name'>{}</td>", Text.shorten(name, LONGEST_NAME));
        });
    }

    HtmlTable<T> text(String heading, Function<T, String> value) {
        return column(heading, "text", item -> Html.of("<td>{}</td>", value.apply(item)));
    }

    /** Markup of the caller's own, in a cell of a class that the stylesheet knows. */
    HtmlTable<T> markup(String heading, String cssClass, Function<T, Html> content) {
        return column(heading, cssClass, item -> Html.of("<td class='{}'>{}</td>", cssClass, content.apply(item)));
    }

    HtmlTable<T> number(String heading, Function<T, @Nullable Number> value) {
        return number(heading, value, Text::number);
    }

    HtmlTable<T> number(String heading, Function<T, @Nullable Number> value, DoubleFunction<String> format) {
        return column(heading, "number", item -> {
            Number number = value.apply(item);
            return number == null
                    ? unknown("number")
                    : Html.of("<td class='number' data-value='{}'>{}</td>", number, format.apply(number.doubleValue()));
        });
    }

    /** A number beside a bar, which is full at the column's largest. NaN is unknown. */
    HtmlTable<T> bar(String heading, ChartColour tone, ToDoubleFunction<T> value) {
        double largest =
                items.stream().mapToDouble(value).filter(Double::isFinite).max().orElse(0);
        return column(heading, "meter", item -> {
            double number = value.applyAsDouble(item);
            if (Double.isNaN(number)) {
                return unknown("meter");
            }
            return Html.of(
                    "<td class='meter' data-value='{}'><div><span>{}</span><svg aria-hidden='true'><rect class='area {}' height='100%' width='{}%'/></svg></div></td>",
                    number, Text.amount(number), tone.cssClass(), number > 0 ? Math.round(100 * number / largest) : 0);
        });
    }

    private HtmlTable<T> column(String heading, String cssClass, Function<T, Html> cell) {
        columns.add(new Column<>(heading, cssClass, cell));
        return this;
    }

    private static Html unknown(String cssClass) {
        return Html.of("<td class='{}' data-value=''>{}</td>", cssClass, UNKNOWN);
    }

    Html html() {
        Html headings = Html.each(
                columns,
                column -> Html.of(
                        sortable
                                ? "<th scope='col' class='{}'><button>{}</button></th>"
                                : "<th scope='col' class='{}'>{}</th>",
                        column.cssClass,
                        column.heading));
        Html rows =
                Html.each(items, item -> Html.of("<tr>{}</tr>", Html.each(columns, column -> column.cell.apply(item))));
        return Html.of(
                "<div class='scroll'><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>", headings, rows);
    }
}
