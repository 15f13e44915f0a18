package dev.headroom.core;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns messages and warnings into text for one reader.
 *
 * @param flags whether settings are called by their flags, as on the command line
 * @param silenced the codes of the warnings that are left out
 */
public record Wording(boolean flags, WordingPrivacy privacy, Set<String> silenced) {
    public static final Wording COMMAND_LINE = new Wording(true, WordingPrivacy.OPEN, Set.of());
    public static final Wording API = new Wording(false, WordingPrivacy.OPEN, Set.of());
    public static final String SILENCE = "warnings.silence";

    private static final String HIDDEN = "(hidden)";
    private static final String[] PATHS = {"/", "./", "../", "file:", "hdfs:", "s3a:"};

    /** The first flag of each setting that has one. */
    private static final Map<String, String> FLAGS = Arrays.stream(FlagGroup.values())
            .flatMap(group -> group.flags.stream())
            .collect(Collectors.toMap(SettingFlag::key, flag -> flag.names().get(0), (first, later) -> first));

    public static Wording of(Settings settings) {
        return new Wording(settings.namesFlags(), settings.privacy(), Set.copyOf(settings.texts(SILENCE)));
    }

    /** Returns a result's {@code warnings}. Each has its code in brackets at the end of its first line. */
    public List<String> of(Collection<Warning> warnings) {
        Map<List<Object>, Warning> folded = new LinkedHashMap<>();
        warnings.forEach(one -> folded.merge(List.of(one.code(), one.message()), one, Warning::plus));
        return folded.values().stream()
                .filter(warning -> !silenced.contains(warning.code()))
                .map(warning -> {
                    String text = of(warning);
                    int end = (text + "\n").indexOf('\n');
                    return text.substring(0, end) + " [" + warning.code() + "]" + text.substring(end);
                })
                .distinct()
                .toList();
    }

    public String of(Warning warning) {
        return of(privacy == WordingPrivacy.OPEN ? warning.asMessage() : warning.withoutRows());
    }

    public String of(Message message) {
        return message.parts().stream().map(this::word).collect(Collectors.joining());
    }

    private static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private String word(MessagePart part) {
        String text = part.text();
        return switch (part.kind()) {
            case TEXT, NUMBER -> text;
            case TIME -> text.replace('T', ' ').replace(":00Z", "");
            case SETTING ->
                flags
                        ? FLAGS.getOrDefault(text, "--set " + text)
                        : FLAGS.containsKey(text) ? text : "the setting " + text;
            case ALTERNATIVES -> flags ? text.substring(0, text.indexOf('|')) : text.substring(text.indexOf('|') + 1);
            case HOST, JOB, USER, QUOTED -> privacy == WordingPrivacy.NO_NAMES ? HIDDEN : Text.quote(text);
            case FILE ->
                switch (privacy) {
                    case OPEN -> text;
                    case NO_PATHS -> fileName(text);
                    case NO_NAMES -> HIDDEN;
                };
            case WORDED ->
                switch (privacy) {
                    case OPEN -> text;
                    case NO_PATHS ->
                        Arrays.stream(text.split(" ", -1))
                                .map(word -> StringUtils.startsWithAny(word, PATHS) ? fileName(word) : word)
                                .collect(Collectors.joining(" "));
                    case NO_NAMES -> "(hidden, as it may hold names; it is shown without pseudonyms)";
                };
            case COUNT, EXAMPLES, ROWS -> throw new IllegalArgumentException("only a warning has " + part.kind());
        };
    }
}
