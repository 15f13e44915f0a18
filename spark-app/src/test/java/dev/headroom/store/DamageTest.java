package dev.headroom.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.core.InputException;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.SparkScope;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** Flips single bits in a store's files. */
class DamageTest extends SparkTest {
    private Path store() {
        return folder.resolve("store");
    }

    private Store opened() {
        SparkScope scope = new SparkScope(spark());
        return Store.open(scope, scope.storage().path(store().toString()));
    }

    private void copyReleasedStore() throws IOException {
        FileUtils.copyDirectory(new java.io.File("src/test/resources/released/store-2"), store().toFile());
    }

    private void append() {
        String jobs = write("jobs.csv", "job_id,requested_gpus,used_gpus,duration_minutes,state\n9,1,1,60,COMPLETED\n");
        headroom().ingest(jobs, store().toString(), WriteMode.APPEND);
    }

    private static void flip(Path file, int bit) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bit / 8] ^= (byte) (1 << bit % 8);
        Files.write(file, bytes);
    }

    private static void assertRefused(Runnable work, Object where) {
        assertThatThrownBy(work::run, "%s", where)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("damaged");
    }

    @Test
    void aFlippedBitInAnyTableOrInTheManifestIsRefused() throws IOException {
        copyReleasedStore();
        append();
        Random random = new Random(1);
        Manifest manifest = opened().manifest();
        for (String table : manifest.tables().keySet()) {
            for (ParquetTable.Part part : manifest.parts(table)) {
                for (int bit : random.ints(5, 0, 8 * (int) part.bytes()).toArray()) {
                    flip(store().resolve(part.path()), bit);
                    assertRefused(() -> opened().parts(table), part + ", bit " + bit);
                    flip(store().resolve(part.path()), bit);
                }
            }
        }

        byte[] text = ManifestText.write(manifest);
        org.apache.hadoop.fs.Path name = new org.apache.hadoop.fs.Path("/store/manifest-000001.json");
        IntStream ends = IntStream.range(0, 400).flatMap(bit -> IntStream.of(bit, 8 * text.length - 1 - bit));
        IntStream.concat(ends, random.ints(500, 0, 8 * text.length)).forEach(bit -> {
            byte[] flipped = text.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            assertRefused(() -> ManifestText.read(flipped, name), "bit " + bit);
        });
    }

    @Test
    void everyWayOfReadingRefusesDamageAndAnAppendDoesNotHideIt() throws IOException {
        copyReleasedStore();
        append();
        Manifest manifest = opened().manifest();
        Path samples = store().resolve(manifest.parts(Manifest.SAMPLES).get(0).path());
        flip(samples, 800);
        append();
        assertRefused(() -> opened().samples(), "samples");
        try (Trace trace = headroom().read(store().toString())) {
            assertRefused(trace::samples, "the view of samples");
        }

        flip(store().resolve(opened().manifest().parts(Manifest.JOBS).get(0).path()), 800);
        assertRefused(() -> analyze(headroom(), store()), "analyze");
        assertRefused(this::append, "append");
    }

    @Test
    void inAStoreOfFormatTwoAFooterThatCountsOtherRowsIsRefused() throws IOException {
        copyReleasedStore();
        Store whole = opened();
        ParquetTable.Part attempts = whole.parts(Manifest.ATTEMPTS).get(0);
        Path file = store().resolve(attempts.path());
        byte[] bytes = Files.readAllBytes(file);
        // Thrift writes a row group's count as a field header and the doubled number. The last such pair is the count.
        int count = IntStream.range(1, bytes.length)
                .filter(i -> bytes[i - 1] == 0x16 && bytes[i] == 2 * attempts.rows())
                .max()
                .orElseThrow();
        flip(file, 8 * count + 1);

        assertRefused(() -> analyze(headroom(), store()), "analyze");
        assertRefused(this::append, "append");
    }
}
