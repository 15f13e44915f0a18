package dev.headroom.core;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import com.typesafe.config.ConfigValueType;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Immutable settings over the defaults in {@code reference.conf}. Each layer that is added outranks the earlier ones. */
public final class Settings implements Serializable {
    private static final long serialVersionUID = 1L;
    public static final String PRESETS = "paper, ptl-0.3, gb-static-ffr, gb-dynamic-containment, gb-demand-flexibility,"
            + " nordic-ffr and pjm-synchronized-reserve";

    private static final String ROOT = "headroom";
    private static final String ANY_KEY = "*";
    private static final int MOST_DAYS = 36_500;
    private static final ClassLoader LOADER = Settings.class.getClassLoader();
    private static final Config DEFAULTS = ConfigFactory.parseResources(LOADER, "reference.conf")
            .withOnlyPath(ROOT)
            .resolve()
            .getConfig(ROOT);

    private final Config config;
    private final boolean provisional;
    private final boolean namesFlags;
    private final WordingPrivacy privacy;

    /** The files of settings that were read. */
    private final List<String> files;

    private Settings(
            Config config, boolean provisional, boolean namesFlags, WordingPrivacy privacy, List<String> files) {
        this.config = config;
        this.provisional = provisional;
        this.namesFlags = namesFlags;
        this.privacy = privacy;
        this.files = files;
    }

    public static Settings defaults() {
        return new Settings(DEFAULTS, false, true, WordingPrivacy.OPEN, List.of());
    }

    /** Returns the same settings for a program, whose messages name settings where a command's name flags. */
    public Settings forApi() {
        return new Settings(config, provisional, false, privacy, files);
    }

    /** Returns the same settings for a report that is passed on, whose warnings show no paths and, with pseudonyms, no names. */
    public Settings passedOn(boolean pseudonyms) {
        return new Settings(
                config, provisional, namesFlags, pseudonyms ? WordingPrivacy.NO_NAMES : WordingPrivacy.NO_PATHS, files);
    }

    WordingPrivacy privacy() {
        return privacy;
    }

    boolean namesFlags() {
        return namesFlags;
    }

    public Settings withPreset(String name) {
        String resource = "headroom/presets/" + name + ".conf";
        if (!name.matches("[\\w.-]+") || LOADER.getResource(resource) == null) {
            throw new InputException("there is no preset " + Text.quote(name) + "; the presets are " + PRESETS);
        }
        return withLayer(ConfigFactory.parseResources(LOADER, resource));
    }

    public Settings withFile(Storage storage, String file) {
        Config layer = parse(storage, file);
        Config all = withLayer(
                        layer.root().get(ROOT) instanceof ConfigObject wrapped
                                ? layer.withoutPath(ROOT).withFallback(wrapped)
                                : layer)
                .config;
        // A value from a file that this one includes has that file as its origin.
        Stream<String> included = layer.entrySet().stream()
                .flatMap(entry -> Stream.ofNullable(entry.getValue().origin().filename()));
        List<String> read = Stream.concat(Stream.concat(files.stream(), Stream.of(file)), included)
                .distinct()
                .toList();
        return new Settings(all, provisional, namesFlags, privacy, read);
    }

    List<String> files() {
        return files;
    }

    /** Reads a HOCON file; each value remembers the file's name and its line. */
    public static Config parse(Storage storage, String file) {
        try {
            ConfigParseOptions options = ConfigParseOptions.defaults().setOriginDescription(file);
            return ConfigFactory.parseString(storage.readText(storage.path(file)), options)
                    .resolve();
        } catch (ConfigException e) {
            if (e.origin() == null || e.origin().lineNumber() < 1) {
                throw new InputException(String.valueOf(e.getMessage()), e);
            }
            // The parser's own words are about tokens, and it often stops a line after the slip.
            throw new InputException(
                    file + ", line " + e.origin().lineNumber()
                            + ": this line, or one before it, cannot be read. Give each key a value, close each bracket,"
                            + " write numbers as in 1100.5, and put text with symbols such as $ or & in double quotes",
                    e);
        }
    }

    /** Sets one key. Text is taken literally, except that a list is split at commas. */
    public Settings with(String key, Object value) {
        String path = key.startsWith(ROOT + ".") ? key.substring(ROOT.length() + 1) : key;
        try {
            boolean list = DEFAULTS.hasPath(path) && DEFAULTS.getValue(path).valueType() == ConfigValueType.LIST;
            Object typed = list && value instanceof String text ? splitList(text) : value;
            return withLayer(ConfigValueFactory.fromAnyRef(typed, "").atPath(path));
        } catch (ConfigException e) {
            throw new InputException("cannot set " + Text.quote(key) + " to " + Text.quote(value.toString()), e);
        }
    }

    /** For a value that may be absent. */
    public Settings withIfGiven(String key, @Nullable Object value) {
        return value == null ? this : with(key, value);
    }

    private static List<String> splitList(String text) {
        return Arrays.stream(text.replaceAll("[\\[\\]\"]", "").split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private Settings withLayer(Config layer) {
        checkKeys(layer.root(), DEFAULTS.root(), "");
        return new Settings(layer.withFallback(config), provisional, namesFlags, privacy, files);
    }

    private static void checkKeys(ConfigObject given, ConfigObject known, String prefix) {
        given.forEach((key, value) -> {
            ConfigValue expected = known.get(key);
            if (expected == null && !known.containsKey(ANY_KEY)) {
                throw new InputException(place(value) + "unknown setting " + Text.quote(prefix + key) + "; "
                        + (prefix.isEmpty() ? "the groups are " : "under " + prefix + " there are ")
                        + String.join(", ", new TreeSet<>(known.keySet())));
            }
            if (expected instanceof ConfigObject group) {
                if (!(value instanceof ConfigObject givenGroup)) {
                    throw new InputException(place(value) + prefix + key + " is a group of settings, not a value");
                }
                checkKeys(givenGroup, group, prefix + key + ".");
            }
        });
    }

    /** Such as "site.conf, line 3: ", or nothing for a value that no file gave. */
    public static String place(ConfigValue value) {
        ConfigOrigin origin = value.origin();
        return origin.lineNumber() < 1
                ? ""
                : origin.description().replaceAll(": [\\d-]+$", "") + ", line " + origin.lineNumber() + ": ";
    }

    public boolean isSet(String key) {
        return config.hasPath(key);
    }

    /**
     * Whether the user chose the value: by a flag or {@link #with}, or in a file or preset that changes the default. A
     * file that repeats a default, as one made with {@code headroom settings} does, chooses nothing.
     */
    public boolean isChosen(String key) {
        return isSet(key)
                && (place(config.getValue(key)).isEmpty()
                        || !describe(key).equals(defaults().describe(key)));
    }

    public String text(String key) {
        return read(key, "text", config::getString);
    }

    public Optional<String> optionalText(String key) {
        return isSet(key) ? Optional.of(text(key)) : Optional.empty();
    }

    public boolean flag(String key) {
        return read(key, "true or false", config::getBoolean);
    }

    public long bytes(String key) {
        long bytes = read(key, "a size such as 64MiB", config::getBytes);
        if (bytes < 1) {
            throw invalid(key, "a size above zero");
        }
        return bytes;
    }

    /** It needs a unit, since a bare 60 would be milliseconds. */
    public Duration duration(String key, Duration least) {
        String expected = "a time with its unit, such as 30s, 10m, 24h or 7d"
                + (least.isZero() ? "" : ", of at least " + least.toMillis() + "ms");
        Duration duration = read(key, expected, config::getDuration);
        boolean bare = !duration.isZero() && text(key).matches("[\\d.\\s]+");
        if (bare || duration.compareTo(least) < 0 || duration.toDays() > MOST_DAYS) {
            throw invalid(key, expected);
        }
        return duration;
    }

    public double number(String key, double least, double most) {
        String expected =
                "a number from " + Text.number(least) + (most == Double.MAX_VALUE ? " up" : " to " + Text.number(most));
        double value = read(key, expected, config::getDouble);
        if (!(value >= least && value <= most)) {
            throw invalid(key, expected);
        }
        return value;
    }

    public @Nullable Double optionalNumber(String key, double least, double most) {
        return isSet(key) ? number(key, least, most) : null;
    }

    public double fraction(String key) {
        return number(key, 0, 1);
    }

    public double nonNegative(String key) {
        return number(key, 0, Double.MAX_VALUE);
    }

    public int integer(String key, int least, int most) {
        double value = number(key, least, most);
        if (value != Math.rint(value)) {
            throw invalid(key, "a whole number");
        }
        return (int) value;
    }

    public List<String> texts(String key) {
        return read(key, "a list", config::getStringList);
    }

    public List<Double> numbers(String key) {
        return read(key, "a list of numbers", config::getDoubleList);
    }

    /** The keys of a table, in order. */
    public List<String> keys(String table) {
        return read(table, "a table", config::getObject).keySet().stream()
                .filter(key -> !key.equals(ANY_KEY))
                .sorted()
                .toList();
    }

    public <E extends Enum<E>> E choice(String key, Class<E> type) {
        return constant(key, text(key), type);
    }

    public <E extends Enum<E>> List<E> choices(String key, Class<E> type) {
        return texts(key).stream().map(text -> constant(key, text, type)).toList();
    }

    private <E extends Enum<E>> E constant(String key, String text, Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> constant.name().equalsIgnoreCase(text.replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> invalid(
                        key, "one of " + constants.stream().map(Text::label).collect(Collectors.joining(", "))));
    }

    /** The zone that the user named, if any. */
    public Optional<ZoneId> zone() {
        try {
            return optionalText("input.zone").map(ZoneId::of);
        } catch (DateTimeException e) {
            throw invalid("input.zone", "a time zone such as UTC, Europe/Berlin or +08:00");
        }
    }

    /** The same values, to be checked one by one: {@link #requireTogether} lets conflicts among them pass. */
    public Settings provisional() {
        return new Settings(config, true, namesFlags, privacy, files);
    }

    public boolean isProvisional() {
        return provisional;
    }

    /** For a rule that spans several settings, which may be broken for a while as they are set one after another. */
    public void requireTogether(boolean agree, Supplier<InputException> conflict) {
        if (!agree && !provisional) {
            throw conflict.get();
        }
    }

    /** The error for a value that a caller cannot accept. */
    public InputException invalid(String key, String expected) {
        if (!isSet(key)) {
            return new InputException("setting " + key + " has no value; it must be " + expected);
        }
        ConfigValue value = config.getValue(key);
        return new InputException(place(value) + "setting " + key + " must be " + expected + ", not "
                + Text.quote(String.valueOf(value.unwrapped())));
    }

    private <T> T read(String key, String expected, Function<String, T> getter) {
        try {
            return getter.apply(key);
        } catch (ConfigException e) {
            throw invalid(key, expected);
        }
    }

    /** The values under these groups by full key, as a result records them. */
    public Map<String, Object> describe(String... groups) {
        Map<String, Object> values = new TreeMap<>();
        for (String group : groups) {
            config.withOnlyPath(group)
                    .entrySet()
                    .forEach(entry -> values.put(entry.getKey(), typed(entry.getKey(), entry.getValue())));
        }
        return values;
    }

    /** A value set from text is recorded as the number or flag that it stands for. */
    private Object typed(String key, ConfigValue value) {
        return switch (DEFAULTS.hasPath(key) ? DEFAULTS.getValue(key).valueType() : value.valueType()) {
            case NUMBER -> read(key, "a number", config::getNumber);
            case BOOLEAN -> flag(key);
            default -> value.unwrapped();
        };
    }
}
