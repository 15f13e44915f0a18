package dev.headroom.tools.generate;

import static dev.headroom.tools.generate.TraceSpelling.hashed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Philly's job log and machine list. The jobs stay in memory until their telemetry has been written. */
final class PhillyWriter {
    private static final int[] WIDTHS = {8, 2, 8, 2, 4, 8, 2, 8, 2, 4, 8, 2};

    private final TextFile log;
    private final long origin;
    private final PhillyTelemetry telemetry;
    private final List<Logged> jobs = new ArrayList<>();

    /** A job, with those of its attempts that have a start and a later end. */
    private record Logged(SyntheticOutcome outcome, List<PhillyTelemetry.Tenant> attempts) {}

    private PhillyWriter(TextFile log, long origin, PhillyTelemetry telemetry) {
        this.log = log;
        this.origin = origin;
        this.telemetry = telemetry;
    }

    static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        Machines machines = new Machines(plan.machines(), machine -> WIDTHS[machine % WIDTHS.length], machine -> 0);
        PhillyTelemetry telemetry = new PhillyTelemetry(plan, machines);
        List<Logged> jobs;
        try (TextFile log = folder.create("cluster_job_log").add('[')) {
            PhillyWriter writer = new PhillyWriter(log, plan.origin(), telemetry);
            plan.play(machines, writer::add);
            log.add("\n]\n");
            jobs = writer.jobs;
        }
        try (TextFile file = folder.create("cluster_gpu_util")) {
            telemetry.write(file, plan.has(GenerationPlan.Option.TIME_ORDER));
        }
        writeMachineList(folder, machines);
        Truth truth = new Truth();
        Truth published = new Truth();
        truth.dropSamples(telemetry.repeatedHourValues());
        published.dropSamples(telemetry.repeatedHourValues());
        for (Logged job : jobs) {
            truth.add(
                    job.outcome(),
                    job.attempts().stream()
                            .map(PhillyTelemetry.Tenant::withZone)
                            .toList());
            if (job.outcome() == SyntheticOutcome.COMPLETED) {
                published.add(
                        job.outcome(),
                        job.attempts().stream()
                                .map(PhillyTelemetry.Tenant::withoutZone)
                                .toList());
            }
        }
        return new TrueAnswers(
                truth,
                published,
                machines.slots(),
                plan.jobs(),
                Map.of(
                        "machines",
                        machines.count(),
                        "telemetry_rows",
                        telemetry.rows(),
                        "repeated_hour_rows",
                        telemetry.repeatedHourRows()));
    }

    /** Like the real list, it gives the machines of four GPUs as having two. */
    private static void writeMachineList(TraceFolder folder, Machines machines) {
        try (TextFile file = folder.create("cluster_machine_list").add("machineId, number of GPUs, single GPU mem\n")) {
            for (int machine = 0; machine < machines.count(); machine++) {
                file.add("m" + machine).add(machines.widthOf(machine) == 8 ? ",8, 24GB\n" : ",2, 12GB\n");
            }
        }
    }

    private void add(SyntheticRun run) {
        SyntheticJob job = run.job();
        SeededRandom random = new SeededRandom(job.seed());
        SyntheticOutcome outcome =
                job.outcome() == SyntheticOutcome.COMPLETED || job.outcome() == SyntheticOutcome.CANCELLED
                        ? job.outcome()
                        : SyntheticOutcome.FAILED;
        String status = outcome == SyntheticOutcome.COMPLETED
                ? "Pass"
                : outcome == SyntheticOutcome.CANCELLED ? "Killed" : "Failed";
        log.add(jobs.isEmpty() ? "\n" : ",\n").add(" {\n  \"status\": \"").add(status);
        log.add("\",\n  \"vc\": \"" + hashed(job.application().team(), 6));
        log.add("\",\n  \"jobid\": \"application_1500000000000_" + job.number());
        log.add("\",\n  \"attempts\": [");
        List<PhillyTelemetry.Tenant> attempts = new ArrayList<>();
        long ranUntil = 0;
        for (int attempt = 0; attempt < job.attempts(); attempt++) {
            long end = run.endOf(attempt);
            long start = run.startOf(attempt);
            if (attempt > 0 && job.runSeconds().get(attempt - 1) > 30 && random.chance(0.1)) {
                // It overlaps the attempt before it.
                start = run.endOf(attempt - 1) - 20;
            }
            log.add(attempt == 0 ? "\n" : ",\n").add("   {\n    \"start_time\": ");
            if (addTimes(start, end, random)) {
                attempts.add(telemetry.occupy(run, start, end, Math.max(0, ranUntil - start)));
                ranUntil = end;
            }
            addDetail(run);
        }
        log.add(job.started() ? "\n  " : "").add("],\n  \"submitted_time\": ");
        log.add(time(job.submit()) + ",\n  \"user\": \"" + hashed(100L + job.user(), 6) + "\"\n }");
        jobs.add(new Logged(outcome, attempts));
    }

    /** Tells whether the times were written unharmed: a few are missing, in three spellings, or the wrong way round. */
    private boolean addTimes(long start, long end, SeededRandom random) {
        int fault = random.below(200);
        String missing = List.of("\"None\"", "null", "\"\"").get(random.below(3));
        log.add(fault == 0 ? missing : time(start)).add(",\n    \"end_time\": ");
        log.add(fault == 1 || fault == 2 ? missing : time(fault == 3 ? start - 7 : end));
        return fault > 3;
    }

    private String time(long seconds) {
        return '"' + TraceSpelling.time(origin + seconds) + '"';
    }

    private void addDetail(SyntheticRun run) {
        log.add(",\n    \"detail\": [");
        String beforeMachine = "\n";
        for (int machine : run.machines()) {
            log.add(beforeMachine).add("     {\n      \"ip\": \"m" + machine);
            log.add("\",\n      \"gpus\": [");
            String beforeGpu = "\n";
            for (SyntheticRun.Device device : run.devices()) {
                if (device.machine() == machine) {
                    log.add(beforeGpu).add("       \"gpu" + device.index() + '"');
                    beforeGpu = ",\n";
                }
            }
            log.add("\n      ]\n     }");
            beforeMachine = ",\n";
        }
        log.add("\n    ]\n   }");
    }
}
