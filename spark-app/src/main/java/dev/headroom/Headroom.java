package dev.headroom;

import dev.headroom.core.InputException;
import dev.headroom.core.Internal;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.distributed.DataFrames;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.join.JoinedTables;
import dev.headroom.ingest.join.LastIngest;
import dev.headroom.ingest.join.StoreJoin;
import dev.headroom.result.IngestResult;
import dev.headroom.result.ValidationResult;
import dev.headroom.result.WriteMode;
import dev.headroom.settings.SettingsCheck;
import dev.headroom.store.RawTables;
import dev.headroom.store.SqlTables;
import dev.headroom.store.Store;
import dev.headroom.store.StoreWriter;
import dev.headroom.store.StoredInputs;
import dev.headroom.tools.datasets.Catalog;
import dev.headroom.tools.datasets.Validation;
import dev.headroom.tools.generate.GenerationPlan;
import dev.headroom.tools.generate.Generator;
import dev.headroom.tools.generate.TraceLayout;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The entry point for programs and notebooks. It is immutable: each option gives a new one, and a later option
 * outranks an earlier one. A fault of the input or of a setting is an {@link InputException}. Every setting is
 * checked before any input is read, but not as it is set.
 *
 * <pre>{@code
 * try (Trace trace = Headroom.on(spark).set("ace.threshold", 0.5).read("jobs.csv")) {
 *     AceResult ace = trace.analyze();
 * }
 * }</pre>
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's own hidden tag.
public final class Headroom {

    private final SparkSession spark;
    private final Settings settings;

    private Headroom(SparkSession spark, Settings settings) {
        this.spark = spark;
        this.settings = settings;
    }

    /** Works on the given session, whose settings it respects and which it never stops. */
    public static Headroom on(SparkSession spark) {
        return new Headroom(spark, Settings.defaults().forApi());
    }

    /**
     * For the command line, which checks its settings before it starts Spark.
     *
     * @hidden
     */
    @Internal
    public static Headroom on(SparkSession spark, Settings settings) {
        return new Headroom(spark, settings);
    }

    /** Applies a named group of settings, such as {@code paper}. */
    public Headroom preset(String name) {
        return new Headroom(spark, settings.withPreset(name));
    }

    /** Applies a HOCON file of settings. */
    public Headroom config(String file) {
        return new Headroom(spark, settings.withFile(new SparkScope(spark).storage(), file));
    }

    /** Sets one of the keys in docs/settings.md to text, a number, a flag or a list. */
    public Headroom set(String key, Object value) {
        return new Headroom(spark, settings.with(key, value));
    }

    /** Opens a store, or reads raw files, folders, globs or archives. Close the trace to free what it cached. */
    public Trace read(String input) {
        return read(List.of(input));
    }

    /** Reads several inputs as one trace. */
    public Trace read(List<String> inputs) {
        return open(scope -> trace(scope, inputs));
    }

    /**
     * Reads your own DataFrame: a job table or telemetry, with the columns and rules of a CSV file, or some rows of
     * {@link Trace#jobs()} or {@link Trace#samples()}. It is computed once, now, on the executors. Rows that cannot be
     * read are in {@link Trace#rejects()}.
     */
    public Trace read(Dataset<Row> jobs) {
        return read(jobs, null);
    }

    /** Reads a DataFrame of jobs, and joins one of telemetry to it. */
    public Trace read(Dataset<Row> jobs, @Nullable Dataset<Row> telemetry) {
        return open(scope -> joined(scope, InputReader.read(scope, settings, jobs, telemetry, null), "the DataFrame"));
    }

    private Trace open(Function<SparkScope, Trace> reader) {
        SparkScope scope = new SparkScope(spark);
        try {
            return InputException.unwrapping(() -> {
                SettingsCheck.READ.check(settings);
                return scope.describing("read", () -> reader.apply(scope));
            });
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            scope.close();
            throw e;
        }
    }

    private Trace trace(SparkScope scope, List<String> inputs) {
        requireSome(inputs);
        Path first = scope.storage().path(inputs.get(0));
        if (inputs.size() > 1 || !Store.exists(scope.storage(), first)) {
            return joined(scope, InputReader.read(scope, settings, inputs), String.join(", ", inputs));
        }
        Store store = Store.open(scope, first);
        store.refuseRawOptions(settings);
        if (store.lacksUseOverTime()) {
            JoinedTables tables = StoreJoin.joinedAgain(store, LastIngest.settings(store));
            return new Trace(
                    scope, tables, new SqlTables(scope, tables, store, keys -> tables.attributions()), settings);
        }
        SqlTables sql = new SqlTables(
                scope, store, store, keys -> StoreJoin.attributions(store, LastIngest.settings(store), keys));
        return new Trace(scope, store, sql, settings);
    }

    private Trace joined(SparkScope scope, RawTables raw, String inputName) {
        JoinedTables tables = new JoinedTables(raw, settings).requireJobs(inputName);
        return new Trace(scope, tables, new SqlTables(scope, tables, tables, keys -> tables.attributions()), settings);
    }

    /** Reads raw files into a store of Parquet tables. A run that fails leaves the store as it was. */
    public IngestResult ingest(String input, String store, WriteMode mode) {
        return ingest(List.of(input), store, mode);
    }

    /** Reads several inputs into a store in one commit. */
    public IngestResult ingest(List<String> inputs, String store, WriteMode mode) {
        requireSome(inputs);
        return write(inputs, store, mode, (scope, used, stored) -> InputReader.read(scope, used, inputs, stored));
    }

    /** Reads a DataFrame of jobs or of telemetry into a store, as {@link #read(Dataset)} does. */
    public IngestResult ingest(Dataset<Row> frame, String store, WriteMode mode) {
        return ingest(frame, null, store, mode);
    }

    /** Reads a DataFrame of jobs and one of telemetry into a store in one commit. */
    public IngestResult ingest(Dataset<Row> jobs, @Nullable Dataset<Row> telemetry, String store, WriteMode mode) {
        return write(
                List.of(),
                store,
                mode,
                (scope, used, stored) -> InputReader.read(scope, used, jobs, telemetry, stored));
    }

    /** Reads the input of an ingest, under the settings that the store continues with. */
    private interface Reader {
        RawTables read(SparkScope scope, Settings settings, StoredInputs stored);
    }

    private IngestResult write(List<String> inputs, String store, WriteMode mode, Reader reader) {
        return InputException.unwrapping(() -> {
            SettingsCheck.READ.check(settings);
            try (SparkScope scope = new SparkScope(spark)) {
                Path folder = scope.storage().path(store);
                if (inputs.stream().map(scope.storage()::path).anyMatch(folder::equals)) {
                    throw new InputException("cannot write the store " + store + ": it is the input");
                }
                try (StoreWriter writer = new StoreWriter(scope, folder, mode)) {
                    Settings used = writer.earlier()
                            .map(earlier -> LastIngest.continued(earlier, settings))
                            .orElse(settings);
                    return scope.describing(
                            "ingest into " + store,
                            () -> StoreJoin.ingest(reader.read(scope, used, writer.inputs()), writer, used));
                }
            }
        });
    }

    /**
     * Writes a synthetic trace with its true answers; every result from it is labelled synthetic. The same arguments
     * give the same files.
     *
     * @param source a layout that docs/generate.md lists; {@code sacct} comes with DCGM series
     * @param folder new, empty, or that of an earlier generated trace, which is replaced
     * @return the folder, to {@linkplain #read(String) read}
     */
    public String generate(String source, long jobs, int days, long seed, String folder) {
        TraceLayout layout = TraceLayout.named(source);
        Set<GenerationPlan.Option> options =
                layout == TraceLayout.SACCT ? Set.of(GenerationPlan.Option.DCGM) : Set.of();
        Storage storage = new SparkScope(spark).storage();
        Generator.generate(new GenerationPlan(layout, jobs, days, seed, options), storage, storage.path(folder));
        return folder;
    }

    /**
     * A list from a result as a DataFrame, such as {@code frame(flex.multiCall(), FlexMultiCall.class)}. Columns are
     * named as in the result's JSON, and a nested record is a struct.
     *
     * @throws IllegalArgumentException if the type holds a map, as whole results do
     */
    public <T extends Record> Dataset<Row> frame(List<T> rows, Class<T> type) {
        return DataFrames.of(new SparkScope(spark).records(type, rows));
    }

    /**
     * Sets the published figures of a public trace against those measured on its files, or on a store of it.
     *
     * @param dataset {@code mit-supercloud}, {@code philly}, {@code alibaba-pai} or {@code helios}
     */
    public ValidationResult validate(String dataset, String input) {
        return validate(dataset, input, null);
    }

    /** Validates, and writes the result as JSON if a file is named. */
    public ValidationResult validate(String dataset, String input, @Nullable String resultFile) {
        return InputException.unwrapping(
                () -> new Validation(Catalog.named(dataset), spark, SettingsCheck.ANALYZE.check(settings), input)
                        .run(resultFile));
    }

    private static void requireSome(List<String> inputs) {
        if (inputs.isEmpty()) {
            throw new InputException("the list of inputs is empty");
        }
    }
}
