package dev.headroom.cli;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.tools.generate.GenerationPlan;
import dev.headroom.tools.generate.Generator;
import dev.headroom.tools.generate.TraceLayout;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "generate", description = "Write a synthetic trace in a real layout, with its true answers.")
final class GenerateCommand extends Subcommand implements Runnable {
    private static final int DEFAULT_JOBS = 2000;

    enum Order {
        MACHINE,
        TIME
    }

    @Option(
            names = "--source",
            required = true,
            paramLabel = "S",
            description = "mit-supercloud, philly, helios, alibaba-pai, swf, titan, job-table or sacct.")
    private String source = "";

    @Option(names = "--output", required = true, paramLabel = "DIR", description = "A new or empty folder.")
    private String output = "";

    @Option(names = "--jobs", paramLabel = "N", description = "The number of jobs (default: " + DEFAULT_JOBS + ").")
    private @Nullable Long jobs;

    @Option(names = "--scale", paramLabel = "X", description = "In place of --jobs: 1 is the real release's size.")
    private @Nullable Double scale;

    @Option(names = "--days", paramLabel = "N", description = "The length. With --scale, more days mean more jobs.")
    private @Nullable Integer days;

    @Option(names = "--seed", paramLabel = "K", description = "The same seed gives the same files (default: 1).")
    private long seed = 1;

    @Option(names = "--order", paramLabel = "machine|time", description = "The order of Philly's telemetry rows.")
    private Order order = Order.MACHINE;

    @Option(names = "--dcgm", description = "Write DCGM series beside a sacct export.")
    private boolean dcgm;

    @Option(names = "--archive", description = "Pack the files as the real trace is published.")
    private boolean archive;

    @Override
    public void run() {
        GenerationPlan plan = plan();
        Storage storage = Storage.standalone();
        Path folder = storage.path(output);
        List<String> files = Generator.generate(plan, storage, folder);
        console.print("Synthetic " + source + " trace: " + Text.count(plan.jobs(), "job") + " over "
                + Text.count(plan.days(), "day") + ", in " + Text.printable(Storage.display(folder)) + "\n");
        files.forEach(file -> console.print("  " + file + "\n"));
        console.print("True answers: " + Generator.TRUTH + "\n");
    }

    private GenerationPlan plan() {
        if (jobs != null && scale != null) {
            throw new InputException("give --jobs or --scale, not both");
        }
        Set<GenerationPlan.Option> options = EnumSet.noneOf(GenerationPlan.Option.class);
        if (order == Order.TIME) {
            options.add(GenerationPlan.Option.TIME_ORDER);
        }
        if (dcgm) {
            options.add(GenerationPlan.Option.DCGM);
        }
        if (archive) {
            options.add(GenerationPlan.Option.ARCHIVE);
        }
        TraceLayout layout = TraceLayout.named(source);
        return scale == null
                ? GenerationPlan.ofJobs(layout, jobs == null ? DEFAULT_JOBS : jobs, days, seed, options)
                : GenerationPlan.ofScale(layout, scale, days, seed, options);
    }
}
