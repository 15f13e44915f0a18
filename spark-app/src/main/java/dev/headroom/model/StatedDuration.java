package dev.headroom.model;

import dev.headroom.core.Times;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.Set;

/** Checks the duration that a record states against its start and end. A job holds no GPU outside those. */
public final class StatedDuration {
    /** Times may be rounded to the minute. */
    private static final double SLACK_SECONDS = 60;

    private static final double HOUR = 3600;
    private static final double DAY = 86_400;

    /** The factors by which a duration is off when seconds, milliseconds, hours or days are taken for minutes. */
    private static final double[] WRONG_UNITS = {60, 60_000, 1 / 60.0, 1 / 1440.0};

    private StatedDuration() {}

    /** Returns the same attempt, unless its times contradict its duration. */
    public static Attempt checked(Attempt attempt) {
        Instant start = attempt.startTime();
        Instant end = attempt.endTime();
        Double stated = attempt.runSeconds();
        if (start == null || end == null || stated == null || end.isBefore(start)) {
            return attempt;
        }
        double span = Times.secondsBetween(start, end);
        if (Math.abs(stated - span) <= SLACK_SECONDS || (stated < span && attempt.suspendedSeconds() != null)) {
            return attempt;
        }
        Instant submit = attempt.submitTime();
        boolean withWait = submit != null && Math.abs(stated - Times.secondsBetween(submit, end)) <= 1;
        if (withWait || inAnotherUnit(stated, span)) {
            return attempt.toBuilder().runSeconds(span).build();
        }
        // Times without a zone lose an hour when the clocks go back.
        if (stated < span || (Math.abs(stated - span - HOUR) <= 1 && mayCrossClockChange(start, end))) {
            return attempt;
        }
        boolean datesOnly = start.getEpochSecond() % 900 == 0
                && Math.abs(Math.IEEEremainder(span, DAY)) % HOUR == 0
                && Math.abs(Math.IEEEremainder(span, DAY)) <= (span > HOUR ? HOUR : 0);
        if (datesOnly) {
            return stated <= span + DAY
                    ? attempt
                    : attempt.toBuilder().runSeconds(null).build();
        }
        return attempt.toBuilder().runSeconds(span).build();
    }

    private static boolean inAnotherUnit(double stated, double span) {
        return stated > 0
                && Arrays.stream(WRONG_UNITS)
                        .anyMatch(factor ->
                                Math.abs(stated / factor - span) <= Math.min(span / 4, SLACK_SECONDS + span / 100));
    }

    /** Clocks go back on a Sunday in October or November, or in April in the south. */
    private static boolean mayCrossClockChange(Instant start, Instant end) {
        LocalDate sunday =
                LocalDate.ofInstant(start, ZoneOffset.UTC).with(TemporalAdjusters.nextOrSame(DayOfWeek.SUNDAY));
        return !sunday.isAfter(LocalDate.ofInstant(end, ZoneOffset.UTC))
                && Set.of(Month.APRIL, Month.OCTOBER, Month.NOVEMBER).contains(sunday.getMonth());
    }
}
