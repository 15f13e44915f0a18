package dev.headroom.model;

import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * The time of which one export of a scheduler surely holds every job. Long jobs reach across the gap between two
 * exports, so the jobs alone do not show it.
 *
 * @param exportedSeconds where this stands for several exports, the sum of their lengths; else null
 * @param logEnd the time of the last line, if the export is an accounting log; else null
 */
public record ExportWindow(
        String cluster,
        Instant from,
        Instant to,
        long jobs,
        @Nullable Long exportedSeconds,
        @Nullable Instant logEnd) implements Serializable {
    /** A shorter silence is a night. */
    private static final Duration LEAST_GAP = Duration.ofHours(12);

    /** How many jobs would have come in a gap at the usual rate, for it to be no chance. */
    private static final int LEAST_JOBS_MISSED = 6;

    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    public ExportWindow(String cluster, Instant from, Instant to, long jobs) {
        this(cluster, from, to, jobs, null, null);
    }

    /** Joins the windows that are too close to leave a gap. The result has the same gaps and the same rate of jobs. */
    static List<ExportWindow> merged(List<ExportWindow> windows) {
        List<ExportWindow> merged = new ArrayList<>();
        for (ExportWindow next : windows.stream()
                .sorted(Comparator.comparing(ExportWindow::cluster).thenComparing(ExportWindow::from))
                .toList()) {
            ExportWindow last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null
                    && last.cluster.equals(next.cluster)
                    && last.to.plus(LEAST_GAP).isAfter(next.from)) {
                ExportWindow both = last.plus(next);
                merged.set(
                        merged.size() - 1,
                        new ExportWindow(
                                both.cluster,
                                both.from,
                                both.to,
                                both.jobs,
                                last.seconds() + next.seconds(),
                                both.logEnd));
            } else {
                merged.add(next);
            }
        }
        return merged;
    }

    private long seconds() {
        return exportedSeconds != null ? exportedSeconds : length().toSeconds();
    }

    /** Both, and the time between them. */
    public ExportWindow plus(ExportWindow other) {
        return new ExportWindow(
                cluster,
                from.isBefore(other.from) ? from : other.from,
                to.isAfter(other.to) ? to : other.to,
                jobs + other.jobs,
                null,
                ObjectUtils.max(logEnd, other.logEnd));
    }

    /** Returns a warning for each gap between a cluster's exports. */
    static List<Warning> warnings(List<ExportWindow> windows, ZoneId zone) {
        return windows.stream()
                .collect(Collectors.groupingBy(ExportWindow::cluster, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(own -> gaps(own).stream())
                .map(gap -> TraceWarning.EXPORT_GAP
                        .of(gap.cluster.equals(Job.UNNAMED_CLUSTER) ? "" : " of " + gap.cluster)
                        .example(Message.text(gap.described(zone)))
                        .in(gap.cluster)
                        .during(gap.from, gap.to.minusMillis(1)))
                .toList();
    }

    static List<ExportWindow> gaps(List<ExportWindow> windows) {
        double jobs = windows.stream().mapToLong(ExportWindow::jobs).sum();
        double seconds = windows.stream().mapToLong(ExportWindow::seconds).sum();
        List<ExportWindow> gaps = new ArrayList<>();
        Instant reached = null;
        for (ExportWindow window : windows.stream()
                .sorted(Comparator.comparing(ExportWindow::from))
                .toList()) {
            ExportWindow gap =
                    new ExportWindow(window.cluster, reached == null ? window.from : reached, window.from, 0);
            if (gap.length().compareTo(LEAST_GAP) >= 0
                    && jobs >= LEAST_JOBS_MISSED
                    && jobs * (double) gap.length().toSeconds() >= LEAST_JOBS_MISSED * seconds) {
                gaps.add(gap);
            }
            reached = reached == null || window.to.isAfter(reached) ? window.to : reached;
        }
        return gaps;
    }

    private Duration length() {
        return Duration.between(from, to);
    }

    /** The days that lie mostly within it, and its ends. */
    private String described(ZoneId zone) {
        Duration margin = Duration.ofSeconds(Math.min(12 * 3600, length().toSeconds() / 2));
        LocalDate first = LocalDate.ofInstant(from.plus(margin), zone);
        LocalDate last = LocalDate.ofInstant(to.minus(margin), zone);
        return first + (last.isAfter(first) ? " to " + last : "") + " (" + MINUTE.format(from.atZone(zone)) + " to "
                + MINUTE.format(to.atZone(zone)) + ")";
    }
}
