package dev.headroom.ingest.files;

import dev.headroom.core.Storage;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.distributed.SparkScope;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Cuts files into the splits that tasks parse. */
final class FileSplits {
    private FileSplits() {}

    /** Returns each file's splits. Where to cut large JSON files is found in a Spark job, with a task for each. */
    static List<List<Split>> of(
            SparkScope scope, List<InputFile> files, List<? extends SplitParser<?>> parsers, long bytes) {
        record Uncut(int file, Split whole, Set<String> arrays) implements Serializable {}
        List<List<Split>> splits = new ArrayList<>();
        List<Uncut> uncut = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Split whole = files.get(i).whole();
            SplitParser<?> parser = parsers.get(i);
            splits.add(parser.splittable() ? whole.inParts(bytes) : List.of(whole));
            if (!parser.jsonArrays().isEmpty() && whole.end() > 1.5 * bytes) {
                uncut.add(new Uncut(i, whole, parser.jsonArrays()));
            }
        }
        if (!uncut.isEmpty()) {
            Storage storage = scope.storage();
            List<byte[]> pieces = scope.context()
                    .parallelize(uncut.stream().map(JavaSerialization::wrap).toList(), uncut.size())
                    .map(task -> {
                        Uncut file = JavaSerialization.open(task);
                        return SplitInput.read(
                                storage,
                                file.whole(),
                                0,
                                in -> JavaSerialization.wrap(
                                        new ArrayList<>(JsonCutter.cut(in, file.arrays(), bytes))));
                    })
                    .collect();
            IntStream.range(0, uncut.size())
                    .forEach(i ->
                            splits.set(uncut.get(i).file(), JavaSerialization.<ArrayList<Split>>open(pieces.get(i))));
        }
        return splits;
    }
}
