package dev.headroom.cli;

import dev.headroom.core.Text;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** A command's two streams: results go to one, progress and warnings to the other. */
record Console(PrintWriter out, PrintWriter err) {
    static Console of(CommandSpec command) {
        return new Console(command.commandLine().getOut(), command.commandLine().getErr());
    }

    void print(String result) {
        out.print(result);
        out.flush();
    }

    void warn(List<String> warnings) {
        warnings.forEach(warning -> err.println("warning: " + Text.printableLines(warning)));
    }

    void wrote(String file) {
        err.println("Wrote " + Text.printable(file));
    }
}
