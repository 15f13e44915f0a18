package dev.headroom.fleet;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.ingest.text.TextSettings;
import org.jspecify.annotations.Nullable;

/**
 * The settings of fleet.conf, and the capacity that the user gave.
 *
 * @param capacity a number, or the name of a file
 * @param capacityIsOfCpuJobs whether a size without a unit counts something other than GPUs
 * @param dateOrder that of the capacity file, if the user gave it
 */
public record FleetSettings(
        @Nullable String siteFile,
        boolean onePool,
        @Nullable String capacity,
        boolean capacityIsOfCpuJobs,
        @Nullable DateOrder dateOrder) {

    static final double MOST_CAPACITY = 1e9;

    public static FleetSettings of(Settings settings) {
        // The words that a site file may use are settings too, so they are checked here.
        SiteSettings.of(settings);
        String capacity = settings.optionalText("flex.capacity").orElse(null);
        double amount = capacity == null ? Double.NaN : Cells.number(capacity);
        if (amount <= 0 || amount > MOST_CAPACITY) {
            throw new InputException(Message.of(
                    "{flex.capacity} must be above 0 and at most {}, not {} (setting flex.capacity)",
                    MOST_CAPACITY,
                    Message.quoted(settings.text("flex.capacity"))));
        }
        return new FleetSettings(
                settings.optionalText("fleet.site").orElse(null),
                settings.flag("fleet.one-pool"),
                capacity,
                settings.text("flex.jobs").equalsIgnoreCase("cpu"),
                TextSettings.of(settings).dateOrder());
    }
}
