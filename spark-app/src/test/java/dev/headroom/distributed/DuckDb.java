package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Runs DuckDB's command line in a folder. A test that creates one is skipped without {@code -Dheadroom.duckdb}. */
record DuckDb(Path folder) {
    private static final String PROGRAM = System.getProperty("headroom.duckdb", "");

    DuckDb {
        Assumptions.assumeFalse(PROGRAM.isEmpty(), "needs DuckDB: -Dheadroom.duckdb");
    }

    /** Returns the results as CSV without headers. */
    String run(String sql) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        PROGRAM, "-csv", "-noheader", "-c", "SET autoinstall_known_extensions = false; " + sql)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
