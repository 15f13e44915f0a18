package dev.headroom.cli;

import picocli.CommandLine.Mixin;

/** What every command has. */
abstract class Subcommand {
    @Mixin
    Console console = new Console();
}
