package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.analysis.routine.IdleJobs;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.report.MetricsText;
import dev.headroom.report.RoutineSummary;
import dev.headroom.settings.SettingsCheck;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "idle",
        description = "List the running jobs whose GPUs have all been idle for a time. It cancels nothing.")
final class IdleCommand extends Subcommand implements Runnable {
    @Mixin
    private TraceOptions input = new TraceOptions(FlagGroup.OWNERS, FlagGroup.IDLE);

    @Mixin
    private ResultOptions output = new ResultOptions();

    @Mixin
    private MetricsOptions metrics = new MetricsOptions();

    @Override
    public void run() {
        Settings settings = SettingsCheck.IDLE.check(input.settings());
        Outputs.checkWritable(Storage.standalone(), output.file());
        metrics.check(settings);
        try (Trace trace = input.read(settings)) {
            IdleJobs idle = trace.idle(output.file(), Instant.now());
            output.show(console, idle, RoutineSummary::of);
            metrics.write(console, () -> MetricsText.of(idle));
        }
    }
}
