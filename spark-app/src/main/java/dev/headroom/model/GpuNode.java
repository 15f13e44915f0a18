package dev.headroom.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node as the telemetry shows it, by whole UTC days.
 *
 * @param gpus the most that one day shows; 0 where the series do not tell
 * @param seen the days with samples, in order, with neighbouring days joined
 * @param occupied those on which it had a job or did work, or on which that is unknown
 */
public record GpuNode(String host, int gpus, @Nullable String gpuModel, List<Span> seen, List<Span> occupied)
        implements Serializable {

    /** Returns the time from its first day to its last. */
    public Span extent() {
        return seen.get(0).spanning(seen.get(seen.size() - 1));
    }
}
