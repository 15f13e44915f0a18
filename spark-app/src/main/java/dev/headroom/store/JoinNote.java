package dev.headroom.store;

import java.util.List;

/**
 * An intermediate result of the join, stored so that an append can reuse it. Only the build that wrote it can read it.
 *
 * @param key the UTC date or the {@linkplain RowKey job} that it is about
 * @param jobs the hashes of its jobs' keys, so that a search for other jobs can skip it
 * @param rows records as {@link dev.headroom.distributed.RecordBatches} packs them
 */
public record JoinNote(String key, Kind kind, List<Integer> jobs, byte[] rows) {
    /** The type of the rows. */
    public enum Kind {
        HOST_REPORTS,
        CLAIMED_USE,
        UNCLAIMED_USE,
        DOUBTS
    }
}
