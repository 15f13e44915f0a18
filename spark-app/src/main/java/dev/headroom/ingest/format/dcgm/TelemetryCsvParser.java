package dev.headroom.ingest.format.dcgm;

import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Metric;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads tables of samples: long ones with a value a row, and wide ones, as nvidia-smi writes, with a column a field. */
record TelemetryCsvParser(DelimitedTable table, SeriesIdentifier naming, TimeReader times, Columns columns)
        implements SplitParser<Sighting> {

    record FieldColumn(SeriesField field, int index) implements Serializable {}

    /**
     * Indexes; -1 for a column that is absent.
     *
     * @param fields for each metric the columns that may hold it, the best first; empty in a long table
     */
    record Columns(
            int time,
            List<Integer> labels,
            List<List<FieldColumn>> fields,
            int metric,
            int value,
            int migMode,
            boolean namesGpu)
            implements Serializable {}

    @Override
    public boolean splittable() {
        return table.splittable();
    }

    @Override
    public void parse(SplitInput in, ParseOutput<Sighting> out) throws IOException {
        Reading reading = new Reading(in.split().file(), out);
        table.scan(in, out, row -> reading.add(row::cell));
    }

    /** Takes rows as their cells by index. */
    final class Reading {
        private final SeriesFeeds feeds;
        private final ParseOutput<Sighting> out;
        private final SampleClock clock;
        /** By the labels' cells, and then by the metric's name. */
        private final Map<List<String>, Map<String, Optional<SeriesFeeds.Feed>>> feedsByLabels = new HashMap<>();

        private final boolean pointsMayGroup = table.mayGroupWithPoints();

        Reading(String file, ParseOutput<Sighting> out) {
            feeds = new SeriesFeeds(file, naming, out);
            this.out = out;
            clock = new SampleClock(times, naming.settings(), out);
            if (!columns.namesGpu()) {
                out.note(TelemetryWarning.SINGLE_GPU_ASSUMED.of());
            }
        }

        void add(IntFunction<String> row) {
            long time = clock.millis(row.apply(columns.time()));
            List<String> labels = new ArrayList<>(columns.labels().size());
            columns.labels().forEach(index -> labels.add(row.apply(index)));
            if (columns.fields().isEmpty()) {
                addLong(row, time, labels);
            } else {
                addWide(row, time, labels);
            }
        }

        private void addLong(IntFunction<String> row, long time, List<String> labels) {
            String metric = columns.metric() < 0 ? null : row.apply(columns.metric());
            Optional<SeriesFeeds.Feed> feed = feedsOf(labels)
                    .computeIfAbsent(String.valueOf(metric), unused -> feeds.open(metric, named(labels)));
            if (feed.isEmpty()) {
                out.skip(SeriesFeeds.OTHER_METRIC);
                return;
            }
            feed.get().add(time, value(row.apply(columns.value()), feed.get().field));
            out.countRow();
        }

        private void addWide(IntFunction<String> row, long time, List<String> labels) {
            boolean mig = columns.migMode() >= 0 && row.apply(columns.migMode()).equalsIgnoreCase("Enabled");
            Map<String, Optional<SeriesFeeds.Feed>> byName = feedsOf(labels);
            for (List<FieldColumn> alternatives : columns.fields()) {
                FieldColumn column = filled(alternatives, row);
                if (column != null) {
                    SeriesField field = column.field();
                    boolean blind = mig && field.metric() == Metric.GPU_UTIL;
                    byName.computeIfAbsent(field.name(), unused -> feeds.open(field, named(labels)))
                            .ifPresent(feed ->
                                    feed.add(time, blind ? Double.NaN : value(row.apply(column.index()), field)));
                }
            }
            if (mig) {
                out.note(TelemetryWarning.SMI_MIG.of());
            }
            out.countRow();
        }

        /** The first with a value; else one that says that there is none, which counts as a dropped sample. */
        private static @Nullable FieldColumn filled(List<FieldColumn> alternatives, IntFunction<String> row) {
            FieldColumn notEmpty = null;
            for (FieldColumn column : alternatives) {
                String cell = row.apply(column.index());
                if (!isAbsent(cell)) {
                    return column;
                }
                notEmpty = cell.isEmpty() ? notEmpty : column;
            }
            return notEmpty;
        }

        /** nvidia-smi gives the reason in brackets. */
        private static boolean isAbsent(String cell) {
            return Cells.isMissing(cell) || cell.startsWith("[");
        }

        private double value(String cell, SeriesField field) {
            return TelemetryValues.cell(cell, field, pointsMayGroup, out::note);
        }

        private Map<String, Optional<SeriesFeeds.Feed>> feedsOf(List<String> labels) {
            return feedsByLabels.computeIfAbsent(labels, unused -> new HashMap<>());
        }

        private Map<String, String> named(List<String> cells) {
            Map<String, String> labels = new LinkedHashMap<>();
            for (int i = 0; i < cells.size(); i++) {
                if (!isAbsent(cells.get(i))) {
                    labels.putIfAbsent(
                            table.header().names().get(columns.labels().get(i)), cells.get(i));
                }
            }
            if (!columns.namesGpu()) {
                labels.put("gpu", "0");
            }
            return labels;
        }
    }
}
