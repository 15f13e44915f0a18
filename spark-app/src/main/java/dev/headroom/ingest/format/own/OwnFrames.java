package dev.headroom.ingest.format.own;

import static java.util.Objects.requireNonNullElse;
import static org.apache.spark.sql.functions.expr;

import dev.headroom.core.InputException;
import dev.headroom.distributed.DataFrames;
import dev.headroom.distributed.RowDecoder;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.format.FrameCells;
import dev.headroom.ingest.format.dcgm.DcgmSource;
import dev.headroom.ingest.format.jobtable.JobTableSource;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.TableHeader;
import dev.headroom.model.Attempt;
import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Job;
import dev.headroom.model.JobTag;
import dev.headroom.model.Label;
import dev.headroom.model.Sample;
import dev.headroom.model.SeriesKey;
import dev.headroom.store.FrameOrigin;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Reads what {@code Trace.jobs()} and {@code Trace.samples()} gave, after a user has filtered it or added columns. */
public final class OwnFrames {
    private OwnFrames() {}

    /** False, with nothing read, for any other DataFrame. */
    public static boolean read(String name, Dataset<Row> frame, ParseRunner runner) {
        List<String> columns = List.of(frame.columns());
        boolean marked = Stream.of(frame.schema().fields())
                .anyMatch(field ->
                        field.name().equals("value") && FrameOrigin.of(field).isPresent());
        if (columns.containsAll(List.of("job_id", "occurrence", "runs"))) {
            readJobs(name, frame, runner);
        } else if (columns.containsAll(List.of("metric", "value")) && (marked || columns.contains("input_path"))) {
            readSamples(
                    name,
                    columns.contains("input_path") ? frame : frame.withColumn("input_path", expr("'dcgm'")),
                    runner);
        } else {
            return false;
        }
        return true;
    }

    private static void readJobs(String name, Dataset<Row> given, ParseRunner runner) {
        Dataset<Row> frame = DataFrames.conform(name, given, Job.class);
        FrameCells labels = FrameCells.of(frame, Job.class.getRecordComponents().length, runner::warn);
        runner.holds(new JobTableSource());
        runner.add(runner.parseRows(name, frame.toJavaRDD(), FileRole.JOBS, Attempt.class, out -> {
            RowDecoder<Job> jobs = new RowDecoder<>(Job.class, BadRow::new);
            return FrameCells.rejecting(out, row -> {
                JobAttempts.of(jobs.decode(row), labels(labels, row)).forEach(out::emit);
                out.countRow();
            });
        }));
        requireRows(name, "jobs", runner);
    }

    private static List<Label> labels(FrameCells columns, Row row) {
        return IntStream.range(0, columns.names().size())
                .mapToObj(i -> new Label(columns.names().get(i), columns.cell(row, i, false)))
                .filter(label -> !label.value().isEmpty())
                .toList();
    }

    private static void readSamples(String name, Dataset<Row> given, ParseRunner runner) {
        new TableHeader(List.of(given.columns())).require(name, List.of("time", "host", "gpu"));
        // In a store's files, a dropped value is null.
        Dataset<Row> frame =
                DataFrames.conform(name, given, Sample.class).na().fill(Double.NaN, new String[] {"value"});
        runner.holds(new DcgmSource());
        runner.parseRows(name, frame.toJavaRDD(), FileRole.TELEMETRY, Attempt.class, out -> {
            RowDecoder<Sample> samples = new RowDecoder<>(Sample.class, BadRow::new);
            return FrameCells.rejecting(out, row -> {
                Sample sample = samples.decode(row);
                out.samples().channel(key(sample)).add(sample.time().toEpochMilli(), sample.value());
                out.countRow();
            });
        });
        requireRows(name, "samples", runner);
    }

    private static SeriesKey key(Sample sample) {
        double share = requireNonNullElse(sample.share(), sample.slice() == null ? 1 : SeriesKey.UNKNOWN_SHARE);
        int step = requireNonNullElse(sample.stepMillis(), 0);
        if (!(share >= 0 && share <= 1) || step < 0) {
            throw new BadRow("share is not from 0 to 1, or step_millis is negative");
        }
        return new SeriesKey(
                sample.inputPath(),
                sample.cluster(),
                sample.host(),
                sample.gpu(),
                sample.slice(),
                share,
                sample.gpuModel(),
                sample.job() == null
                        ? null
                        : new JobTag(sample.job(), sample.jobName(), sample.jobUser(), sample.jobAccount()),
                sample.metric(),
                step,
                sample.uuid(),
                sample.perPod());
    }

    private static void requireRows(String name, String what, ParseRunner runner) {
        List<InputCounts> counts = runner.counts();
        InputCounts last = counts.get(counts.size() - 1);
        if (last.rowsRead() == 0) {
            throw new InputException(name + " holds no " + what
                    + last.firstRejects().stream()
                            .findFirst()
                            .map(why -> " that can be read:\n  " + why)
                            .orElse(""));
        }
    }
}
