package dev.headroom.model;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Times;
import java.io.Serializable;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The jobs and the window of time {@code [from, to)} that a user asked about. */
public record JobSelection(
        @Nullable Instant from,
        @Nullable Instant to,
        @Nullable String cluster,
        @Nullable String partition,
        List<String> users,
        List<String> accounts,
        List<JobState> states,
        ZoneId zone)
        implements Serializable {

    public static JobSelection of(Settings settings, Provenance provenance) {
        return of(settings, provenance.zone(settings));
    }

    /** Before the trace, which may bring its own zone, is known. */
    public static void check(Settings settings) {
        of(settings, settings.zone().orElse(ZoneOffset.UTC));
    }

    /** For a study of a cluster's capacity, which some users' jobs do not describe. */
    public static void checkAllOwners(Settings settings) {
        settings.requireTogether(
                settings.texts("select.users").isEmpty()
                        && settings.texts("select.accounts").isEmpty(),
                () -> new InputException(
                        "select.users and select.accounts do not apply to a study of the whole cluster's load"));
    }

    public static JobSelection of(Settings settings, ZoneId zone) {
        Instant from = time(settings, "select.from", zone);
        Instant to = time(settings, "select.to", zone);
        settings.requireTogether(
                from == null || to == null || from.isBefore(to),
                () -> new InputException(Message.of(
                        "the window is empty: {select.from} {} is not before {select.to} {}",
                        settings.text("select.from"),
                        settings.text("select.to"))));
        return new JobSelection(
                from,
                to,
                settings.optionalText("select.cluster").orElse(null),
                settings.optionalText("select.partition").orElse(null),
                List.copyOf(settings.texts("select.users")),
                List.copyOf(settings.texts("select.accounts")),
                settings.choices("select.states", JobState.class),
                zone);
    }

    private static @Nullable Instant time(Settings settings, String key, ZoneId zone) {
        if (!settings.isSet(key)) {
            return null;
        }
        return Times.parseEdge(settings.text(key), zone)
                .orElseThrow(() -> settings.invalid(key, "a date or time such as 2026-03-01 or 2026-03-01T08:00"));
    }

    public boolean windowed() {
        return from != null || to != null;
    }

    /** Whether the job passes the filters other than the window. */
    public boolean matches(Job job) {
        return matchesButForOwner(job) && owned(job);
    }

    /** What the records cover does not depend on whose jobs are asked about. */
    public boolean matchesButForOwner(Job job) {
        return inPlace(job) && (states.isEmpty() || states.contains(job.state()));
    }

    public boolean byOwner() {
        return !users.isEmpty() || !accounts.isEmpty();
    }

    /** Whether the job is of a chosen user and a chosen account. */
    public boolean owned(Job job) {
        return (users.isEmpty() || (job.user() != null && users.contains(job.user())))
                && (accounts.isEmpty() || (job.account() != null && accounts.contains(job.account())));
    }

    /** The same filters in another window. */
    public JobSelection between(@Nullable Instant start, @Nullable Instant end) {
        return new JobSelection(start, end, cluster, partition, users, accounts, states, zone);
    }

    /** Whether the job is in the chosen cluster and partition. */
    public boolean inPlace(Job job) {
        return (cluster == null || cluster.equalsIgnoreCase(job.cluster()))
                && (partition == null || partition.equals(job.partition()));
    }

    /** Whether the job passes the filters, and ends in the window or has hours in it. */
    public boolean touches(Job job) {
        return matches(job) && (counts(job) || job.runs().stream().anyMatch(run -> share(run) > 0));
    }

    /** The part of this selection that lies in a month. */
    public JobSelection within(YearMonth month) {
        Instant first = month.atDay(1).atStartOfDay(zone).toInstant();
        Instant next = month.plusMonths(1).atDay(1).atStartOfDay(zone).toInstant();
        return between(from != null && from.isAfter(first) ? from : first, to != null && to.isBefore(next) ? to : next);
    }

    /** With the window widened to the months that it touches. */
    public JobSelection inWholeMonths() {
        UnaryOperator<ZonedDateTime> first = time -> time.withDayOfMonth(1).truncatedTo(ChronoUnit.DAYS);
        return between(
                from == null ? null : first.apply(from.atZone(zone)).toInstant(),
                to == null
                        ? null
                        : first.apply(to.minusMillis(1).atZone(zone))
                                .plusMonths(1)
                                .toInstant());
    }

    /** When a job is counted: at its end, which a job without a recorded start is taken to reach without waiting. */
    public static @Nullable Instant countedAt(Job job) {
        if (job.endTime() != null) {
            return job.endTime();
        }
        Instant start = job.startTime() != null ? job.startTime() : job.submitTime();
        return start == null ? null : Times.plusSeconds(start, job.runSeconds());
    }

    /** Whether the job is counted and scored in this window. */
    public boolean counts(Job job) {
        Instant time = countedAt(job);
        return !windowed()
                || (time != null && (from == null || !time.isBefore(from)) && (to == null || time.isBefore(to)));
    }

    /** A run without a recorded start is counted back from its end, or else taken to start when it was submitted. */
    public static @Nullable Instant startOf(Run run) {
        if (run.startTime() != null) {
            return run.startTime();
        }
        return run.endTime() != null ? Times.plusSeconds(run.endTime(), -run.seconds()) : run.submitTime();
    }

    /** A run without a recorded end lasts for its run time from its {@linkplain #startOf start}. */
    public static @Nullable Instant endOf(Run run) {
        Instant start = startOf(run);
        return run.endTime() != null || start == null ? run.endTime() : Times.plusSeconds(start, run.seconds());
    }

    /** The share of a run's hours that lies in the window. */
    public double share(Run run) {
        if (!windowed()) {
            return 1;
        }
        Span whole = spanOf(run);
        if (whole == null) {
            return 0;
        }
        // A run whose ends coincide still has hours, which must fall in one window.
        Span placed = new Span(whole.from(), Math.max(whole.from() + 1, whole.to()));
        return Math.max(0, clipped(placed).millis()) / (double) placed.millis();
    }

    /**
     * Returns the run with the mean utilization and power of its part in the window. Without samples over time, those
     * are the whole run's.
     */
    public Run measuredInside(Run run) {
        Measurement mean = run.mean();
        UseOverTime overTime = mean == null || !windowed() ? null : mean.overTime();
        Span whole = overTime == null ? null : spanOf(run);
        if (mean == null || overTime == null || whole == null) {
            return run;
        }
        Span part = clipped(whole);
        if (part.millis() <= 0 || part.equals(whole)) {
            return run;
        }
        double[] sums = new double[2];
        overTime.forEachStep(whole, part, (time, utilization, power) -> {
            sums[0] += utilization * (double) time.millis();
            sums[1] += power * (double) time.millis();
        });
        return run.withMean(mean.scaled(sums[0] / (double) part.millis(), sums[1] / (double) part.millis()));
    }

    /** Returns the window, with the widest limits where it has none. */
    public Span window() {
        return clipped(new Span(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2));
    }

    /** The part of a run that lies in the window. */
    public Optional<Span> inside(Run run) {
        return Optional.ofNullable(spanOf(run)).map(this::clipped).filter(span -> span.millis() > 0);
    }

    /** Returns null for a run that has no time. */
    public static @Nullable Span spanOf(Run run) {
        Instant start = startOf(run);
        Instant end = endOf(run);
        return start == null || end == null ? null : new Span(start.toEpochMilli(), end.toEpochMilli());
    }

    private Span clipped(Span span) {
        return new Span(
                from == null ? span.from() : Math.max(span.from(), from.toEpochMilli()),
                to == null ? span.to() : Math.min(span.to(), to.toEpochMilli()));
    }
}
