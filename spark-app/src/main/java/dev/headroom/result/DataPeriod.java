package dev.headroom.result;

import dev.headroom.core.Internal;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The time that the records cover, as docs/period.md defines it. Figures over time are of this time alone.
 *
 * @param calendar false where times count from an arbitrary origin
 * @param gaps stretches between {@code from} and {@code to} that the records do not cover
 * @param jobsOutside that ran wholly outside it; jobs and hours outside the user's own window are not counted
 * @param gpuHoursOutside of those jobs, and of the ones that ran partly outside
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's own hidden tag.
public record DataPeriod(
        Instant from,
        Instant to,
        String zone,
        boolean calendar,
        List<Stretch> gaps,
        long jobsOutside,
        long jobsPartlyOutside,
        double gpuHoursOutside) {
    /** The time {@code [from, to)}. */
    public record Stretch(Instant from, Instant to) {}

    /**
     * Such as "7 Sep 2026 to 30 Sep 2026".
     *
     * @hidden
     */
    @Internal
    public String dates() {
        return dates(from, to);
    }

    private String dates(Instant first, Instant next) {
        DateTimeFormatter day =
                DateTimeFormatter.ofPattern("d MMM yyyy", Locale.ENGLISH).withZone(ZoneId.of(zone));
        return calendar
                ? Stream.of(first, next.minusMillis(1))
                        .map(day::format)
                        .distinct()
                        .collect(Collectors.joining(" to "))
                : Text.duration(Times.secondsBetween(first, next));
    }

    /**
     * Such as "1 job and part of 2 more (40 GPU-hours)"; empty if nothing ran outside.
     *
     * @hidden
     */
    @Internal
    public String outside() {
        String partly = jobsOutside == 0
                ? "part of " + Text.count(jobsPartlyOutside, "job")
                : " and part of " + Text.number((double) jobsPartlyOutside) + " more";
        return (jobsOutside == 0 ? "" : Text.count(jobsOutside, "job"))
                + (jobsPartlyOutside == 0 ? "" : partly)
                + (gpuHoursOutside == 0 ? "" : " (" + Text.number(gpuHoursOutside) + " GPU-hours)");
    }

    /**
     * The dates, the gaps and what ran outside, on one line; empty for a result without a period.
     *
     * @hidden
     */
    @Internal
    public static String describe(@Nullable DataPeriod period) {
        if (period == null) {
            return "";
        }
        double missing = period.gaps.stream()
                .mapToDouble(gap -> Times.secondsBetween(gap.from, gap.to))
                .sum();
        String gaps = period.gaps.size() == 1
                ? period.dates(period.gaps.get(0).from, period.gaps.get(0).to)
                : Text.duration(missing);
        return period.dates()
                + (period.gaps.isEmpty()
                        ? ""
                        : ", less " + Text.count(period.gaps.size(), "gap") + " in the records (" + gaps + ")")
                + (period.outside().isEmpty() ? "" : "; " + period.outside() + " ran outside it");
    }
}
