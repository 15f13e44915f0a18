package dev.headroom.model;

import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import java.util.List;
import java.util.Optional;

/** The settings under {@code privacy}. It is no record, which would print its key. */
public final class PrivacySettings {
    public static final int LEAST_KEY_LENGTH = 16;

    public final boolean pseudonymise;
    public final Optional<String> key;
    /** The collector's secret, which outranks {@link #key}. */
    public final Optional<String> keyFile;

    public PrivacySettings(Settings settings) {
        pseudonymise = settings.flag("privacy.pseudonymise");
        key = settings.optionalText("privacy.key");
        keyFile = settings.optionalText("collect.pseudonym-key-file");
    }

    /** For each result that has pseudonyms. A blank key is not used, and so is no risk. */
    public List<Warning> warnings() {
        return pseudonymise
                        && key.map(String::strip)
                                .filter(given -> !given.isEmpty() && given.length() < LEAST_KEY_LENGTH)
                                .isPresent()
                ? List.of(TraceWarning.SHORT_KEY.of(LEAST_KEY_LENGTH))
                : List.of();
    }
}
