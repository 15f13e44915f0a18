package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An inline SVG chart, drawn in the order of the calls. Shapes stretch with the page while text keeps its size, so
 * that it reads on a phone. A value that is NaN is unknown, and leaves a gap.
 */
final class Chart {
    private static final int MOST_TOOLTIPS = 400;
    private static final double SLOT_FILLED = 0.76;

    /** Values for the categories of the x axis. */
    record Bars(String name, ChartColour tone, double[] values) {}

    /** A box plot's five figures, at a place on the x axis. */
    record Box(double x, double least, double lower, double median, double upper, double most) {}

    private final String description;
    private final Axis x;
    private final Axis y;
    private final List<Html> shapes = new ArrayList<>();
    private final List<Html> marks = new ArrayList<>();
    private final List<Html> legend = new ArrayList<>();
    private final NavigableMap<Double, String> readings = new TreeMap<>();

    /** {@code description} stands for the chart in a screen reader. */
    Chart(String description, Axis x, Axis y) {
        this.description = description;
        this.x = x;
        this.y = y;
    }

    /** A figure of each item; null becomes NaN. */
    static <T> double[] values(List<T> items, Function<T, @Nullable Double> figure) {
        return items.stream()
                .mapToDouble(item -> requireNonNullElse(figure.apply(item), Double.NaN))
                .toArray();
    }

    /** Each value twice, to draw it level from the start of its interval to the end. */
    static double[] level(double[] values) {
        return Arrays.stream(values)
                .flatMap(value -> DoubleStream.of(value, value))
                .toArray();
    }

    /** Of the known values; 0 if there is none. */
    static double largest(double[]... series) {
        return Arrays.stream(series)
                .flatMapToDouble(Arrays::stream)
                .filter(Double::isFinite)
                .max()
                .orElse(0);
    }

    Chart line(String name, ChartColour tone, double[] xs, double[] ys) {
        read(name, xs, ys);
        return path("line", name, tone, outline(xs, ys, null));
    }

    Chart dashedLine(String name, ChartColour tone, double[] xs, double[] ys) {
        read(name, xs, ys);
        return path("rule", name, tone, outline(xs, ys, null));
    }

    /** Filled down to zero. */
    Chart area(String name, ChartColour tone, double[] xs, double[] ys) {
        return layer(name, tone, xs, new double[xs.length], ys);
    }

    /** One layer of a stack, from {@code floor} to {@code top}; its tooltip gives its thickness. */
    Chart layer(String name, ChartColour tone, double[] xs, double[] floor, double[] top) {
        read(
                name,
                xs,
                IntStream.range(0, xs.length)
                        .mapToDouble(i -> top[i] - floor[i])
                        .toArray());
        return path("area", name, tone, outline(xs, top, floor));
    }

    /** A pale range, such as a deviation around a line. */
    Chart band(String name, ChartColour tone, double[] xs, double[] lows, double[] highs) {
        return path("band", name, tone, outline(xs, highs, lows));
    }

    /** A dashed level, such as a limit. */
    Chart rule(String name, ChartColour tone, double level) {
        return path("rule", name, tone, outline(new double[] {x.least(), x.most()}, new double[] {level, level}, null));
    }

    /** Series side by side in each category. */
    Chart bars(Bars... series) {
        double width = SLOT_FILLED / series.length;
        for (int s = 0; s < series.length; s++) {
            Bars bars = series[s];
            key("area", bars.name, bars.tone);
            for (int i = 0; i < bars.values.length; i++) {
                double left = i - SLOT_FILLED / 2 + s * width;
                if (!Double.isNaN(bars.values[i])) {
                    marks.add(rectangle(
                            "area " + bars.tone.cssClass(),
                            left,
                            left + width,
                            0,
                            bars.values[i],
                            x.format().apply(i) + "\n" + (bars.name.isEmpty() ? y.title() : bars.name) + ": "
                                    + y.format().apply(bars.values[i])));
                }
            }
        }
        return this;
    }

    /** {@code width} is in units of the x axis. */
    Chart boxes(String name, ChartColour tone, double width, List<Box> boxes) {
        key("band", name, tone);
        for (Box box : boxes) {
            String tooltip = x.format().apply(box.x) + "\n" + name + ": median "
                    + y.format().apply(box.median) + ", quartiles " + y.format().apply(box.lower) + " to "
                    + y.format().apply(box.upper);
            marks.add(segment("whisker " + tone.cssClass(), box.x, box.x, box.least, box.most));
            marks.add(rectangle(
                    "box " + tone.cssClass(), box.x - width / 2, box.x + width / 2, box.lower, box.upper, tooltip));
            marks.add(segment("line " + tone.cssClass(), box.x - width / 2, box.x + width / 2, box.median, box.median));
        }
        return this;
    }

    private Chart path(String kind, String name, ChartColour tone, String outline) {
        key(kind, name, tone);
        shapes.add(Html.of("<path class='{} {}' d='{}'/>", kind, tone.cssClass(), outline));
        return this;
    }

    private void key(String kind, String name, ChartColour tone) {
        if (!name.isEmpty()) {
            legend.add(Html.of("<span><i class='{} {}'></i>{}</span>", kind, tone.cssClass(), name));
        }
    }

    private void read(String name, double[] xs, double[] ys) {
        for (int i = 0; i < xs.length; i += 1 + xs.length / MOST_TOOLTIPS) {
            readings.merge(
                    xs[i],
                    "\n" + name + ": "
                            + (Double.isNaN(ys[i]) ? "unknown" : y.format().apply(ys[i])),
                    String::concat);
        }
    }

    /** Each stretch of known values, closed along {@code floor} if there is one. */
    private String outline(double[] xs, double[] ys, double @Nullable [] floor) {
        StringBuilder path = new StringBuilder();
        int start = 0;
        for (int i = 0; i <= xs.length; i++) {
            if (i < xs.length && !Double.isNaN(ys[i]) && (floor == null || !Double.isNaN(floor[i]))) {
                path.append(i == start ? 'M' : 'L').append(point(xs[i], ys[i]));
                continue;
            }
            // A line of no length shows a single value as a dot.
            path.append(floor == null && i == start + 1 ? "h0" : "");
            for (int back = i - 1; floor != null && back >= start; back--) {
                path.append('L').append(point(xs[back], floor[back])).append(back == start ? "Z" : "");
            }
            start = i + 1;
        }
        return path.toString();
    }

    private String point(double across, double up) {
        return round(x.percent(across)) + " " + round(100 - y.percent(up));
    }

    private Html rectangle(String classes, double left, double right, double bottom, double top, String tooltip) {
        return Html.of(
                "<rect class='{}' x='{}%' y='{}%' width='{}%' height='{}%'><title>{}</title></rect>",
                classes,
                round(x.percent(left)),
                round(100 - y.percent(top)),
                round(x.percent(right) - x.percent(left)),
                round(y.percent(top) - y.percent(bottom)),
                tooltip);
    }

    private Html segment(String classes, double left, double right, double bottom, double top) {
        return Html.of(
                "<line class='{}' x1='{}%' x2='{}%' y1='{}%' y2='{}%'/>",
                classes,
                round(x.percent(left)),
                round(x.percent(right)),
                round(100 - y.percent(bottom)),
                round(100 - y.percent(top)));
    }

    private static double round(double percent) {
        return Math.round(100 * percent) / 100.0;
    }

    private Html tooltip(Map.Entry<Double, String> reading) {
        double at = reading.getKey();
        double left = (at + requireNonNullElse(readings.lowerKey(at), at)) / 2;
        double right = (at + requireNonNullElse(readings.higherKey(at), at)) / 2;
        return rectangle("hover", left, right, y.least(), y.most(), x.format().apply(at) + reading.getValue());
    }

    Html html() {
        Html grid = Html.each(
                y.ticks(),
                tick -> Html.of(
                        "{}<text class='y' x='-7' y='{}%' dy='4'>{}</text>",
                        segment("grid", x.least(), x.most(), tick.value(), tick.value()),
                        round(100 - y.percent(tick.value())),
                        tick.label()));
        Html labels = Html.each(
                x.ticks(),
                tick -> Html.of(
                        "<text class='x' x='{}%' y='100%' dy='17'>{}</text>",
                        round(x.percent(tick.value())), tick.label()));
        return Html.of(
                """
                <div class='chart'><div class='legend'><span class='unit'>{}</span>{}</div>
                <svg role='img' aria-label='{}'>{}{}<svg viewBox='0 0 100 100' preserveAspectRatio='none'>{}</svg>{}{}</svg>
                <div class='unit across'>{}</div></div>""",
                y.title(),
                Html.join(legend),
                description,
                grid,
                labels,
                Html.join(shapes),
                Html.each(readings.entrySet(), this::tooltip),
                Html.join(marks),
                x.title());
    }
}
