package dev.headroom.ingest.join;

import dev.headroom.model.DailyWork;
import org.jspecify.annotations.Nullable;

/** One output row of a day's join. It holds one of three things: an owner's sums, a host's report, or the day's work. */
record DayRow(
        String date,
        @Nullable PartialUse partial,
        @Nullable HostReport report,
        @Nullable DailyWork work) {}
