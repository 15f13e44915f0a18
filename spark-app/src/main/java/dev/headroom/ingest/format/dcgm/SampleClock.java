package dev.headroom.ingest.format.dcgm;

import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.text.TimeReader;

/** Reads the times of a log's rows, which come in runs, and warns once if it had to assume their zone. */
final class SampleClock {
    private final TimeReader times;
    private final ParseOutput<?> out;
    private boolean zoneSettled;
    private String lastText = "\n";
    private long lastMillis;

    SampleClock(TimeReader times, TelemetrySettings settings, ParseOutput<?> out) {
        this.times = times;
        this.out = out;
        zoneSettled = settings.zoneGiven();
    }

    long millis(String text) {
        if (!text.equals(lastText)) {
            lastMillis = TelemetryValues.timeMillis(text, times);
            lastText = text;
        }
        if (!zoneSettled && times.isLocal(text)) {
            out.note(TelemetryWarning.TELEMETRY_ZONE_ASSUMED.of());
        }
        zoneSettled = true;
        return lastMillis;
    }
}
