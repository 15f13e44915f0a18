package dev.headroom.report;

import dev.headroom.core.Resources;
import dev.headroom.core.Text;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Charts and tables as fragments for a notebook's output. Each brings its own styles and stands on one line, since
 * Zeppelin reads a line that starts with {@code %} as the start of another kind of output.
 *
 * @param origin what the data is, said under every figure
 */
public record NotebookView(String origin, boolean synthetic) {
    private static final List<ChartColour> COLOURS =
            List.of(ChartColour.MAIN, ChartColour.WASTE, ChartColour.SECOND, ChartColour.INK, ChartColour.MUTED);
    private static final String STYLE = ".headroom{"
            + Resources.text("headroom/report/report.css").replace(":root", "&")
            + Resources.text("headroom/report/notebook.css") + "}";

    /** A pause of this many usual steps means that a row is missing. */
    private static final double LEAST_GAP_STEPS = 1.75;

    /** A cell is a number, an {@link Instant}, something else to show as text, or null for unknown. */
    public record Cells(List<String> columns, List<@Nullable Object[]> rows) {
        private double[] numbers(int column) {
            return rows.stream().mapToDouble(row -> number(row[column])).toArray();
        }

        /** Of every column but the first. */
        private double largest() {
            return Chart.largest(
                    IntStream.range(1, columns.size()).mapToObj(this::numbers).toArray(double[][]::new));
        }

        /** Sorts the rows by the first column. Where that holds times, it adds a row of unknowns in each gap. */
        private Cells inOrder() {
            List<@Nullable Object[]> sorted = new ArrayList<>(rows);
            sorted.sort(Comparator.comparingDouble(row -> number(row[0])));
            double[] times = new Cells(columns, sorted).numbers(0);
            double[] steps = IntStream.range(1, times.length)
                    .mapToDouble(i -> times[i] - times[i - 1])
                    .filter(step -> step > 0)
                    .sorted()
                    .toArray();
            // The upper quartile is the usual step even where hosts are scraped at different moments.
            double usual = steps.length == 0 ? 0 : steps[3 * (steps.length - 1) / 4];
            for (int i = times.length - 1; i > 0; i--) {
                if (sorted.get(i)[0] instanceof Instant && times[i] - times[i - 1] > LEAST_GAP_STEPS * usual) {
                    @Nullable Object[] unknown = new Object[columns.size()];
                    unknown[0] = Instant.ofEpochSecond((long) (times[i] + times[i - 1]) / 2);
                    sorted.add(i, unknown);
                }
            }
            return new Cells(columns, sorted);
        }

        private String heading(int column) {
            return columns.get(column).replace('_', ' ');
        }
    }

    /** The bars lie, so that every category keeps its whole name however many there are. */
    public String bars(String title, Cells cells) {
        double largest = cells.largest();
        Html legend = series(
                cells,
                i -> Html.of("<span><i class='{}'></i>{}</span>", colour(i).cssClass(), cells.heading(i)));
        Html rows = Html.each(
                cells.rows,
                row -> Html.of(
                        "<span class='category'>{}</span><div>{}</div>",
                        text(row[0]),
                        series(cells, i -> bar(number(row[i]), largest, colour(i)))));
        return figure(
                title,
                cells,
                Html.of(
                        "<div class='legend'><span class='unit'>{}</span>{}</div><div class='bars'>{}</div>",
                        cells.heading(0),
                        legend,
                        rows));
    }

    private static Html bar(double value, double largest, ChartColour colour) {
        return Html.of(
                "<div class='bar'><i class='{}' style='width:{}%'></i>{}</div>",
                colour.cssClass(), value > 0 ? Math.round(880 * value / largest) / 10.0 : 0, text(value));
    }

    /** Over the first column: times, numbers or categories. */
    public String lines(String title, Cells given) {
        boolean ordered =
                !given.rows.isEmpty() && Arrays.stream(given.numbers(0)).allMatch(Double::isFinite);
        Cells cells = ordered ? given.inOrder() : given;
        double[] places = ordered
                ? cells.numbers(0)
                : IntStream.range(0, cells.rows.size()).asDoubleStream().toArray();
        Axis across;
        if (!ordered) {
            across = Axis.categories(
                    cells.heading(0),
                    cells.rows.stream().map(row -> text(row[0])).toList());
        } else if (cells.rows.get(0)[0] instanceof Instant first) {
            across = Axis.time(first, Instant.ofEpochSecond((long) places[places.length - 1]), ZoneOffset.UTC, true);
        } else {
            across = Axis.numbers(cells.heading(0), places[places.length - 1]);
        }
        Chart chart = new Chart(title, across, Axis.numbers("", cells.largest()));
        for (int i = 1; i < cells.columns.size(); i++) {
            if (i <= COLOURS.size()) {
                chart.line(cells.heading(i), colour(i), places, cells.numbers(i));
            } else {
                chart.dashedLine(cells.heading(i), colour(i), places, cells.numbers(i));
            }
        }
        return figure(across.title().isEmpty() ? title + " (times in UTC)" : title, cells, chart.html());
    }

    public String table(String title, Cells cells) {
        HtmlTable<@Nullable Object[]> table = new HtmlTable<>(cells.rows);
        IntStream.range(0, cells.columns.size()).forEach(i -> {
            if (cells.rows.stream().allMatch(row -> row[i] == null || row[i] instanceof Number)) {
                table.number(cells.heading(i), row -> (Number) row[i], NotebookView::text);
            } else {
                table.text(cells.heading(i), row -> text(row[i]));
            }
        });
        return figure(title, cells, table.html());
    }

    public String warnings(List<String> warnings) {
        return fragment(Html.of(
                "{}{}", warnings.isEmpty() ? Html.of("<p>No warnings.</p>") : HtmlBlocks.warnings(warnings), credit()));
    }

    /** A summary that was written for a terminal. */
    public String summary(String summary, List<String> warnings) {
        return fragment(Html.of("{}<pre>{}</pre>{}", HtmlBlocks.warnings(warnings), summary, credit()));
    }

    /** A whole page, in a frame that keeps its styles apart from the notebook's. */
    public String page(String page) {
        return fragment(
                Html.of("<iframe title='Headroom' sandbox='allow-scripts' srcdoc='{}'></iframe>{}", page, credit()));
    }

    /** What stands in place of a figure that cannot be given. */
    public static String refusal(String reason) {
        return fragment(HtmlBlocks.warnings(List.of("No figure: " + reason)));
    }

    private String figure(String title, Cells cells, Html content) {
        return fragment(Html.of(
                "<h3>{}</h3>{}{}",
                title,
                cells.rows.isEmpty() ? Html.of("<p>There are no rows.</p>") : content,
                credit()));
    }

    private Html credit() {
        List<Html> parts = new ArrayList<>();
        if (synthetic) {
            parts.add(Html.of("<b>Synthetic data: it describes no real cluster.</b>"));
        }
        if (!origin.isEmpty()) {
            parts.add(Html.of("From {}", origin));
        }
        return Html.of("<p class='note'>{}</p>", Html.join(parts));
    }

    private static String fragment(Html content) {
        return "<div class='headroom'><style>" + STYLE.replaceAll("\\R", " ") + "</style>"
                + content.toString().replace("\n", "&#10;").replace(">&#10;<", "> <") + "</div>";
    }

    private static Html series(Cells cells, IntFunction<Html> view) {
        return Html.join(IntStream.range(1, cells.columns.size()).mapToObj(view).toList());
    }

    private static ChartColour colour(int column) {
        return COLOURS.get((column - 1) % COLOURS.size());
    }

    private static double number(@Nullable Object cell) {
        if (cell instanceof Instant time) {
            return (double) time.getEpochSecond();
        }
        return cell instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    private static String text(@Nullable Object cell) {
        if (!(cell instanceof Number number)) {
            return cell == null ? "unknown" : cell.toString();
        }
        double value = number.doubleValue();
        if (Double.isNaN(value)) {
            return "unknown";
        }
        return Math.abs(value) < 1 && value != 0 ? String.format(Locale.ROOT, "%.3f", value) : Text.number(value);
    }
}
