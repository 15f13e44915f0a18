package dev.headroom.cli;

import dev.headroom.Trace;
import dev.headroom.analysis.assessment.StudyFile;
import dev.headroom.core.FlagGroup;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.fleet.CapacityFile;
import dev.headroom.fleet.FleetSettings;
import dev.headroom.fleet.SiteFile;
import dev.headroom.report.AssessmentSummary;
import dev.headroom.report.MetricsText;
import dev.headroom.result.Assessment;
import dev.headroom.settings.SettingsCheck;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "assess", description = "Grade the cluster, rank what to do next, and write a report to pass on.")
final class AssessCommand extends Subcommand implements Runnable {
    @Mixin
    private TraceOptions input =
            new TraceOptions(FlagGroup.SITE, FlagGroup.CAPACITY, FlagGroup.OWNERS, FlagGroup.ASSESS);

    @Mixin
    private MetricsOptions metrics = new MetricsOptions();

    @Option(
            names = "--output",
            required = true,
            paramLabel = "DIR",
            order = 2,
            description = "The folder for report.html, assessment.json, chargeback.csv and the per-job tables.")
    private String output = "";

    @Option(
            names = "--flex",
            paramLabel = "DIR",
            order = 4,
            description = "The output of a flexibility study, to show in the report.")
    private @Nullable String study;

    @Option(
            names = "--simulation",
            paramLabel = "DIR",
            order = 5,
            description = "The output of simulate, whose offer the report leads with.")
    private @Nullable String simulation;

    @Override
    public void run() {
        Settings settings = SettingsCheck.ASSESS.check(input.settings());
        Storage storage = Storage.standalone();
        Path report = new Path(storage.path(output), "report.html");
        // A slip in these should not wait for a large trace to be read.
        Outputs.checkWritable(storage, report.toString());
        metrics.check(settings);
        SiteFile.of(storage, settings);
        CapacityFile.path(FleetSettings.of(settings), storage);
        if (study != null) {
            StudyFile.read(storage, StudyFile.find(storage, study));
        }
        if (simulation != null) {
            StudyFile.readSimulation(storage, StudyFile.findSimulation(storage, simulation));
        }
        try (Trace trace = input.read(settings)) {
            Assessment assessment = trace.assess(output, null, study, simulation);
            console.show(assessment, AssessmentSummary.of(assessment));
            metrics.write(console, () -> MetricsText.of(assessment));
        }
        console.wrote(Storage.display(report));
    }
}
