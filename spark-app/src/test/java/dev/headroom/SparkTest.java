package dev.headroom;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.holdenkarau.spark.testing.JavaDatasetSuiteBase;
import dev.headroom.core.PlainLocalFileSystem;
import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.join.JoinedTables;
import dev.headroom.model.Attempt;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.result.AceResult;
import dev.headroom.store.RawTables;
import dev.headroom.store.TraceTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One small local Spark for every test that needs one. */
public abstract class SparkTest extends JavaDatasetSuiteBase {
    private static final long serialVersionUID = 1L;

    @TempDir
    protected transient Path folder;

    @Override
    public SparkConf conf() {
        return new SparkConf()
                .setMaster("local[2]")
                .setAppName("test")
                // Common on clusters, and unlike the default it fails on a record that reaches it.
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.sql.shuffle.partitions", "2")
                .set("spark.sql.session.timeZone", "UTC")
                .set("spark.hadoop.fs.file.impl", PlainLocalFileSystem.class.getName())
                .set("spark.hadoop.fs.file.impl.disable.cache", "true");
    }

    @Override
    public boolean enableHiveSupport() {
        return false;
    }

    /** The library's hooks are JUnit 4's. The context is shared, so it is left for the JVM's exit to stop. */
    @BeforeEach
    void startSpark() {
        if (sc() == null && SparkSession.getDefaultSession().isDefined()) {
            // A command that an earlier test ran has started its own.
            SparkSession.getDefaultSession().get().stop();
        }
        runBefore();
    }

    protected Headroom headroom() {
        return Headroom.on(spark());
    }

    /** Writes a file into this test's folder and gives its path. */
    protected String write(String name, String content) {
        return write(name, content.getBytes(UTF_8));
    }

    protected String write(String name, byte[] content) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(folder.resolve(name), content).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected static AceResult analyze(Headroom headroom, Object input) {
        try (Trace trace = headroom.read(input.toString())) {
            return trace.analyze();
        }
    }

    /** The tables of these attempts alone, without samples. */
    protected TraceTables tablesOf(Settings settings, List<Attempt> attempts) {
        SparkScope scope = new SparkScope(spark());
        RawTables raw = new RawTables(
                scope.records(Attempt.class, attempts),
                Set.of(),
                scope.records(Series.class, List.of()),
                Set.of(),
                List.of(),
                scope.records(Reject.class, List.of()),
                List.of(),
                List.of());
        return new JoinedTables(raw, settings);
    }

    /** What the readers make of an input, for assertions on attempts and jobs. */
    protected TraceTables tables(Settings settings, Object input) {
        return new JoinedTables(
                InputReader.read(new SparkScope(spark()), settings, List.of(input.toString())), settings);
    }
}
