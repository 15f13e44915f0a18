package dev.headroom.cli;

import dev.headroom.core.FlagGroup;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.settings.SettingsCheck;
import dev.headroom.tools.collect.Collector;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "collect", description = "Gather GPU use and job records on a cluster, into a package to analyze.")
final class CollectCommand extends Subcommand implements Runnable {
    /** How long Ctrl-C waits for the last round. Whatever was written before is safe in any case. */
    private static final int GRACE_SECONDS = 20;

    @Option(
            names = "--output",
            required = true,
            paramLabel = "DIR",
            order = 1,
            description = "The package; runs and nodes can share one.")
    private String output = "";

    @Mixin
    private SettingsOptions common = new SettingsOptions(FlagGroup.COLLECT);

    @Override
    public void run() {
        Collector collector = new Collector(
                SettingsCheck.COLLECT.check(common.settings()),
                Storage.standalone(),
                output,
                line -> console.err().println(Text.printable(line)));
        CountDownLatch done = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(collector, done)));
        try {
            collector
                    .run()
                    .forEach((part, count) -> console.print(part.label() + ": " + Text.count(count, "answer") + "\n"));
            console.wrote(output);
        } finally {
            done.countDown();
        }
    }

    private static void finish(Collector collector, CountDownLatch done) {
        collector.stop();
        try {
            if (!done.await(GRACE_SECONDS, TimeUnit.SECONDS)) {
                ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
