package dev.headroom.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Replaces names with keyed hashes, if asked to. Without the key, a guessed name cannot be checked. */
final class Privacy {
    private static final String HASH = "HmacSHA256";
    private static final int LEAST_KEY_LENGTH = 16;
    private static final int PSEUDONYM_BYTES = 8;
    private static final Pattern OF_DEVICE = Pattern.compile(
            "name|gpu|uuid|device|modelname|hostname|host|node|nodename|kubernetesnode|(exported)?instance|pcibusid|gpui(d|id|profile)|engine");
    private static final Pattern OF_PERSON =
            Pattern.compile("(exported|pod)?namespace|(exported)?pod(name)?|user(name|id)?|account|jobname");
    private static final Pattern EXPORTER = Pattern.compile("(?i)(nvidia-)?dcgm-?exporter(-[a-z0-9]{5})?");

    private final @Nullable SecretKeySpec key;
    private final Set<String> joiningLabels;

    Privacy(Settings settings, Storage storage) {
        Optional<String> keyFile = settings.optionalText("collect.pseudonym-key-file");
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        if (keyFile.isPresent()) {
            secret = storage.readText(storage.path(keyFile.get())).strip().getBytes(UTF_8);
            if (secret.length < LEAST_KEY_LENGTH) {
                throw new InputException(keyFile.get() + " holds fewer than " + LEAST_KEY_LENGTH
                        + " characters; make a key with 'openssl rand -hex 32'");
            }
        }
        key = keyFile.isPresent() || settings.flag("collect.pseudonymise") ? new SecretKeySpec(secret, HASH) : null;
        joiningLabels = Stream.concat(
                        settings.texts("input.job-labels").stream(),
                        settings.optionalText("input.cluster-label").stream())
                .map(Privacy::plain)
                .collect(Collectors.toSet());
    }

    boolean on() {
        return key != null;
    }

    /** The same wherever a name appears, so that pods still meet their series. */
    String name(String name) {
        if (key == null || name.isEmpty()) {
            return name;
        }
        try {
            Mac mac = Mac.getInstance(HASH);
            mac.init(key);
            return "p" + HexFormat.of().formatHex(mac.doFinal(name.getBytes(UTF_8)), 0, PSEUDONYM_BYTES);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has " + HASH, e);
        }
    }

    /** Sites add labels of their own, so one that is not known to be harmless is left out. */
    Map<String, String> labels(Map<String, String> labels) {
        Map<String, String> kept = new LinkedHashMap<>();
        labels.forEach((label, value) -> {
            String plain = plain(label);
            boolean ownName = label.equals("name") || label.equals("model_name");
            if (key == null
                    || joiningLabels.contains(plain)
                    || (OF_DEVICE.matcher(plain).matches() && !ownName)) {
                kept.put(label, value);
            } else if (ownName || OF_PERSON.matcher(plain).matches()) {
                kept.put(label, EXPORTER.matcher(value).matches() ? value : name(value));
            }
        });
        return kept;
    }

    static String plain(String label) {
        return label.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
