package dev.headroom.grid.offer;

import static dev.headroom.core.StudyFormat.SIMULATION_VERSION;
import static java.time.Instant.ofEpochMilli;

import dev.headroom.analysis.assessment.AssessSettings;
import dev.headroom.core.Numbers;
import dev.headroom.core.Outputs;
import dev.headroom.core.Text;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.TableFile;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.grid.replay.policy.Throttle;
import dev.headroom.model.Span;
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
        List<Class<? extends Record>> types = List.of(RunRow.class, PauseRow.class, CapRow.class, AnswerRow.class);
        for (int index = 0; index < NAMES.size(); index++) {
            TableFile.write(rows(queue, types.get(index)), outputs, file(folder, NAMES.get(index), format));
        }
    }

    private <R extends Record> Records<R> rows(RunQueue queue, Class<R> type) {
        if (calls.isEmpty() && type != RunRow.class) {
            return queue.scope().records(type, List.of());
        }
        return queue.rows(
                type,
                terms,
                out -> terms.replay(calls, commitment, new Writer(commitment, row -> {
                    if (type.isInstance(row)) {
                        out.accept(type.cast(row));
                    }
                })));
    }

    private record Writer(double commitment, Consumer<Record> out) implements ReplayListener<SimulatedJob> {
        @Override
        public void ended(SimulatedJob job, long start, long end) {
            QueuedRun run = job.run();
            out.accept(new RunRow(
                    run.jobId(),
                    ofEpochMilli(start),
                    ofEpochMilli(end),
                    run.attempt(),
                    ofEpochMilli(run.submitMillis()),
                    run.size(),
                    SIMULATION_VERSION));
        }

        @Override
        public void heldBack(SimulatedJob job, Throttle throttle, Span span) {
            QueuedRun run = job.run();
            Instant start = ofEpochMilli(span.from());
            Instant end = ofEpochMilli(span.to());
            out.accept(
                    throttle.pauses()
                            ? new PauseRow(run.jobId(), start, end, run.attempt(), SIMULATION_VERSION)
                            : new CapRow(
                                    run.jobId(),
                                    start,
                                    end,
                                    run.attempt(),
                                    throttle.capWatts(),
                                    throttle.speed(),
                                    SIMULATION_VERSION));
        }

        @Override
        public void answered(Span call, double loadBefore, double highestLoad) {
            out.accept(new AnswerRow(
                    ofEpochMilli(call.from()),
                    ofEpochMilli(call.to()),
                    Numbers.tidy(loadBefore),
                    Numbers.tidy(loadBefore - highestLoad),
                    ReplayTerms.meets(commitment, loadBefore, highestLoad),
                    SIMULATION_VERSION));
        }
    }
}
