package dev.headroom.cli;

import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.tools.datasets.Catalog;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "fetch", description = "Download a public trace and check it.")
final class FetchCommand extends Subcommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "mit-supercloud, philly, alibaba-pai or helios.")
    private String name = "";

    @Option(names = "--output", required = true, paramLabel = "DIR", description = "The folder for its files.")
    private String output = "";

    @Mixin
    private DownloadOptions download = new DownloadOptions();

    @Override
    public void run() {
        Storage storage = Storage.standalone();
        download.fetch(Catalog.named(name), storage, storage.path(output), console.err())
                .forEach(file -> console.print(Text.printable(Storage.display(file)) + "\n"));
    }
}
