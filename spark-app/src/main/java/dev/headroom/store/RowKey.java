package dev.headroom.store;

import static java.util.Objects.requireNonNull;

import dev.headroom.distributed.ShuffleKeys;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The columns by which an append replaces rows: a job's cluster and id, or the key of a {@link JoinNote}. */
public record RowKey(
        @Nullable String cluster,
        @Nullable String jobId,
        @Nullable String key) {
    public static String of(String cluster, String jobId) {
        return ShuffleKeys.of(cluster, jobId);
    }

    public static String jobIdOf(String key) {
        return StringUtils.substringAfter(key, ShuffleKeys.of("", ""));
    }

    String text() {
        return key != null ? key : of(requireNonNull(cluster), requireNonNull(jobId));
    }
}
