package dev.headroom.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One group of the site file. Every complaint names the line, and what would be accepted there. */
record SiteFileGroup(ConfigObject values, String prefix) {
    private static final String UNDECODABLE = "\ufffd";

    SiteFileGroup allowing(String... keys) {
        for (String key : keys()) {
            if (!List.of(keys).contains(key)) {
                throw new InputException(Settings.place(requireNonNull(values.get(key))) + "unknown key "
                        + Text.quote(prefix + key) + "; the keys here are " + String.join(", ", keys));
            }
        }
        return this;
    }

    Set<String> keys() {
        return new TreeSet<>(values.keySet());
    }

    private @Nullable ConfigValue value(String key) {
        ConfigValue value = values.get(key);
        return value == null || value.valueType() == ConfigValueType.NULL ? null : value;
    }

    boolean has(String key) {
        return value(key) != null;
    }

    SiteFileGroup group(String key) {
        ConfigValue value = requireNonNullElse(value(key), ConfigFactory.empty().root());
        if (value instanceof ConfigObject group) {
            return new SiteFileGroup(group, prefix + key + ".");
        }
        throw invalid(key, "a group in braces");
    }

    List<SiteFileGroup> groups(String key) {
        ConfigValue value = value(key);
        if (value == null) {
            return List.of();
        }
        if (value instanceof ConfigList list && list.stream().allMatch(ConfigObject.class::isInstance)) {
            return list.stream()
                    .map(item -> new SiteFileGroup((ConfigObject) item, prefix + key + "."))
                    .toList();
        }
        throw invalid(key, "a list of groups, as in [{ ... }, { ... }]");
    }

    @Nullable
    String text(String key) {
        return read(
                key,
                "text in UTF-8",
                config -> config.getString("value"),
                text -> !text.isBlank() && !text.contains(UNDECODABLE));
    }

    /** Reads a list of names. Names with commas between them in one text, as Slurm writes them, are a list too. */
    List<String> names(String key) {
        List<String> names = read(
                key,
                "a list of names, as in [train, debug]",
                config -> (config.getValue("value") instanceof ConfigList
                                ? config.getStringList("value")
                                : List.of(config.getString("value")))
                        .stream()
                                .flatMap(text -> Stream.of(text.split(",", -1)))
                                .map(String::strip)
                                .distinct()
                                .toList(),
                all -> all.stream().noneMatch(name -> name.isEmpty() || name.contains(UNDECODABLE)));
        return names == null ? List.of() : names;
    }

    /** In any letter case, and with spaces or underscores for hyphens. */
    @Nullable
    String choice(String key, Collection<String> allowed) {
        String expected = "one of " + String.join(", ", allowed);
        String given = read(key, expected, config -> config.getString("value"), any -> true);
        return given == null
                ? null
                : allowed.stream()
                        .filter(name -> plain(name).equals(plain(given)))
                        .findFirst()
                        .orElseThrow(() -> invalid(key, expected));
    }

    private static String plain(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replaceAll("[\\h_]", "-");
    }

    boolean flag(String key) {
        String given = read(
                key,
                "true or false",
                config -> plain(config.getString("value")),
                word -> word.matches("true|yes|on|false|no|off"));
        return given != null && given.matches("true|yes|on");
    }

    @Nullable
    Double number(String key, double least, double most) {
        return read(
                key,
                "a number from " + Text.number(least) + " to " + Text.number(most),
                config -> config.getDouble("value"),
                number -> number >= least && number <= most);
    }

    @Nullable
    Integer whole(String key, int least, int most) {
        Double value = read(
                key,
                "a whole number from " + least + " to " + most,
                config -> config.getDouble("value"),
                number -> number >= least && number <= most && number % 1 == 0);
        return value == null ? null : value.intValue();
    }

    private <T> @Nullable T read(String key, String expected, Function<Config, T> getter, Predicate<T> valid) {
        ConfigValue value = value(key);
        if (value == null) {
            return null;
        }
        try {
            return Optional.of(getter.apply(value.atKey("value")))
                    .filter(valid)
                    .orElseThrow(() -> invalid(key, expected));
        } catch (ConfigException e) {
            throw invalid(key, expected);
        }
    }

    /** For keys that mean nothing without each other. */
    void needs(String key, String other) {
        if (has(key) && !has(other)) {
            throw fault(key, "needs " + prefix + other + " beside it");
        }
    }

    /** For two ways to say one thing. */
    void either(String key, String other) {
        if (has(key) && has(other)) {
            throw fault(other, "and " + prefix + key + " say the same thing; give one of them");
        }
    }

    InputException missing(String key) {
        return new InputException(Settings.place(values) + prefix + key + " is missing");
    }

    InputException invalid(String key, String expected) {
        String given = String.valueOf(requireNonNull(values.get(key)).unwrapped());
        return fault(key, "must be " + expected + ", not " + Text.quote(given));
    }

    InputException fault(String key, String complaint) {
        return new InputException(
                Settings.place(requireNonNull(values.get(key))) + Text.printable(prefix + key) + " " + complaint);
    }
}
