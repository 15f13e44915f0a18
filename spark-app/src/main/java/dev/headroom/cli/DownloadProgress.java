package dev.headroom.cli;

import dev.headroom.catalog.FetchListener;
import dev.headroom.core.Text;
import java.io.PrintWriter;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows a download as a bar that is redrawn on a terminal, and as a line now and then in a log. */
final class DownloadProgress implements FetchListener, AutoCloseable {
    private static final int WIDTH = 100;
    private static final long MEGABYTE = 1_000_000;

    private final PrintWriter err;

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
    private final boolean terminal = System.console() != null;

    private @Nullable ProgressBar bar;

    DownloadProgress(PrintWriter err) {
        this.err = err;
    }

    @Override
    public void message(String text) {
        close();
        text.lines().map(Text::printable).forEach(err::println);
    }

    @Override
    public void progress(String file, long bytes, long totalBytes) {
        if (bar == null) {
            bar = new ProgressBarBuilder()
                    .setTaskName(file)
                    .setInitialMax(totalBytes)
                    .startsFrom(bytes, Duration.ZERO)
                    .setUnit("MB", MEGABYTE)
                    .showSpeed()
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(terminal ? 250 : 10_000)
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                    .build();
        }
        bar.stepTo(bytes);
    }

    private void draw(String line) {
        err.print(terminal ? "\r" + line : line + System.lineSeparator());
        err.flush();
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
