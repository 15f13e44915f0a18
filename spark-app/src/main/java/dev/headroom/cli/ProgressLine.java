package dev.headroom.cli;

import java.io.PrintWriter;
import java.util.function.UnaryOperator;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar that is redrawn on a terminal, and is a line now and then in a log. */
final class ProgressLine implements AutoCloseable {
    private static final int WIDTH = 100;

    private final PrintWriter err;

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
    private final boolean terminal = System.console() != null;

    private @Nullable ProgressBar bar;
    private String lastDrawn = "";

    ProgressLine(PrintWriter err) {
        this.err = err;
    }

    /** If no bar is showing, starts the one that {@code task} describes. */
    void stepTo(long done, UnaryOperator<ProgressBarBuilder> task) {
        if (bar == null) {
            bar = task.apply(new ProgressBarBuilder())
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(terminal ? 250 : 10_000)
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                    .build();
        }
        bar.stepTo(done);
    }

    private void draw(String line) {
        // The library draws a finished bar twice.
        if (!line.equals(lastDrawn)) {
            lastDrawn = line;
            err.print(terminal ? "\r" + line : line + System.lineSeparator());
            err.flush();
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            bar = null;
            if (terminal) {
                err.println();
            }
        }
    }
}
