package dev.headroom.analysis.routine;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.model.Job;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The settings under {@code idle}. */
public record IdleSettings(
        Duration least,
        Duration maxGap,
        Duration maxLag,
        Duration staleAfter,
        List<String> exemptPartitions,
        List<String> exemptUsers,
        List<Pattern> exemptNames)
        implements Serializable {

    public static IdleSettings of(Settings settings) {
        try {
            return new IdleSettings(
                    settings.duration("idle.for", Duration.ofSeconds(1)),
                    settings.duration("idle.max-gap", Duration.ZERO),
                    settings.duration("idle.max-lag", Duration.ZERO),
                    settings.duration("idle.stale-after", Duration.ZERO),
                    List.copyOf(settings.texts("idle.exempt.partitions")),
                    List.copyOf(settings.texts("idle.exempt.users")),
                    settings.texts("idle.exempt.names").stream()
                            .map(Pattern::compile)
                            .toList());
        } catch (PatternSyntaxException e) {
            throw settings.invalid("idle.exempt.names", "a list of regular expressions (" + e.getDescription() + ")");
        }
    }

    /** For the list of idle jobs alone, where a window would be ignored. */
    public static void checkNoWindow(Settings settings) {
        settings.requireTogether(
                !settings.isSet("select.from") && !settings.isSet("select.to"),
                () -> new InputException(Message.of(
                        "idle looks at the end of the data, so {select.from} and {select.to} do not" + " apply")));
    }

    boolean exempts(Job job) {
        String name = job.jobName();
        return (job.partition() != null && exemptPartitions.contains(job.partition()))
                || (job.user() != null && exemptUsers.contains(job.user()))
                || (name != null
                        && exemptNames.stream()
                                .anyMatch(pattern -> pattern.matcher(name).matches()));
    }
}
