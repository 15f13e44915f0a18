package dev.headroom.model;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.result.Reconciliation;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The GPU-hours of work in the samples of one UTC day, for each five minutes from midnight. The lists are equally long.
 * They may reach into the next day, because a sample stands for the time up to the next one.
 *
 * @param attributed the work that went to jobs
 */
public record DailyWork(String date, List<Double> attributed, List<Double> notAttributed) implements Serializable {
    public static final int STEP_MILLIS = 300_000;

    public Span span() {
        long midnight = LocalDate.parse(date).toEpochDay() * Series.DAY_MILLIS;
        return new Span(midnight, midnight + (long) attributed.size() * STEP_MILLIS);
    }

    /** Adds up the work in a window. Returns null if there are no days. */
    public static @Nullable Reconciliation within(List<DailyWork> days, Span window) {
        ExactSum attributed = new ExactSum();
        ExactSum rest = new ExactSum();
        for (DailyWork day : days) {
            long from = day.span().from();
            for (int i = 0; i < day.attributed.size(); i++, from += STEP_MILLIS) {
                double share = new Span(from, from + STEP_MILLIS).within(window).millis() / (double) STEP_MILLIS;
                attributed.add(share * day.attributed.get(i));
                rest.add(share * day.notAttributed.get(i));
            }
        }
        double toJobs = Math.max(0, Numbers.tidy(attributed.value()));
        double toNone = Math.max(0, Numbers.tidy(rest.value()));
        return days.isEmpty() ? null : new Reconciliation(toJobs + toNone, toJobs, toNone);
    }
}
