package dev.headroom.ingest.format.dcgm;

import dev.headroom.model.Metric;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names, units and labels of the GPU series that are read. Readers, the collector and the manual all follow it. */
public final class ExporterTable implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Exporter common;
    private final List<SeriesField> fields;
    private final List<SeriesField> prefixed;
    /** In lower case. */
    private final Map<String, SeriesField> byName = new HashMap<>();

    private final Map<String, SeriesField> byPlainName = new LinkedHashMap<>();

    /** {@code common} gives the labels of a series that is not in the table. */
    ExporterTable(Exporter common, List<SeriesField> fields) {
        this.common = common;
        this.fields = fields;
        prefixed = in(SeriesField.Place.METRICS)
                .filter(field -> field.exporter().anyPrefix())
                .toList();
        in(SeriesField.Place.METRICS).forEach(field -> byName.putIfAbsent(lower(field.name()), field));
        fields.stream()
                .filter(field -> field.place() != SeriesField.Place.DMON)
                .sorted(Comparator.comparing(field -> field.exporter().anyPrefix()))
                .forEach(field -> byPlainName.putIfAbsent(SeriesLabels.plain(field.name()), field));
        // People leave out DCGM's long prefix.
        in(SeriesField.Place.METRICS)
                .forEach(field ->
                        byName.putIfAbsent(lower(field.name().replaceFirst("^DCGM_FI_(DEV|PROF)_", "")), field));
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    Stream<SeriesField> in(SeriesField.Place place) {
        return fields.stream().filter(field -> field.place() == place);
    }

    private Stream<Exporter> exporters() {
        return fields.stream().map(SeriesField::exporter).distinct();
    }

    /** By a metric's name, in any case. */
    Optional<SeriesField> named(String metric) {
        String name = lower(metric);
        SeriesField exact = byName.get(name);
        // A name with a colon is a recording rule's, which may be any function of the series.
        return exact != null || name.indexOf(':') >= 0
                ? Optional.ofNullable(exact)
                : prefixed.stream()
                        .filter(field -> name.endsWith(lower(field.name())))
                        .findFirst();
    }

    /** The fields that columns of these {@linkplain SeriesLabels#plain plain} names hold, by index, in the table's order. */
    Map<Integer, SeriesField> inColumns(List<String> names) {
        Map<Integer, SeriesField> found = new LinkedHashMap<>();
        byPlainName.forEach((own, field) -> {
            for (int i = 0; i < names.size(); i++) {
                if (field.exporter().anyPrefix()
                        ? names.get(i).endsWith(own)
                        : names.get(i).equals(own)) {
                    found.putIfAbsent(i, field);
                }
            }
        });
        return found;
    }

    /** The one field that a text such as {@code march-gpu_util.json} mentions. */
    Optional<SeriesField> mentionedIn(String text) {
        String words = "_" + lower(text).replaceAll("[^a-z]+", "_") + "_";
        // AMD's names are everyday words, so they count only where no other name does.
        List<String> mentioned = mentioned(words, field -> !field.exporter().anyPrefix());
        List<String> names = mentioned.isEmpty() ? mentioned(words, field -> true) : mentioned;
        return names.stream()
                .max(Comparator.comparingInt(String::length))
                .filter(longest -> names.stream().allMatch(longest::contains))
                .map(byName::get);
    }

    private List<String> mentioned(String words, Predicate<SeriesField> wanted) {
        return byName.entrySet().stream()
                .filter(name -> wanted.test(name.getValue()) && words.contains("_" + name.getKey() + "_"))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Tells whether a text has a word that marks GPU series. */
    Predicate<String> signs() {
        List<String> signs = Stream.concat(
                        in(SeriesField.Place.METRICS).map(SeriesField::name),
                        exporters().flatMap(exporter -> exporter.signs().stream()))
                .map(ExporterTable::lower)
                .toList();
        return text -> signs.stream().anyMatch(lower(text)::contains);
    }

    /** The {@linkplain SeriesLabels#plain plain} names that any exporter has for these kinds of label. */
    List<String> labelNames(LabelKind... kinds) {
        return Stream.concat(Stream.of(common), exporters())
                .flatMap(exporter -> Stream.of(kinds).flatMap(kind -> exporter.names(kind).stream()))
                .distinct()
                .toList();
    }

    /** Whether a field of this exact name holds a ratio. */
    boolean isRatio(String name) {
        return fields.stream().anyMatch(field -> field.name().equals(name) && field.unit() == SeriesUnit.RATIO);
    }

    /** What a metric of this name measures; none if it is not read. */
    public Optional<Metric> metric(String name) {
        return named(name).map(SeriesField::metric);
    }

    /** A series' labels, as the exporter of its metric means them. */
    public SeriesLabels labels(String metric, Map<String, String> labels) {
        return new SeriesLabels(named(metric).map(SeriesField::exporter).orElse(common), labels);
    }

    /** A PromQL matcher for every metric. */
    public String matcher() {
        return matcher(exporter -> true);
    }

    String matcher(Predicate<String> exporter) {
        return in(SeriesField.Place.METRICS)
                .filter(field -> exporter.test(field.exporter().name()))
                .map(field -> (field.exporter().anyPrefix() ? ".*" : "") + field.name())
                .collect(Collectors.joining("|", "__name__=~\"", "\""));
    }
}
