package dev.headroom.tools.generate;

import java.time.LocalDate;

/** Draws an exact number of submission times in rising order, more of them by day than by night or at the weekend. */
final class Arrivals {
    static final int HOUR_SECONDS = 3600;
    static final int DAY_SECONDS = 24 * HOUR_SECONDS;

    private final SeededRandom random;
    private final int firstWeekday;
    private final int hours;
    private final double totalWeight;
    private long remaining;
    private double shareAhead = 1;
    private int hour;
    private double weightBeforeHour;

    Arrivals(long count, LocalDate firstDay, int days, SeededRandom random) {
        this.random = random;
        this.remaining = count;
        this.firstWeekday = firstDay.getDayOfWeek().getValue() - 1;
        this.hours = days * 24;
        double total = 0;
        for (int each = 0; each < hours; each++) {
            total += weight(each);
        }
        this.totalWeight = total;
    }

    long next() {
        // The least of the uniform draws still to come, so that nothing has to be kept and sorted.
        shareAhead *= StrictMath.pow(1 - random.uniform(), 1.0 / remaining--);
        double target = (1 - shareAhead) * totalWeight;
        while (hour < hours - 1 && weightBeforeHour + weight(hour) <= target) {
            weightBeforeHour += weight(hour++);
        }
        long second = (long) ((target - weightBeforeHour) / weight(hour) * HOUR_SECONDS);
        return (long) hour * HOUR_SECONDS + Math.min(second, HOUR_SECONDS - 1);
    }

    private double weight(int hourOfTrace) {
        int hourOfDay = hourOfTrace % 24;
        boolean weekend = (firstWeekday + hourOfTrace / 24) % 7 >= 5;
        double byDay = hourOfDay >= 9 && hourOfDay < 19 ? 1 : hourOfDay >= 7 ? 0.6 : 0.3;
        return weekend ? byDay * 0.6 : byDay;
    }
}
