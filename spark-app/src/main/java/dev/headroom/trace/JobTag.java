package dev.headroom.trace;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The job that a series is labelled with. The rest serves where no accounting describes the job.
 *
 * @param id matches {@link Attempt#rawId()}
 */
public record JobTag(
        String id,
        @Nullable String jobName,
        @Nullable String user,
        @Nullable String account) implements Serializable {}
