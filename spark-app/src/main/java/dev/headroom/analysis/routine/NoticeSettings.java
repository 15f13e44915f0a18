package dev.headroom.analysis.routine;

import dev.headroom.core.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings under {@code notices}. Null is not given. */
public record NoticeSettings(
        String from,
        String domain,
        @Nullable String template,
        @Nullable String history,
        Duration quietFor,
        boolean onlyIdle,
        double leastGpuHours,
        int jobsListed,
        Duration period,
        @Nullable String jobLink) {
    private static final String DOMAIN = "[A-Za-z0-9]([A-Za-z0-9.-]{0,250}[A-Za-z0-9])?";
    private static final Pattern ADDRESS = Pattern.compile("\\w[\\w+-]{0,63}(\\.[\\w+-]{1,64}){0,8}@" + DOMAIN);

    public static NoticeSettings of(Settings settings) {
        String domain = settings.text("notices.domain");
        if (!domain.matches(DOMAIN)) {
            throw settings.invalid("notices.domain", "a mail domain, such as example.org");
        }
        String link = settings.optionalText("notices.job-link").orElse(null);
        if (link != null && !link.contains("{job}")) {
            throw settings.invalid("notices.job-link", "an address with {job} in it");
        }
        return new NoticeSettings(
                address(settings.text("notices.from"), domain)
                        .orElseThrow(
                                () -> settings.invalid("notices.from", "a plain address, such as hpc@example.org")),
                domain,
                settings.optionalText("notices.template").orElse(null),
                settings.optionalText("notices.history").orElse(null),
                settings.duration("notices.quiet-for", Duration.ZERO),
                settings.flag("notices.only-idle"),
                settings.nonNegative("notices.min-gpu-hours"),
                settings.integer("notices.jobs", 1, 1000),
                settings.duration("notices.period", Duration.ZERO),
                link);
    }

    /** Empty for a name that is no plain address: mending it could reach someone else. */
    static Optional<String> address(String name, String domain) {
        return Optional.of(name.contains("@") ? name : name + "@" + domain).filter(ADDRESS.asMatchPredicate());
    }
}
