package dev.headroom.core;

import com.typesafe.config.ConfigFactory;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The default settings as they are written, comments included. */
public final class DefaultsText {
    private static final Pattern INCLUDE = Pattern.compile("include \"(.+)\"");

    private DefaultsText() {}

    /** Every topic, or the one that holds a group. */
    public static String of(@Nullable String group) {
        List<String> topics = INCLUDE.matcher(Resources.text("reference.conf"))
                .results()
                .map(include -> Resources.text(include.group(1)))
                .toList();
        List<String> wanted = topics.stream()
                .filter(topic -> group == null || groups(topic).contains(group))
                .toList();
        if (wanted.isEmpty()) {
            throw new InputException(
                    "there is no group of settings " + Text.quote(String.valueOf(group)) + "; the groups are "
                            + topics.stream()
                                    .flatMap(topic -> groups(topic).stream())
                                    .sorted()
                                    .collect(Collectors.joining(", ")));
        }
        return String.join("\n", wanted);
    }

    private static Set<String> groups(String topic) {
        return ConfigFactory.parseString(topic).root().keySet();
    }
}
