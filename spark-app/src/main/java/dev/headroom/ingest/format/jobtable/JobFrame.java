package dev.headroom.ingest.format.jobtable;

import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.Summary;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.format.FrameCells;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.model.Attempt;
import dev.headroom.model.FileRole;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A job table in a DataFrame. Its values become the cells that a file would hold, so that one set of rules reads both. */
final class JobFrame {

    private JobFrame() {}

    /** A row as text; {@code line} is its place in the whole DataFrame, from 1. */
    private record Line(long line, List<String> cells) {
        JobCells under(JobColumns columns) {
            return new JobCells(columns, cells, line);
        }
    }

    private record Survey(JobColumns columns, StyleDetector evidence) implements Summary<Line, Survey> {
        @Override
        public void add(Line row) {
            try {
                evidence.add(row.under(columns));
            } catch (BadRow e) {
                // The parse that follows rejects it.
            }
        }

        @Override
        public void merge(Survey later) {
            evidence.merge(later.evidence);
        }
    }

    static Records<Attempt> parse(SparkScope scope, String name, Dataset<Row> frame, ParseRunner runner) {
        FrameCells cells = FrameCells.of(frame, 0, runner::warn);
        List<String> names = cells.names();
        JobColumns.require(name, names);
        JobColumns columns = new JobColumns(names);
        Records<Line> lines = lines(scope, frame, cells, columns);
        StyleDetector evidence =
                lines.summarize(() -> new Survey(columns, new StyleDetector())).evidence();
        JobReader reader = JobReader.of(evidence.style(name, runner.settings(), false), runner.settings());
        return runner.parseRows(name, lines.rdd(), FileRole.JOBS, Attempt.class, out -> (row, line) -> {
            try {
                reader.read(row.under(columns), out);
            } catch (BadRow e) {
                out.reject(line, e.reason(), String.join(",", row.cells()));
            }
        });
    }

    /** Kept, since a DataFrame may be costly to compute, and need not give the same rows twice. */
    private static Records<Line> lines(SparkScope scope, Dataset<Row> frame, FrameCells cells, JobColumns columns) {
        boolean[] amounts = new boolean[cells.names().size()];
        columns.present().stream()
                .filter(column -> column.kind() == JobColumn.Kind.NUMBER)
                .flatMapToInt(column -> Arrays.stream(columns.places(column)))
                .forEach(place -> amounts[place] = true);
        Records<Line> unnumbered = new Records<>(
                        scope,
                        Line.class,
                        frame.toJavaRDD()
                                .map(row -> new Line(
                                        0,
                                        IntStream.range(0, amounts.length)
                                                .mapToObj(i -> cells.cell(row, i, amounts[i]))
                                                .toList())))
                .cache();
        return new Records<>(
                scope,
                Line.class,
                unnumbered
                        .rdd()
                        .zipWithIndex()
                        .map(row -> new Line(row._2() + 1, row._1().cells())));
    }
}
