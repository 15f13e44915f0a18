package dev.headroom.ingest.format.dcgm;

/**
 * Something that a parser saw in one split, and that only the whole input can explain. {@link Sightings} adds them up.
 *
 * @param name a pod as namespace/name, or a metric's name
 * @param host empty for a pod
 */
record Sighting(Kind kind, String name, String host, long count) {

    /** What was seen. */
    enum Kind {
        /** A pod in the plain {@code pod} label. */
        POD,
        /** A pod in {@code exported_pod}, which makes every plain pod of the input an exporter. */
        EXPORTED_POD,
        /** The plain pod beside an {@code exported_pod}. */
        EXPORTER_POD,
        /** Values that suit the unit of the metric's name. */
        VALUES_FIT,
        /** Values that suit only a larger unit, as ratios do under a name for percents. */
        VALUES_TOO_SMALL,
        /** Values that suit only a smaller unit. */
        VALUES_TOO_LARGE
    }
}
