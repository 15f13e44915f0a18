package dev.headroom.grid.study;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/** Counts steps from a midnight. Earlier steps are negative. */
record StepClock(long originMillis, int stepMinutes, ZoneId zone) implements Serializable {
    static StepClock from(LocalDate day, int stepMinutes, ZoneId zone) {
        return new StepClock(day.atStartOfDay(zone).toInstant().toEpochMilli(), stepMinutes, zone);
    }

    long stepMillis() {
        return stepMinutes * 60_000L;
    }

    /** Halves round up. */
    long nearestStep(long millis) {
        return stepAt(millis + stepMillis() / 2);
    }

    long stepAt(long millis) {
        return Math.floorDiv(millis - originMillis, stepMillis());
    }

    long midnight(LocalDate day) {
        return nearestStep(day.atStartOfDay(zone).toInstant().toEpochMilli());
    }

    Instant time(long step) {
        return Instant.ofEpochMilli(originMillis + step * stepMillis());
    }

    ZonedDateTime localTime(long step) {
        return time(step).atZone(zone);
    }

    /** After rounding, a job has a step exactly if it runs at this moment in the step's middle. */
    long middleMillis(long step) {
        return originMillis + step * stepMillis() + stepMillis() / 2 - 1;
    }
}
