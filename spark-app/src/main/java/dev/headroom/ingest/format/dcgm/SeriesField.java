package dev.headroom.ingest.format.dcgm;

import dev.headroom.model.Metric;
import java.io.Serializable;

/** A row of the exporters' table: a name, and what values under it mean. */
record SeriesField(String name, Place place, Metric metric, SeriesUnit unit, Exporter exporter)
        implements Serializable {

    /** Where the name is used. */
    enum Place {
        METRICS,
        COLUMNS,
        DMON
    }
}
