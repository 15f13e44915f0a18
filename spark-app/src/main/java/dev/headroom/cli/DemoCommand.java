package dev.headroom.cli;

import dev.headroom.Headroom;
import dev.headroom.Trace;
import dev.headroom.core.InputException;
import dev.headroom.core.Resources;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.grid.offer.Simulator;
import dev.headroom.grid.study.Flex;
import dev.headroom.model.Ingestion;
import dev.headroom.report.AceSummary;
import dev.headroom.report.AssessmentSummary;
import dev.headroom.report.FlexSummary;
import dev.headroom.report.SimulationSummary;
import dev.headroom.result.AceResult;
import dev.headroom.result.Action;
import dev.headroom.result.FlexResult;
import dev.headroom.result.Simulation;
import dev.headroom.result.WriteMode;
import dev.headroom.settings.SettingsCheck;
import dev.headroom.tools.generate.DemoTrace;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Generate a small synthetic cluster and run everything on it.")
final class DemoCommand extends Subcommand implements Runnable {
    private static final String SCENARIOS =
            "add-gpus=16, right-size=firm, right-size=all, end-idle-minutes=60, cap-watts=250";

    @Option(
            names = "--output",
            paramLabel = "DIR",
            description = "A new or empty folder, or that of an earlier demo (default: ${DEFAULT-VALUE}).")
    private String output = "headroom-demo";

    @Mixin
    private SettingsOptions common = new SettingsOptions();

    @Override
    public void run() {
        Settings settings = common.settings().with("flex.capacity", DemoTrace.CAPACITY_GPUS);
        SettingsCheck.FLEX.check(SettingsCheck.ASSESS.check(settings));
        Storage storage = Storage.standalone();
        Path folder = storage.path(output);
        Path traceFolder = new Path(folder, "trace");
        if (!storage.list(folder).isEmpty()
                && storage.status(new Path(traceFolder, Ingestion.SYNTHETIC_MARKER))
                        .isEmpty()) {
            throw new InputException(
                    output + " is not empty and is not an earlier demo; choose another folder with --output");
        }
        Function<String, String> file = name -> Storage.display(new Path(folder, name));

        console.err().println("1/5 Generating three weeks of a synthetic Slurm cluster, and reading them into a store");
        DemoTrace demo = DemoTrace.write(storage, traceFolder);
        storage.replace(new Path(folder, "site.conf"), Resources.text("headroom/examples/site.example.conf"));
        Headroom headroom = Sessions.headroom(settings);
        headroom.set("input.telemetry", List.of(demo.telemetry().toString()))
                .ingest(demo.accounting().toString(), file.apply("store"), WriteMode.OVERWRITE);

        try (Trace trace = headroom.set("fleet.site", file.apply("site.conf")).read(file.apply("store"))) {
            console.err().println("2/5 Scoring its GPU use");
            AceResult ace = trace.analyze(file.apply("ace.json"), file.apply("ace.jobs.parquet"));
            console.show(ace, "\n" + AceSummary.of(ace) + "\n");
            ace.topRightsizing().stream()
                    .filter(job -> job.remedy() == Action.Kind.FEWER_GPUS)
                    .findFirst()
                    .or(() -> ace.topRightsizing().stream().findFirst())
                    .ifPresent(job -> trace.explain(job.jobId(), file.apply("job.html")));

            console.err().println("3/5 Studying its grid flexibility");
            FlexResult flex;
            try (StudyProgress progress = new StudyProgress(console.err())) {
                flex = trace.flex(file.apply("flex"), progress);
            }
            console.print("\n" + FlexSummary.of(flex) + "\n");

            console.err().println("4/5 Simulating what it could promise, and what more or fewer GPUs would do");
            Simulation simulation =
                    trace.set("simulate.what-if.scenarios", SCENARIOS).simulate(file.apply("simulation"));
            console.print("\n" + SimulationSummary.of(simulation) + "\n");

            console.err().println("5/5 Assessing it, with the invented facts in site.conf");
            console.print("\n"
                    + AssessmentSummary.of(
                            trace.assess(output, file.apply("site.conf"), file.apply("flex"), file.apply("simulation")))
                    + "\n");
        }
        console.print("The flexibility figures are in " + file.apply("flex/" + Flex.PAGE_FILE)
                + "\nThe offer and the what-ifs are in " + file.apply("simulation/" + Simulator.PAGE_FILE)
                + "\nOne job's page is " + file.apply("job.html")
                + "\nOpen the report in a browser:\n" + file.apply("report.html") + "\n");
    }
}
