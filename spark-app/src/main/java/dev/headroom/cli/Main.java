package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The command line's entry point. */
@Command(
        name = "headroom",
        description = "GPU efficiency and grid flexibility from a cluster's job records.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = {
            DemoCommand.class,
            IngestCommand.class,
            AnalyzeCommand.class,
            FlexCommand.class,
            SimulateCommand.class,
            FlexSolveCommand.class,
            AssessCommand.class,
            CompareCommand.class,
            RoutineCommand.class,
            IdleCommand.class,
            NoticesCommand.class,
            CollectCommand.class,
            FetchCommand.class,
            ValidateCommand.class,
            GenerateCommand.class,
            SettingsCommand.class,
            CommandLine.HelpCommand.class,
        })
public final class Main {
    static final int DONE = 0;
    static final int OUR_FAULT = 1;
    static final int BAD_INPUT = 2;
    static final int COMPARISON_FAILED = 3;

    private static final int GRACE_SECONDS = 3;

    /** Whether the process was told to end. It then exits with 128 plus the number of the signal. */
    private static volatile boolean signalled;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Show Spark's log.")
    private boolean verbose;

    private Main() {}

    public static void main(String[] args) {
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        if (Sessions.insideYarn()) {
            YarnApplication.run(err -> run(args, out, err));
            return;
        }
        CountDownLatch ended = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> letEnd(ended)));
        int exitCode;
        try {
            exitCode = run(args, out, new PrintWriter(System.err, true, UTF_8));
        } finally {
            ended.countDown();
        }
        Sessions.stop();
        System.exit(exitCode);
    }

    /** After a signal, Spark stops and the command fails. This gives it a moment to remove its drafts. */
    private static void letEnd(CountDownLatch ended) {
        signalled = true;
        try {
            ended.await(GRACE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static int run(String[] args, PrintWriter out, PrintWriter err) {
        Main main = new Main();
        int exitCode = new CommandLine(main)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionStrategy(parsed -> {
                    Logging.configure(main.verbose);
                    return new CommandLine.RunLast().execute(parsed);
                })
                .setParameterExceptionHandler((e, given) -> {
                    err.println("headroom: " + Text.printable(slip(e)));
                    return BAD_INPUT;
                })
                .setExecutionExceptionHandler((e, command, parsed) -> report(e, err))
                .execute(args);
        out.flush();
        err.flush();
        return exitCode;
    }

    private static String slip(ParameterException e) {
        CommandLine line = e.getCommandLine();
        // A mistyped option is quoted with its value, which may be an address with a password.
        String fault = String.valueOf(e.getMessage()).replaceAll("(?i)(https?://)[^\\s']+", "$1...");
        if (line.getParent() == null) {
            fault = (e instanceof CommandLine.UnmatchedArgumentException
                            ? fault.replaceFirst(
                                    "^Unmatched arguments? \\w+ index \\d+: ('[^']*').*", "there is no command $1")
                            : "name a command")
                    + "; the commands are "
                    + String.join(", ", line.getSubcommands().keySet());
        }
        return fault + " (see '" + line.getCommandSpec().qualifiedName() + " --help')";
    }

    private static int report(Exception failure, PrintWriter err) {
        if (signalled) {
            err.println("headroom: stopped by a signal");
            return OUR_FAULT;
        }
        Optional<InputException> fault = InputException.behind(failure);
        if (fault.isPresent()) {
            err.println("headroom: " + Text.printableLines(fault.get().withFlags()));
            return BAD_INPUT;
        }
        err.println("headroom: internal error; please report it with the lines below");
        failure.printStackTrace(err);
        return OUR_FAULT;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Headroom " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
