package dev.headroom.ingest.format.mit;

import dev.headroom.core.Numbers;
import dev.headroom.core.Warning;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.Measurement;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes attempts of the rows of one job id. Its telemetry belongs to the attempt that ended last. */
record MitJoiner(String cluster, boolean published, double idleUtilization) implements ParseRunner.Joiner<MitRow> {

    @Override
    public List<Attempt> join(List<MitRow> rows, Consumer<Warning> note) {
        String id = rows.get(0).jobId();
        List<MitRow.Gpu> gpus =
                rows.stream().map(MitRow::gpu).filter(Objects::nonNull).toList();
        List<MitRow.Scheduled> attempts = rows.stream()
                .map(MitRow::scheduled)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(MitRow.Scheduled::end).thenComparingLong(MitRow.Scheduled::start))
                .toList();
        if (attempts.isEmpty()) {
            note.accept(FormatWarning.MIT_TELEMETRY_WITHOUT_JOB.of());
            return List.of();
        }
        MitRow.Scheduled last = attempts.get(attempts.size() - 1);
        if (published && (gpus.isEmpty() || last.end() <= last.start())) {
            note.accept(FormatWarning.MIT_RECIPE_LEAVES_OUT.of());
            return List.of();
        }
        if (!gpus.isEmpty() && last.start() < 0) {
            note.accept(published ? FormatWarning.MIT_RECIPE_INFLATES.of() : FormatWarning.MIT_NO_START.of());
        }
        attempts.stream()
                .filter(row -> !published && row.start() >= 0 && row.end() < row.start())
                .forEach(row -> note.accept(RunTime.UNKNOWN));
        Stream<Attempt> earlier =
                attempts.stream().limit(published ? 0 : attempts.size() - 1L).map(row -> attempt(id, row, List.of()));
        return Stream.concat(earlier, Stream.of(attempt(id, last, gpus))).toList();
    }

    private Attempt attempt(String id, MitRow.Scheduled row, List<MitRow.Gpu> measured) {
        double gpus = row.gpus() > 0 ? row.gpus() : measured.size();
        boolean timed = row.end() >= row.start() && (row.start() >= 0 || published);
        AttemptBuilder attempt = Attempt.of(cluster, id, row.start() + "-" + row.end())
                .state(row.state())
                .user(row.user())
                .partition(row.partition())
                .gpus(gpus)
                .gpuModel(gpus > 0 ? "V100 32GB" : null)
                .cpus(row.cpus())
                .nodes(row.nodes())
                .limitSeconds(row.limitSeconds())
                .submitTime(time(row.submit()))
                .eligibleTime(time(row.eligible()))
                .startTime(time(row.start()))
                .endTime(time(row.end()))
                .runSeconds(timed ? Double.valueOf((double) (row.end() - row.start())) : null);
        if (row.jobType() != null) {
            attempt.label("job_type", row.jobType());
        }
        if (!measured.isEmpty()) {
            attempt.measurement(measurement(measured, gpus));
        }
        return attempt.build();
    }

    private Measurement measurement(List<MitRow.Gpu> rows, double gpus) {
        double utilization =
                rows.stream().mapToDouble(MitRow.Gpu::utilization).average().orElseThrow();
        Measurement found = Measurement.reported(InputPath.TRACE, Basis.MEAN, utilization)
                .withMemoryShare(mean(rows, MitRow.Gpu::memoryShare, 1))
                .withWatts(mean(rows, MitRow.Gpu::meanWatts, gpus), mean(rows, MitRow.Gpu::peakWatts, gpus));
        long idle = rows.stream()
                .filter(gpu -> !Numbers.below(idleUtilization, gpu.utilization()))
                .count();
        // More rows than GPUs come from several attempts, and then no count of idle GPUs holds.
        return rows.size() <= gpus ? found.withGpus(rows.size(), (int) idle) : found;
    }

    private static @Nullable Double mean(
            List<MitRow.Gpu> rows, Function<MitRow.Gpu, @Nullable Double> value, double times) {
        double[] known = rows.stream()
                .map(value)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray();
        return Numbers.ratio(times * Arrays.stream(known).sum(), known.length);
    }

    private static @Nullable Instant time(long seconds) {
        return seconds < 0 ? null : Instant.ofEpochSecond(seconds);
    }
}
