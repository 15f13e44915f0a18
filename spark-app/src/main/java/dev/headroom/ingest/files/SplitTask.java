package dev.headroom.ingest.files;

import dev.headroom.core.Storage;
import dev.headroom.distributed.FlatIterator;
import dev.headroom.distributed.JavaSerialization;
import dev.headroom.distributed.RecordBatches;
import dev.headroom.distributed.SortedBlocks;
import dev.headroom.model.Attempt;
import dev.headroom.model.FileRole;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.store.RawTables;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.StreamSupport;

/** Parses one split and packs all that it finds, counts included, so that a retried task cannot count twice. */
record SplitTask<T extends Record>(
        int index, int partitions, Split split, String fingerprint, FileRole role, Class<T> type, SplitParser<T> parser)
        implements Serializable {

    /** What a batch holds. */
    enum Kind {
        RECORDS,
        ATTEMPTS,
        REJECTS,
        TALLY,
        /** Marks the place in a partition after which there are only samples. */
        LAST_SAMPLES,
        SAMPLES
    }

    /** A plain class, which every serializer of Spark's can handle. */
    static final class Batch implements Serializable {
        private static final long serialVersionUID = 1L;

        final int task;
        final Kind kind;
        final byte[] bytes;

        /** The first in a block of attempts or samples. */
        final String key;

        Batch(int task, Kind kind, String key, byte[] bytes) {
            this.task = task;
            this.kind = kind;
            this.key = key;
            this.bytes = bytes;
        }
    }

    /** Gathers what one task finds; attempts and samples are sorted for a join in this many partitions. */
    static final class Harvest<T extends Record> {
        final ParseOutput<T> out;
        private final RecordBatches<T> records;
        private final SortedBlocks.Writer<Attempt> attempts;
        private final SortedBlocks.Writer<Series> series;
        private final RecordBatches<Reject> rejects = new RecordBatches<>(Reject.class);

        Harvest(String file, String fingerprint, FileRole role, Class<T> type, int partitions) {
            records = new RecordBatches<>(type);
            attempts = new SortedBlocks.Writer<>(Attempt.class, RawTables.BY_JOB, partitions);
            series = new SortedBlocks.Writer<>(Series.class, RawTables.BY_DAY_AND_HOST, partitions);
            Consumer<T> found = type == Attempt.class ? item -> attempts.add((Attempt) item) : records::add;
            out = new ParseOutput<>(file, fingerprint, role, found, series::add, rejects::add);
        }

        <R> List<Batch> ofRows(int task, Iterator<R> rows, ParseRunner.RowParser<R, T> parser) {
            ObjLongConsumer<R> reader = parser.start(out);
            long lines = 0;
            while (rows.hasNext()) {
                R row = rows.next();
                out.identify(row);
                reader.accept(row, ++lines);
            }
            return finish(task, lines);
        }

        List<Batch> finish(int task, long lines) {
            List<Batch> batches = new ArrayList<>();
            batches.add(new Batch(task, Kind.TALLY, "", JavaSerialization.wrap(out.finish(lines))));
            records.drain().forEach(bytes -> batches.add(new Batch(task, Kind.RECORDS, "", bytes)));
            attempts.drain().forEach(block -> batches.add(new Batch(task, Kind.ATTEMPTS, block._1(), block._2())));

            rejects.drain().forEach(bytes -> batches.add(new Batch(task, Kind.REJECTS, "", bytes)));
            series.drain().forEach(block -> batches.add(new Batch(task, Kind.SAMPLES, block._1(), block._2())));
            return batches;
        }
    }

    /** Runs a partition's tasks, which come serialized. */
    static Iterator<Batch> runAll(Iterator<byte[]> tasks, Storage storage, int maxLineBytes) {
        return new FlatIterator<>(tasks, task -> {
            List<Batch> batches = JavaSerialization.<SplitTask<?>>open(task).run(storage, maxLineBytes);
            if (!tasks.hasNext()) {
                long others = batches.stream()
                        .filter(batch -> batch.kind != Kind.SAMPLES)
                        .count();
                batches.add((int) others, new Batch(0, Kind.LAST_SAMPLES, "", new byte[0]));
            }
            return batches;
        });
    }

    static Iterator<Batch> withoutSamples(Iterator<Batch> batches) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(batches, Spliterator.ORDERED), false)
                .takeWhile(batch -> batch.kind != Kind.LAST_SAMPLES)
                .filter(batch -> batch.kind != Kind.SAMPLES)
                .iterator();
    }

    private List<Batch> run(Storage storage, int maxLineBytes) {
        Harvest<T> harvest = new Harvest<>(split.file(), fingerprint, role, type, partitions);
        return SplitInput.read(storage, split, maxLineBytes, in -> {
            parser.parse(in, harvest.out);
            return harvest.finish(index, in.lineCount());
        });
    }
}
