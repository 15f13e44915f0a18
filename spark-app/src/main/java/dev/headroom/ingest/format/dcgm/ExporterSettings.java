package dev.headroom.ingest.format.dcgm;

import com.typesafe.config.ConfigUtil;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.model.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads and checks the settings under {@code exporters}. */
public final class ExporterSettings {
    private static final String GROUP = "exporters";
    private static final String LABELS = "labels";
    private static final List<String> KEYS = List.of(
            "any-prefix", "caveat", "columns", "dmon", LABELS, "measures-slices", "metrics", "numbers-by-job", "signs");

    private ExporterSettings() {}

    public static ExporterTable of(Settings settings) {
        Map<LabelKind, List<String>> ofInput = new EnumMap<>(LabelKind.class);
        ofInput.put(LabelKind.METRIC, plain(Stream.of("__name__")));
        ofInput.put(LabelKind.JOB, plain(settings.texts("input.job-labels").stream()));
        ofInput.put(LabelKind.CLUSTER, plain(settings.optionalText("input.cluster-label").stream()));
        Map<LabelKind, List<String>> common = labels(settings, GROUP + "." + LABELS, ofInput);
        List<SeriesField> fields = new ArrayList<>();
        for (String name : keys(settings, GROUP)) {
            if (!name.equals(LABELS)) {
                Exporter exporter = exporter(settings, name, common);
                for (SeriesField.Place place : SeriesField.Place.values()) {
                    String table = path(path(GROUP, name), Text.label(place));
                    keys(settings, table).forEach(key -> fields.add(field(settings, table, key, place, exporter)));
                }
            }
        }
        refuseTwoMeanings(fields);
        return new ExporterTable(new Exporter(LABELS, common, false, false, false, List.of(), null), fields);
    }

    private static String path(String table, String key) {
        return table + "." + ConfigUtil.joinPath(key);
    }

    /** Those with a value; none for a table that is absent. */
    private static List<String> keys(Settings settings, String table) {
        return settings.isSet(table)
                ? settings.keys(table).stream()
                        .filter(key -> settings.isSet(path(table, key)))
                        .toList()
                : List.of();
    }

    private static List<String> knownKeys(Settings settings, String table, List<String> known) {
        List<String> keys = keys(settings, table);
        for (String key : keys) {
            if (!known.contains(key)) {
                throw new InputException("unknown setting " + Text.quote(table + "." + key) + "; under " + table
                        + " there are " + String.join(", ", known));
            }
        }
        return keys;
    }

    private static Exporter exporter(Settings settings, String name, Map<LabelKind, List<String>> common) {
        String table = path(GROUP, name);
        List<String> given = knownKeys(settings, table, KEYS);
        return new Exporter(
                name,
                labels(settings, path(table, LABELS), common),
                given.contains("any-prefix") && settings.flag(table + ".any-prefix"),
                given.contains("measures-slices") && settings.flag(table + ".measures-slices"),
                given.contains("numbers-by-job") && settings.flag(table + ".numbers-by-job"),
                given.contains("signs") ? words(settings, table + ".signs").toList() : List.of(),
                settings.optionalText(table + ".caveat").orElse(null));
    }

    private static Map<LabelKind, List<String>> labels(
            Settings settings, String table, Map<LabelKind, List<String>> inherited) {
        List<String> kinds = Arrays.stream(LabelKind.values())
                .map(kind -> Text.label(kind).replace('_', '-'))
                .toList();
        Map<LabelKind, List<String>> labels = new EnumMap<>(inherited);
        for (String key : knownKeys(settings, table, kinds)) {
            labels.put(LabelKind.values()[kinds.indexOf(key)], plain(words(settings, path(table, key))));
        }
        return labels;
    }

    /** A list, or the text that {@code --set} gives for a key without a default. */
    private static Stream<String> words(Settings settings, String key) {
        return (settings.describe(key).get(key) instanceof String text
                        ? Arrays.stream(text.split("[\\s,\\[\\]\"]+"))
                        : settings.texts(key).stream())
                .filter(word -> !word.isBlank());
    }

    private static List<String> plain(Stream<String> names) {
        return names.map(SeriesLabels::plain).toList();
    }

    private static SeriesField field(
            Settings settings, String table, String name, SeriesField.Place place, Exporter exporter) {
        String key = path(table, name);
        // The name becomes part of a query.
        if (place == SeriesField.Place.METRICS && !name.matches("[a-zA-Z_:][\\w:]*")) {
            throw new InputException("setting " + table + " has " + Text.quote(name)
                    + ", which is no metric's name: use letters, digits, _ and :");
        }
        List<String> words =
                List.of(settings.text(key).strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
        List<String> quantities =
                Arrays.stream(Metric.values()).map(ExporterSettings::quantity).toList();
        if (!quantities.contains(words.get(0))) {
            throw settings.invalid(key, "one of " + String.join(", ", quantities) + " and then its unit");
        }
        Metric metric = Metric.values()[quantities.indexOf(words.get(0))];
        List<String> units = SeriesUnit.of(metric).stream().map(Text::label).toList();
        if (words.size() != 2 || !units.contains(words.get(1))) {
            throw settings.invalid(key, words.get(0) + " and then " + String.join(" or ", units));
        }
        return new SeriesField(name, place, metric, SeriesUnit.of(metric).get(units.indexOf(words.get(1))), exporter);
    }

    /** As the table names a metric: without the unit in which it is stored. */
    static String quantity(Metric metric) {
        return Text.label(metric).replaceFirst("_(mib|watts)$", "");
    }

    private static void refuseTwoMeanings(List<SeriesField> fields) {
        Map<String, SeriesField> seen = new HashMap<>();
        for (SeriesField field : fields) {
            SeriesField other = seen.put(field.place() + field.name().toLowerCase(Locale.ROOT), field);
            if (other != null
                    && (!other.exporter().equals(field.exporter())
                            || other.metric() != field.metric()
                            || other.unit() != field.unit())) {
                throw new InputException(
                        "settings " + path(GROUP, other.exporter().name()) + " and "
                                + path(GROUP, field.exporter().name()) + " both have " + Text.quote(field.name())
                                + "; set one of them to null");
            }
        }
    }
}
