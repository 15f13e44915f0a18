package dev.headroom.source.dcgm;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A series' labels, found whatever their case and punctuation. As in Prometheus, an empty label is an absent one. */
final class Labels {
    private final Map<String, String> values = new HashMap<>();

    static Labels of(Map<String, String> given) {
        Labels labels = new Labels();
        given.forEach(labels::put);
        return labels;
    }

    /** Leading underscores stay, since {@code __name__} is not {@code name}. */
    static String plain(String name) {
        StringBuilder plain = new StringBuilder(name.startsWith("__") ? "_" : "");
        name.toLowerCase(Locale.ROOT).chars().filter(Character::isLetterOrDigit).forEach(c -> plain.append((char) c));
        return plain.toString();
    }

    void put(String name, String value) {
        if (!value.isBlank()) {
            values.putIfAbsent(plain(name), value.strip());
        }
    }

    /** The values of those that are present; the names are {@linkplain #plain plain}. */
    Stream<String> all(List<String> names) {
        return names.stream().filter(values::containsKey).map(values::get);
    }

    @Nullable
    String first(String... names) {
        return first(List.of(names));
    }

    @Nullable
    String first(List<String> names) {
        return all(names).findFirst().orElse(null);
    }
}
