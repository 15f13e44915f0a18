package dev.headroom.distributed;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;

/** Writes records as one result file: CSV if its name ends in {@code .csv}, else Parquet. */
public final class TableFile {
    private TableFile() {}

    /** Writes the file in a pass of its own. */
    public static void write(Records<?> records, Outputs outputs, Path file) {
        Pass pass = new Pass(records.scope());
        write(pass, records, outputs, file);
        pass.run("write " + file.getName());
    }

    /** Adds the file to a pass. Each task writes a part, and the driver then copies the parts' bytes into the file. */
    public static <T extends Record> void write(Pass pass, Records<T> records, Outputs outputs, Path file) {
        Storage storage = records.scope().storage();
        Class<T> type = records.type();
        boolean csv = file.getName().toLowerCase(Locale.ROOT).endsWith(".csv");
        RowWriter.Factory format = csv
                ? (files, part) -> new CsvRowWriter(RecordCodec.of(type), files.create(part))
                : ParquetTable.format(type);
        String action = "write " + Storage.display(file);
        Path draft = outputs.draft(file);
        Path folder = outputs.scratchBeside(draft);
        String root = folder.toString();
        Supplier<PartWriter<T>> written = pass.summarize(
                records,
                () -> new PartWriter<T>(
                        storage, root, "part-" + UUID.randomUUID(), format, e -> InputException.cannot(action, e)));
        pass.afterRun(() -> {
            List<Path> parts = written.get().parts().stream()
                    .map(part -> new Path(folder, part.path()))
                    .toList();
            if (parts.stream().anyMatch(part -> storage.status(part).isEmpty())) {
                throw new InputException("cannot " + action + ": the driver cannot see what the executors wrote there;"
                        + " choose a folder on a file system that they share");
            }
            try {
                if (csv) {
                    concatenateCsv(storage, RecordCodec.of(type), parts, draft);
                } else {
                    new ParquetFile(storage, draft, RecordCodec.of(type)).concatenate(parts);
                }
            } catch (IOException e) {
                throw InputException.cannot(action, e);
            }
            storage.discard(folder);
        });
    }

    private static void concatenateCsv(Storage storage, RecordCodec codec, List<Path> parts, Path file)
            throws IOException {
        storage.write(file, out -> {
            out.write(CsvRowWriter.header(codec));
            for (Path part : parts) {
                try (InputStream in = storage.open(part)) {
                    IOUtils.copy(in, out, 1 << 20);
                }
                storage.discard(part);
            }
        });
    }
}
