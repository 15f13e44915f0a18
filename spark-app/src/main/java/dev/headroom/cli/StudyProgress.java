package dev.headroom.cli;

import dev.headroom.grid.study.Progress;
import java.io.PrintWriter;
import java.time.Duration;

/** Shows a bar once a study has proved to be a long one. */
final class StudyProgress implements Progress, AutoCloseable {
    private static final Duration QUIET = Duration.ofSeconds(3);

    private final ProgressLine line;
    private boolean started;
    private long startNanos;

    StudyProgress(PrintWriter err) {
        line = new ProgressLine(err);
    }

    @Override
    public void solved(long done, long total) {
        if (!started) {
            started = true;
            startNanos = System.nanoTime();
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        if (elapsed.compareTo(QUIET) >= 0) {
            line.stepTo(
                    done, bar -> bar.setTaskName("Solving").setInitialMax(total).startsFrom(0, elapsed));
        }
    }

    @Override
    public void close() {
        line.close();
    }
}
