package dev.headroom.ingest.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.UncheckedFilterInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ShutdownHookManager;

/** A temporary folder for unpacked and converted files. Only its owner can open it, so executors must run as that user. */
public final class Staging implements AutoCloseable {
    private static final long RATIO_CHECKED_FROM_BYTES = 256 << 20;
    private static final int BUFFER_SIZE = 1 << 16;

    private final Storage storage;
    private final InputSettings.Limits limits;
    private final Path folder;
    private final Runnable removal = this::remove;
    private int files;
    private long unpackedBytes;
    private long givenBytes;
    private long entries;

    public Staging(Storage storage, Settings settings) {
        this.storage = storage;
        InputSettings input = InputSettings.of(settings);
        limits = input.limits();
        Path temporary = storage.temporaryPath();
        folder = input.staging() == null ? temporary : new Path(storage.path(input.staging()), temporary.getName());
    }

    InputSettings.Limits limits() {
        return limits;
    }

    /** Stages a stream. A fault of the stream is thrown as it is; one of the staging folder gets its own message. */
    Path copy(InputStream in) throws IOException {
        InputStream source =
                UncheckedFilterInputStream.builder().setInputStream(in).get();
        return stage(source::transferTo);
    }

    /** Stages rows as CSV, so that a typed table is read by the rules of any other. A lone cell is a whole line. */
    Path table(Stream<List<String>> rows, Allowance allowance) throws IOException {
        return stage(out -> {
            for (Iterator<List<String>> each = rows.iterator(); each.hasNext(); ) {
                List<String> row = each.next();
                String line = row.size() == 1
                        ? row.get(0)
                        : row.stream().map(Staging::quoted).collect(Collectors.joining(","));
                byte[] bytes = (line + "\n").getBytes(UTF_8);
                allowance.countBytes(bytes.length);
                out.write(bytes);
            }
        });
    }

    private static String quoted(String cell) {
        return StringUtils.containsAny(cell, ',', '"', '\n', '\r') ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }

    /** A typed number as a cell. One more zero says that 1.234 has no thousands, and an id gets no exponent. */
    static String number(BigDecimal number) {
        BigDecimal exact = number.stripTrailingZeros();
        boolean ambiguous = exact.scale() == 3 && exact.precision() > 3 && exact.precision() <= 6;
        return Math.abs(exact.scale()) > 30 ? exact.toString() : exact.toPlainString() + (ambiguous ? "0" : "");
    }

    private Path stage(Storage.Content content) throws IOException {
        if (files == 0) {
            ShutdownHookManager.get().addShutdownHook(removal, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
        }
        Path file = new Path(folder, "file-" + files++);
        try {
            if (files == 1) {
                storage.makePrivateFolder(folder);
            }
            storage.write(file, content);
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        } catch (IOException e) {
            throw InputException.cannot("unpack to " + Storage.display(folder) + " (setting input.staging)", e);
        }
        return file;
    }

    /** Counts packed bytes that the user gave, against which archives within archives are measured together. */
    void countPacked(long bytes) {
        givenBytes += bytes;
    }

    /** Measured against the packed bytes read so far, so that a large file is refused as soon as a small one. */
    Allowance allowanceFor(String name, LongSupplier packedBytes) {
        return new Allowance(name, packedBytes);
    }

    private void remove() {
        storage.discard(folder);
    }

    @Override
    public void close() {
        if (files > 0) {
            remove();
            ShutdownHookManager.get().removeShutdownHook(removal);
        }
    }

    /** Refuses an archive that unpacks to far more than real data does. */
    final class Allowance {
        private final String name;

        private final LongSupplier packedBytes;
        private long bytes;

        private Allowance(String name, LongSupplier packedBytes) {
            this.name = name;
            this.packedBytes = packedBytes;
        }

        InputStream watch(InputStream unpacked) {
            return new ProxyInputStream(unpacked) {
                @Override
                protected void afterRead(int count) {
                    countBytes(Math.max(0, count));
                }

                @Override
                public long skip(long count) throws IOException {
                    return readNBytes((int) Math.min(count, BUFFER_SIZE)).length;
                }
            };
        }

        private void countBytes(int count) {
            bytes += count;
            unpackedBytes += count;
            if (unpackedBytes > limits.unpackedBytes()) {
                throw refusal("unpacks to more than " + Text.count(limits.unpackedBytes(), "byte"), "unpacked-size");
            }
            if (outOfProportion(bytes, packedBytes.getAsLong()) || outOfProportion(unpackedBytes, givenBytes)) {
                throw refusal(
                        "unpacks to more than " + Text.number(limits.unpackedRatio()) + " times its size",
                        "unpacked-ratio");
            }
        }

        private boolean outOfProportion(long unpacked, long packed) {
            return unpacked > RATIO_CHECKED_FROM_BYTES && (double) unpacked > limits.unpackedRatio() * (double) packed;
        }

        void countEntry() {
            expectEntries(1);
            entries++;
        }

        void expectEntries(long count) {
            if (count > limits.archiveEntries() - entries) {
                throw refusal("has more than " + Text.count(limits.archiveEntries(), "member"), "archive-entries");
            }
        }

        private InputException refusal(String fault, String limit) {
            return new InputException(name + " " + fault + " (setting input.limits." + limit + ")");
        }
    }
}
