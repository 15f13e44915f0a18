package dev.headroom.model;

import dev.headroom.core.Settings;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.ZoneOffset;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * Replaces names with hashes under a secret, since a plain hash would fall to a list of likely names. Users match
 * pseudonyms from one release to the next, so neither form may change.
 */
public final class Pseudonyms implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final String SEPARATOR = "\u001f";
    private static final int LENGTH_IN_RESULTS = 10;
    private static final int LENGTH_IN_PACKAGES = 16;

    private final String secret;

    public Pseudonyms(String secret) {
        this.secret = secret;
    }

    /**
     * In a collector's package: the same wherever the name appears, so that pods still meet their series. It keeps the
     * words by which {@link GpuAccess#reserves} knows KAI's own pods.
     */
    public String collected(String name) {
        return (name.startsWith("gpu-reservation-") ? "gpu-reservation-p" : "p")
                + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret)
                        .hmacHex(name)
                        .substring(0, LENGTH_IN_PACKAGES)
                + (name.endsWith("-reservation") ? "-reservation" : "");
    }

    /** The settings with the chosen users and accounts under their pseudonyms, as the jobs will be. */
    public Settings selecting(Settings settings) {
        JobSelection chosen = JobSelection.of(settings, ZoneOffset.UTC);
        return settings.with(
                        "select.users",
                        chosen.users().stream().map(name -> of("user", name)).toList())
                .with(
                        "select.accounts",
                        chosen.accounts().stream().map(this::account).toList());
    }

    public String user(String name) {
        return of("user", name);
    }

    public String account(String name) {
        return of("account", name);
    }

    public String application(String name) {
        return of("app", name);
    }

    private String of(String kind, String name) {
        String digits = new BigInteger(1, DigestUtils.sha256(String.join(SEPARATOR, secret, kind, name)))
                .toString(Character.MAX_RADIX);
        return kind + "-" + digits.substring(digits.length() - LENGTH_IN_RESULTS);
    }

    /** Ids go too, since the scheduler maps them back, and so do free-form labels. */
    public Job apply(Job job) {
        String workload = job.workload();
        return job.renamed(
                of("job", job.jobId()),
                job.user() == null ? null : of("user", job.user()),
                job.account() == null ? null : account(job.account()),
                job.jobName() == null ? null : application(job.jobName()),
                workload == null ? null : application(workload));
    }
}
