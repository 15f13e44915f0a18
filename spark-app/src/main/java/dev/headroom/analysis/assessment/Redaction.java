package dev.headroom.analysis.assessment;

import dev.headroom.distributed.Records;
import dev.headroom.model.Job;
import dev.headroom.model.PrivacySettings;
import dev.headroom.model.Provenance;
import dev.headroom.model.Pseudonyms;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Keeps names and paths out of a report that is passed on. {@link Settings#passedOn} does so for its warnings. */
public final class Redaction {
    /** These say where files are and how they are read in parallel, which changes no figure. */
    private static final String[] PLUMBING = {"input.telemetry", "input.staging", "input.split-size", "input.limits."};

    private Redaction() {}

    /** Without a key of the user's, the secret comes from the jobs themselves, so that the same input gives the same names. */
    public static Optional<Pseudonyms> pseudonyms(PrivacySettings privacy, Records<Job> jobs) {
        return privacy.pseudonymise
                ? Optional.of(new Pseudonyms(privacy.key
                        .filter(key -> !key.isBlank())
                        .orElseGet(() -> jobs.summarize(JobDigest::new).hex("pseudonyms"))))
                : Optional.empty();
    }

    /** Returns the provenance without the settings that name files and, with {@code hideNames}, a host. */
    static Provenance of(Provenance provenance, boolean hideNames) {
        return new Provenance(
                provenance.ingestions().stream()
                        .map(reading -> reading.without(key ->
                                StringUtils.startsWithAny(key, PLUMBING) || (hideNames && key.equals("input.host"))))
                        .toList(),
                provenance.joinWarnings(),
                provenance.reconciliation());
    }
}
