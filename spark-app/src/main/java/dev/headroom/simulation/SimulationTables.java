package dev.headroom.simulation;

import dev.headroom.analysis.assessment.AssessSettings;
import dev.headroom.core.Numbers;
import dev.headroom.core.Outputs;
import dev.headroom.core.StudyFormat;
import dev.headroom.core.Text;
import dev.headroom.distributed.CsvFile;
import dev.headroom.distributed.ParquetTable;
import dev.headroom.distributed.Records;
import dev.headroom.model.Span;
import dev.headroom.simulation.engine.ReplayListener;
import dev.headroom.simulation.policy.Throttle;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/** The rows of one replay: that of the given commitment, or else the baseline. docs/simulation.md has the columns. */
record SimulationTables(ReplayTerms terms, List<Span> calls, double commitment) implements Serializable {
    static final List<String> NAMES = List.of("runs", "pauses", "caps", "calls");

    record RunRow(
            String jobId, Instant start, Instant end, int attempt, Instant submit, double size, int formatVersion) {}

    record PauseRow(String jobId, Instant start, Instant end, int attempt, int formatVersion) {}

    record CapRow(
            String jobId, Instant start, Instant end, int attempt, double capWatts, double speed, int formatVersion) {}

    record AnswerRow(Instant start, Instant end, double loadBefore, double delivered, boolean met, int formatVersion) {}

    static Path file(Path folder, String name, AssessSettings.TableFormat format) {
        return new Path(folder, name + "." + Text.label(format));
    }

    /** Replaying once for each table costs less than keeping their rows. */
    void write(RunQueue queue, Outputs outputs, Path folder, AssessSettings.TableFormat format) {
        List<Records<?>> tables = List.of(
                rows(queue, RunRow.class),
                rows(queue, PauseRow.class),
                rows(queue, CapRow.class),
                rows(queue, AnswerRow.class));
        for (int index = 0; index < NAMES.size(); index++) {
            Path file = file(folder, NAMES.get(index), format);
            switch (format) {
                case CSV -> CsvFile.write(tables.get(index), outputs, file);
                case PARQUET -> ParquetTable.writeFile(tables.get(index), outputs, file);
            }
        }
    }

    private <R extends Record> Records<R> rows(RunQueue queue, Class<R> type) {
        if (calls.isEmpty() && type != RunRow.class) {
            return queue.scope().records(type, List.of());
        }
        return queue.rows(
                type,
                terms,
                out -> terms.replay(calls, commitment, new Writer(row -> {
                    if (type.isInstance(row)) {
                        out.accept(type.cast(row));
                    }
                })));
    }

    private static Instant time(long millis) {
        return Instant.ofEpochMilli(millis);
    }

    private final class Writer implements ReplayListener<SimulatedJob> {
        private final Consumer<Record> out;

        Writer(Consumer<Record> out) {
            this.out = out;
        }

        @Override
        public void ended(SimulatedJob job, long start, long end) {
            QueuedRun run = job.run();
            out.accept(new RunRow(
                    run.jobId(),
                    time(start),
                    time(end),
                    run.attempt(),
                    time(run.submitMillis()),
                    run.size(),
                    StudyFormat.SIMULATION_VERSION));
        }

        @Override
        public void heldBack(SimulatedJob job, Throttle throttle, Span span) {
            QueuedRun run = job.run();
            Instant start = time(span.from());
            Instant end = time(span.to());
            out.accept(
                    throttle.pauses()
                            ? new PauseRow(run.jobId(), start, end, run.attempt(), StudyFormat.SIMULATION_VERSION)
                            : new CapRow(
                                    run.jobId(),
                                    start,
                                    end,
                                    run.attempt(),
                                    throttle.capWatts(),
                                    throttle.speed(),
                                    StudyFormat.SIMULATION_VERSION));
        }

        @Override
        public void answered(Span call, double loadBefore, double highestLoad) {
            out.accept(new AnswerRow(
                    time(call.from()),
                    time(call.to()),
                    Numbers.tidy(loadBefore),
                    Numbers.tidy(loadBefore - highestLoad),
                    ReplayTerms.meets(commitment, loadBefore, highestLoad),
                    StudyFormat.SIMULATION_VERSION));
        }
    }
}
