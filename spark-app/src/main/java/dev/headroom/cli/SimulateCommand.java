package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.StudyFormat;
import dev.headroom.grid.offer.Simulator;
import dev.headroom.report.SimulationSummary;
import dev.headroom.result.Simulation;
import dev.headroom.settings.SettingsCheck;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "simulate", description = "Replay the jobs without foresight: what can be promised, and what if.")
final class SimulateCommand extends Subcommand implements Runnable {
    @Mixin
    private TraceOptions input = new TraceOptions(FlagGroup.SITE, FlagGroup.CAPACITY, FlagGroup.SIMULATE);

    @Option(
            names = "--output",
            paramLabel = "DIR",
            order = 2,
            description = "The folder for simulation.json, simulation.html and the tables.")
    private @Nullable String output;

    @Override
    public void run() {
        Settings settings = SettingsCheck.SIMULATE.check(input.settings());
        Storage storage = Storage.standalone();
        Path folder = output == null ? null : storage.path(output);
        try (Outputs outputs = new Outputs(storage)) {
            Simulator.check(settings, storage, outputs, folder);
        }
        try (Trace trace = input.read(settings)) {
            Simulation result = trace.simulate(output);
            console.show(result, SimulationSummary.of(result));
        }
        if (folder != null) {
            console.wrote(Storage.display(new Path(folder, StudyFormat.SIMULATION_FILE)));
            console.wrote(Storage.display(new Path(folder, Simulator.PAGE_FILE)));
        }
    }
}
