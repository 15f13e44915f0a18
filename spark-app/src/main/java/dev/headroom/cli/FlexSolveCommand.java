package dev.headroom.cli;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.grid.solver.Effort;
import dev.headroom.grid.solver.Instance;
import dev.headroom.grid.solver.InstanceFiles;
import dev.headroom.grid.solver.LpFormat;
import dev.headroom.grid.solver.Objective;
import dev.headroom.grid.solver.Solution;
import dev.headroom.grid.solver.SolutionJson;
import dev.headroom.grid.solver.Solver;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "flex-solve", description = "Solve flexibility instances: a schedule and a proven bound for each.")
final class FlexSolveCommand extends Subcommand implements Runnable {
    @Parameters(arity = "1..*", paramLabel = "INSTANCE", description = "Instance files, .json or .json.gz.")
    private List<String> inputs = new ArrayList<>();

    @Option(names = "--output", required = true, paramLabel = "DIR", description = "Where to write INSTANCE.json.")
    private String output = "";

    @Option(names = "--effort", paramLabel = "fast|thorough", description = "How much work to do (default: fast).")
    private Effort effort = Effort.FAST;

    @Option(
            names = "--objective",
            paramLabel = "sum|firm",
            description = "Maximise the sum of the calls (default), or the smallest call.")
    private Objective objective = Objective.SUM;

    @Option(names = "--export-lp", description = "Also write INSTANCE.lp, the mixed-integer programme.")
    private boolean exportLp;

    @Option(names = "--threads", paramLabel = "N", description = "Instances to solve at once (default: one a core).")
    private int threads = Runtime.getRuntime().availableProcessors();

    private record Task(String name, Instance instance) {}

    private record Solved(Task task, SolutionJson result, double cpuSeconds) {}

    @Override
    public void run() {
        if (threads < 1) {
            throw new InputException("--threads must be at least 1, not " + threads);
        }
        Storage storage = Storage.standalone();
        Path folder = storage.path(output);
        Map<String, Path> files = filesByName(storage);
        List<Task> tasks = files.entrySet().stream()
                .map(file -> new Task(file.getKey(), InstanceFiles.read(storage, file.getValue())))
                .toList();
        try (Outputs outputs = new Outputs(storage).protecting(files.values())) {
            for (Task task : tasks) {
                outputs.check(fileIn(folder, task, ".json"));
                if (exportLp) {
                    outputs.write(fileIn(folder, task, ".lp"), out -> LpFormat.write(task.instance(), objective, out));
                }
            }
            solveAll(tasks, folder, outputs);
            outputs.commit();
        }
        console.wrote(Text.count(tasks.size(), "solution") + " to " + Storage.display(folder));
    }

    private Map<String, Path> filesByName(Storage storage) {
        Map<String, Path> files = new LinkedHashMap<>();
        for (String input : inputs) {
            Path file = storage.path(input);
            String name = file.getName().replaceFirst("(?i)(?<=.)(\\.json)?(\\.gz)?$", "");
            Path other = files.putIfAbsent(name, file);
            if (other != null) {
                throw new InputException(Storage.display(other) + " and " + Storage.display(file)
                        + " would both be written as " + name + ".json; rename one, or solve them in separate runs");
            }
        }
        return files;
    }

    private static Path fileIn(Path folder, Task task, String suffix) {
        // A colon in a bare name would be taken for a scheme.
        return new Path(folder, new Path(null, null, "./" + task.name() + suffix));
    }

    private void solveAll(List<Task> tasks, Path folder, Outputs outputs) {
        ExecutorService pool = Executors.newFixedThreadPool(Math.min(threads, tasks.size()));
        try {
            List<CompletableFuture<Solved>> pending = tasks.stream()
                    .map(task -> CompletableFuture.supplyAsync(() -> solve(task), pool))
                    .toList();
            for (CompletableFuture<Solved> future : pending) {
                Solved solved = future.join();
                outputs.write(fileIn(folder, solved.task(), ".json"), solved.result()::writeTo);
                console.print(summary(solved));
            }
        } finally {
            pool.shutdownNow();
        }
    }

    private Solved solve(Task task) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long began = clock.getCurrentThreadCpuTime();
        Solution solution = Solver.solve(task.instance(), objective, effort);
        Solution sum =
                objective == Objective.SUM ? solution : Solver.solve(task.instance(), Objective.SUM, Effort.FAST);
        SolutionJson result = new SolutionJson(task.instance(), solution, objective, effort, sum.upperBound());
        return new Solved(task, result, (clock.getCurrentThreadCpuTime() - began) / 1e9);
    }

    private String summary(Solved solved) {
        Solution solution = solved.result().solution();
        return String.format(
                Locale.ROOT,
                "%s: %s %s, at most %s (gap %s), %.2f s of CPU%n",
                Text.printable(solved.task().name()),
                objective == Objective.SUM ? "flexibility" : "firm flexibility",
                Text.number(solution.flexibility()),
                Text.number(solution.upperBound()),
                Text.percent(solution.gap()),
                solved.cpuSeconds());
    }
}
