package dev.headroom.cli;

import dev.headroom.catalog.Catalog;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "fetch", description = "Download a public trace and check it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FetchCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "NAME", description = "mit-supercloud, philly, alibaba-pai or helios.")
    private String name;

    @Option(names = "--output", required = true, paramLabel = "DIR", description = "The folder for its files.")
    private String output;

    @Mixin
    private DownloadOptions download;

    @Override
    public Integer call() {
        CommandLine console = spec.commandLine();
        Storage storage = Storage.standalone();
        download.fetch(Catalog.named(name), storage, storage.path(output), console.getErr())
                .forEach(file -> console.getOut().println(Text.printable(Storage.display(file))));
        return Main.DONE;
    }
}
