package dev.headroom.analysis.compare;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Times;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code compare}. Null is not given.
 *
 * @param by null unless the user chose it
 * @param rise as a fraction
 */
public record CompareSettings(
        ComparisonLabeller.@Nullable By by,
        @Nullable String before,
        @Nullable String after,
        @Nullable String releaseColumn,
        Pattern releasePattern,
        boolean patternGiven,
        @Nullable String application,
        RegressionLimit.@Nullable Metric metric,
        @Nullable Double rise,
        int leastJobs,
        int rows)
        implements Serializable {
    public static CompareSettings of(Settings settings) {
        Function<String, @Nullable String> text =
                key -> settings.optionalText("compare." + key).orElse(null);
        try {
            return new CompareSettings(
                    settings.isChosen("compare.by") ? settings.choice("compare.by", ComparisonLabeller.By.class) : null,
                    text.apply("before"),
                    text.apply("after"),
                    text.apply("release-column"),
                    Pattern.compile(settings.text("compare.release-pattern")),
                    settings.isChosen("compare.release-pattern"),
                    text.apply("application"),
                    settings.isSet("compare.metric")
                            ? settings.choice("compare.metric", RegressionLimit.Metric.class)
                            : null,
                    settings.isSet("compare.limit-percent")
                            ? settings.number("compare.limit-percent", -100, Double.MAX_VALUE) / 100
                            : null,
                    settings.integer("compare.min-jobs", 1, Integer.MAX_VALUE),
                    settings.integer("compare.rows", 0, Integer.MAX_VALUE));
        } catch (PatternSyntaxException e) {
            throw settings.invalid("compare.release-pattern", "a regular expression (" + e.getDescription() + ")");
        }
    }

    /** Before the trace, which may bring its own zone, is known. */
    public static void check(Settings settings) {
        if (of(settings).by == ComparisonLabeller.By.PERIOD && !settings.isProvisional()) {
            periods(settings, settings.zone().orElse(ZoneOffset.UTC));
        }
    }

    /** The two sides as periods, by label. */
    static Map<String, Span> periods(Settings settings, ZoneId zone) {
        Span before = period(settings, "compare.before", zone);
        Span after = period(settings, "compare.after", zone);
        if (before.from() < after.to() && after.from() < before.to()) {
            throw new InputException(Message.of("the periods of {compare.before} and {compare.after} overlap"));
        }
        return Map.of(ComparisonLabeller.BEFORE, before, ComparisonLabeller.AFTER, after);
    }

    private static Span period(Settings settings, String key, ZoneId zone) {
        Supplier<InputException> invalid = () -> settings.invalid(
                key, "a period FROM..TO, such as 2026-03-01..2026-04-01, of which one end may be left open");
        String[] ends = settings.optionalText(key).orElseThrow(invalid).split("\\.\\.", -1);
        if (ends.length != 2) {
            throw invalid.get();
        }
        BiFunction<String, Long, Long> millis = (end, open) -> end.isBlank()
                ? open
                : Times.parseEdge(end, zone).orElseThrow(invalid).toEpochMilli();
        Span period = new Span(millis.apply(ends[0], Long.MIN_VALUE), millis.apply(ends[1], Long.MAX_VALUE));
        if (period.from() >= period.to()) {
            throw invalid.get();
        }
        return period;
    }
}
