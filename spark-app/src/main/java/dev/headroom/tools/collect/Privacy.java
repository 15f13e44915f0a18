package dev.headroom.tools.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.ingest.format.dcgm.ExporterSettings;
import dev.headroom.ingest.format.dcgm.ExporterTable;
import dev.headroom.ingest.format.dcgm.LabelKind;
import dev.headroom.ingest.format.dcgm.SeriesLabels;
import dev.headroom.model.PrivacySettings;
import dev.headroom.model.Pseudonyms;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Replaces names with keyed hashes, if asked to. Without the key, a guessed name cannot be checked. */
final class Privacy {

    /** In vLLM's and NIM's series these hold what users serve, not the GPU's model. */
    private static final Set<String> SERVED_MODEL = Set.of("name", "model", "model_name");
    /** Tells apart the series of one vLLM server. */
    private static final String ENGINE = "engine";

    private final @Nullable Pseudonyms pseudonyms;
    private final boolean randomKey;
    private final ExporterTable exporters;

    Privacy(Settings settings, Storage storage) {
        PrivacySettings privacy = new PrivacySettings(settings);
        Optional<String> keyFile = privacy.keyFile;
        Optional<String> given =
                keyFile.map(file -> storage.readText(storage.path(file))).or(() -> privacy.key);
        String secret = given.map(String::strip).orElseGet(() -> new BigInteger(256, new SecureRandom()).toString());
        boolean wanted = keyFile.isPresent() || privacy.pseudonymise;
        if (wanted && secret.getBytes(UTF_8).length < PrivacySettings.LEAST_KEY_LENGTH) {
            throw new InputException(keyFile.orElse("privacy.key") + " holds fewer than "
                    + PrivacySettings.LEAST_KEY_LENGTH + " characters; make a key with 'openssl rand -hex 32'");
        }
        pseudonyms = wanted ? new Pseudonyms(secret) : null;
        randomKey = wanted && given.isEmpty();
        exporters = ExporterSettings.of(settings);
    }

    boolean on() {
        return pseudonyms != null;
    }

    /** Tells whether the pseudonyms differ from those of every other run. */
    boolean hasRandomKey() {
        return randomKey;
    }

    String name(String name) {
        return pseudonyms == null || name.isEmpty() ? name : pseudonyms.collected(name);
    }

    /** Sites add labels of their own, so one that is not known to be harmless is left out. */
    Map<String, String> labels(String metric, Map<String, String> labels) {
        if (pseudonyms == null) {
            return labels;
        }
        SeriesLabels known = exporters.labels(metric, labels);
        Map<String, String> kept = new LinkedHashMap<>();
        labels.forEach((label, value) -> {
            if (SeriesLabels.plain(label).equals(ENGINE)) {
                kept.put(label, value);
            } else {
                known.kindOf(label)
                        // Under a pseudonym, the exporter's pod would pass for a job.
                        .filter(kind -> kind != LabelKind.POD || !known.podIsExporter())
                        .ifPresent(
                                kind -> kept.put(label, isPersonal(metric, known, kind, label) ? name(value) : value));
            }
        });
        return kept;
    }

    private boolean isPersonal(String metric, SeriesLabels known, LabelKind kind, String label) {
        return switch (kind) {
            case METRIC, JOB, CLUSTER, HOST, INDEX, UUID, DEVICE, MANAGER -> false;
            case SLICE_ID, SLICE_PROFILE, PARTITION, PARTITION_MODE -> false;
            case MODEL -> exporters.metric(metric).isEmpty() && SERVED_MODEL.contains(label.toLowerCase(Locale.ROOT));
            // A Slurm worker's pod is a host.
            case EXPORTED_POD, EXPORTED_CONTAINER, POD, CONTAINER -> known.workerPod() == null;
            case JOB_NAME, USER, ACCOUNT, EXPORTED_NAMESPACE, NAMESPACE, PER_POD -> true;
        };
    }
}
