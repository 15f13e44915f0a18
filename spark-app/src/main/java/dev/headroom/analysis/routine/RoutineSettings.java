package dev.headroom.analysis.routine;

import dev.headroom.core.Settings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code routine}.
 *
 * @param since how far back the first round fetches, if the site chose that with {@code collect.since}
 */
public record RoutineSettings(
        Duration overlap, Duration billAfter, @Nullable Duration since) {

    public static RoutineSettings of(Settings settings) {
        return new RoutineSettings(
                settings.duration("routine.overlap", Duration.ZERO),
                settings.duration("routine.bill-after", Duration.ZERO),
                settings.isChosen("collect.since") ? settings.duration("collect.since", Duration.ZERO) : null);
    }
}
