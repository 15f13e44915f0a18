package dev.headroom.ingest.format.dcgm;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What holds for all the series of one exporter; {@code exporters.conf} says what each part means.
 *
 * @param labels for each kind, its {@linkplain SeriesLabels#plain plain} names, the best first
 */
record Exporter(
        String name,
        Map<LabelKind, List<String>> labels,
        boolean anyPrefix,
        boolean measuresSlices,
        boolean numbersByJob,
        List<String> signs,
        @Nullable String caveat)
        implements Serializable {

    List<String> names(LabelKind kind) {
        return labels.getOrDefault(kind, List.of());
    }
}
