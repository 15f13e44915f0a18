package dev.headroom;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row of a plain job table, for tests that change a few figures and assess again. Each job waits ten minutes. */
public record JobRow(
        String name, String user, double gpus, double usedGpus, double hours, String state, double limitHours) {
    private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");

    public static JobRow of(String name, double gpus, double usedGpus, double hours) {
        return new JobRow(name, "ada-lovelace", gpus, usedGpus, hours, "COMPLETED", hours);
    }

    public JobRow ending(String newState) {
        return new JobRow(name, user, gpus, usedGpus, hours, newState, limitHours);
    }

    public JobRow limitedTo(double newLimitHours) {
        return new JobRow(name, user, gpus, usedGpus, hours, state, newLimitHours);
    }

    public JobRow on(double newGpus) {
        return new JobRow(name, user, newGpus, usedGpus, hours, state, limitHours);
    }

    /** The same work at another utilization. */
    public JobRow at(double utilization) {
        return new JobRow(
                name, user, gpus, gpus * utilization, hours * usedGpus / (gpus * utilization), state, limitHours);
    }

    public static String csv(List<JobRow> rows) {
        return IntStream.range(0, rows.size())
                .mapToObj(i -> rows.get(i).line(7_000_001 + i))
                .collect(Collectors.joining(
                        "\n",
                        "job_id,job_name,user,account,gpu_model,requested_gpus,used_gpus,duration_minutes,state,time_limit_minutes,submit_time,start_time\n",
                        "\n"));
    }

    private String line(int id) {
        return Stream.of(
                        id,
                        '"' + name.replace("\"", "\"\"") + '"',
                        user,
                        "biology-lab",
                        "a100",
                        gpus,
                        usedGpus,
                        60 * hours,
                        state,
                        60 * limitHours,
                        START.minusSeconds(600),
                        START)
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }
}
