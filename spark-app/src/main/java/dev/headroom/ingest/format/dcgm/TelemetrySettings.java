package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.Settings;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.ingest.text.TimeReader;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What telemetry's names mean, and what it may leave unsaid.
 *
 * @param host of series that name none
 * @param metric what series without a metric name hold
 * @param columns the names for a table without a header
 * @param dmonStart the time of the first round of dcgmi dmon
 * @param zoneGiven whether the user named the zone
 */
record TelemetrySettings(
        ExporterTable exporters,
        @Nullable String host,
        @Nullable SeriesField metric,
        List<String> columns,
        @Nullable String dmonStart,
        @Nullable Duration dmonInterval,
        boolean zoneGiven)
        implements Serializable {
    static TelemetrySettings of(Settings settings) {
        ExporterTable exporters = ExporterSettings.of(settings);
        String start = settings.optionalText("input.dmon.start").orElse(null);
        if (start != null && TimeReader.UTC.read(start).isEmpty()) {
            throw settings.invalid("input.dmon.start", "a time such as 2026-03-02T08:00:00Z");
        }
        return new TelemetrySettings(
                exporters,
                settings.optionalText("input.host").orElse(null),
                settings.optionalText("input.metric")
                        .map(name -> exporters
                                .named(name)
                                .or(() -> exporters.mentionedIn(name))
                                .orElseThrow(
                                        () -> settings.invalid("input.metric", "a field such as DCGM_FI_DEV_GPU_UTIL")))
                        .orElse(null),
                TextSettings.names(settings, "input.telemetry-columns"),
                start,
                settings.isSet("input.dmon.interval")
                        ? settings.duration("input.dmon.interval", Duration.ofMillis(1))
                        : null,
                settings.zone().isPresent());
    }
}
