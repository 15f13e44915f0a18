package dev.headroom.store;

import static org.apache.spark.sql.functions.expr;

import dev.headroom.core.InputException;
import dev.headroom.distributed.DataFrames;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.model.Attempt;
import dev.headroom.model.Attribution;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.model.Reject;
import dev.headroom.model.Sample;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A trace's tables as DataFrames. Those of a store are Spark's own scans of its files, which filters can prune. */
public final class SqlTables {
    /** Up to this size of the join's notes, the attributions are broadcast to every task. */
    private static final long BROADCAST_NOTE_BYTES = 32 << 20;

    private static final String MONTH = "left(string(date_from_unix_date(int(unix_seconds(%s) div 86400))), 7)";

    private final SparkScope scope;
    private final TraceTables tables;
    private final TraceTables ofSamples;
    private final Attributor attributing;
    private @Nullable Records<Attribution> attributions;

    /** Tells which samples measured which job. */
    @FunctionalInterface
    public interface Attributor {
        /** Returns the rows of at least the jobs with these {@linkplain RowKey keys}, or of all jobs for null. */
        Records<Attribution> of(@Nullable Set<String> keys);
    }

    /** {@code ofSamples} differs from {@code tables} for an older store, whose samples are scanned as they are. */
    public SqlTables(SparkScope scope, TraceTables tables, TraceTables ofSamples, Attributor attributing) {
        this.ofSamples = ofSamples;
        this.attributing = attributing;
        this.scope = scope;
        this.tables = tables;
    }

    public Dataset<Row> jobs() {
        return origin().mark(frame(Manifest.JOBS, Job.class, tables::jobs), "job_id");
    }

    public Dataset<Row> attempts() {
        return frame(Manifest.ATTEMPTS, Attempt.class, tables::attempts);
    }

    public Dataset<Row> capacity() {
        return frame(Manifest.CAPACITY, Capacity.class, () -> scope.records(Capacity.class, tables.capacity()));
    }

    public Dataset<Row> rejects() {
        return frame(Manifest.REJECTS, Reject.class, tables::rejects);
    }

    private <T extends Record> Dataset<Row> frame(String table, Class<T> type, Supplier<Records<T>> records) {
        return tables instanceof Store store
                ? DataFrames.scan(scope, type, store.files(table))
                : DataFrames.of(InputException.unwrapping(records));
    }

    private FrameOrigin origin() {
        return FrameOrigin.of(InputException.unwrapping(tables::provenance).ingestions());
    }

    public Dataset<Row> samples() {
        return origin().mark(unmarkedSamples(), "value");
    }

    private Dataset<Row> unmarkedSamples() {
        if (ofSamples instanceof Store store && !store.convertsSamples()) {
            return scope.describing(
                    "list the files of samples",
                    () -> DataFrames.scanSamples(
                                    scope, store.folder().table(Manifest.SAMPLES), store.files(Manifest.SAMPLES))
                            .where("value is not null"));
        }
        return DataFrames.of(tables.samples().flatMap(Sample.class, Sample::unpack))
                .withColumn("month", expr(MONTH.replace("%s", "time")));
    }

    public Attributor attributor() {
        return attributing;
    }

    private Records<Attribution> attributions() {
        if (attributions == null) {
            attributions = InputException.unwrapping(
                            () -> scope.describing("attribute samples", () -> attributing.of(null)))
                    .cache();
        }
        return attributions;
    }

    /** Joins samples to jobs. The day in the condition keeps each sample's matches few, and the month prunes files. */
    public Dataset<Row> jobSamples() {
        Dataset<Row> held = DataFrames.of(attributions()).withColumn("month", expr(MONTH.replace("%s", "`from`")));
        boolean small = tables instanceof Store store
                && store.joinState().isPresent()
                && store.manifest().parts(Manifest.JOIN_NOTES).stream()
                                .mapToLong(ParquetTable.Part::bytes)
                                .sum()
                        <= BROADCAST_NOTE_BYTES;
        return samples()
                .where("metric not in ('held', 'device_info')")
                .as("s")
                .join((small ? held.hint("broadcast") : held).as("a"), expr("""
                        s.month = a.month and unix_seconds(s.time) div 86400 = unix_seconds(a.`from`) div 86400
                        and s.host = a.series.host and s.gpu = a.series.gpu and s.slice <=> a.series.slice
                        and s.input_path = a.series.input_path and s.cluster <=> a.series.cluster and s.job <=> a.series.job.id
                        and s.time >= a.`from` and s.time < a.`to`"""))
                .selectExpr(
                        "a.cluster",
                        "a.job_id",
                        "a.occurrence",
                        "s.time",
                        "s.input_path",
                        "s.host",
                        "s.gpu",
                        "s.slice",
                        "s.metric",
                        "s.value",
                        "if(s.metric = a.series.metric, a.scale * s.value, null) as utilization",
                        "if(s.metric = a.series.metric, a.gpu_hours, null) as gpu_hours");
    }
}
