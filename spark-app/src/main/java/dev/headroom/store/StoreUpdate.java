package dev.headroom.store;

import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SampleTable.DatedPart;
import dev.headroom.model.InputCounts;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one commit adds or replaces.
 *
 * @param tables whose jobs and attempts are only those of the replaced keys, and whose samples cover the dates given
 * @param notes in parts, each of which a new store writes in the scan that computes it
 * @param sampledDates those that got new samples
 * @param sampleFiles those of a new store, which were written as they were joined; else null
 * @param replacedKeys the {@linkplain RowKey keys} whose stored rows go; null for all
 * @param read the counts of what this run was given
 * @param pass holds the checks of the jobs; the writer adds the tables and runs it
 */
public record StoreUpdate(
        TraceTables tables,
        List<Records<JoinNote>> notes,
        JoinState state,
        Set<String> sampledDates,
        @Nullable List<DatedPart> sampleFiles,
        @Nullable Set<String> replacedKeys,
        List<InputCounts> read,
        Pass pass) {

    public StoreUpdate withSampleFiles(List<DatedPart> written) {
        return new StoreUpdate(tables, notes, state, sampledDates, written, replacedKeys, read, pass);
    }
}
