package dev.headroom.ingest.files;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.distributed.SparkScope;
import dev.headroom.model.Reject;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** Learns something from one split of a file, in a task, before any split is parsed. */
@FunctionalInterface
public interface SplitStudy<R extends Serializable> extends Serializable {
    R of(SplitInput in, ParseOutput<?> out) throws IOException;

    /**
     * What each split shows, or nothing unless all hold only sound rows, headers and blank lines. Anything else may
     * be part of a row that spans splits, or need its line's number, and is for {@link InputFile#study}.
     */
    static <R extends Serializable> List<R> run(
            SparkScope scope, List<Split> splits, int maxLineBytes, SplitStudy<R> study) {
        Storage storage = scope.storage();
        List<byte[]> found = scope.context()
                .parallelize(splits.stream().map(JavaSerialization::wrap).toList(), splits.size())
                .map(split -> ofSoundRows(storage, JavaSerialization.<Split>open(split), maxLineBytes, study))
                .collect();
        return found.stream().anyMatch(bytes -> bytes.length == 0)
                ? List.of()
                : found.stream().map(JavaSerialization::<R>open).toList();
    }

    private static byte[] ofSoundRows(Storage storage, Split split, int maxLineBytes, SplitStudy<?> study) {
        ParseOutput<Reject> out = ParseOutput.refusing(split.file());
        try {
            Serializable found = SplitInput.read(storage, split, maxLineBytes, in -> study.of(in, out));
            return Set.of("header", "blank").containsAll(out.finish(0).skipped.keySet())
                    ? JavaSerialization.wrap(found)
                    : new byte[0];
        } catch (InputException e) {
            return new byte[0];
        }
    }
}
