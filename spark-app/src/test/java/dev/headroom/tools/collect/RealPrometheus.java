package dev.headroom.tools.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** The installed Prometheus on loopback, filled with given samples. It scrapes nothing. */
public record RealPrometheus(Process process, String address) implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Listening on.*address=(127\\.0\\.0\\.1:[1-9]\\d*)");

    public static RealPrometheus start(Path folder, String samples, String... flags)
            throws IOException, InterruptedException {
        Assumptions.assumeTrue(onPath("prometheus") && onPath("promtool"), "needs prometheus and promtool on the PATH");
        String series = Files.writeString(folder.resolve("series.txt"), samples + "# EOF\n")
                .toString();
        String data = folder.resolve("data").toString();
        Path log = folder.resolve("log");
        assertThat(run(List.of("promtool", "tsdb", "create-blocks-from", "openmetrics", series, data), log)
                        .waitFor())
                .as(Files.readString(log))
                .isZero();
        List<String> command = new ArrayList<>(List.of(
                "prometheus",
                "--config.file=" + Files.writeString(folder.resolve("prometheus.yml"), ""),
                "--storage.tsdb.path=" + data,
                "--web.listen-address=127.0.0.1:0"));
        command.addAll(List.of(flags));
        Process process = run(command, log);
        for (Instant end = Instant.now().plusSeconds(120);
                process.isAlive() && Instant.now().isBefore(end); ) {
            String text = Files.readString(log);
            Matcher listening = LISTENING.matcher(text);
            if (text.contains("Server is ready") && listening.find()) {
                return new RealPrometheus(process, "http://" + listening.group(1));
            }
            Thread.sleep(20);
        }
        process.destroyForcibly();
        throw new AssertionError("Prometheus did not start: " + Files.readString(log));
    }

    private static Process run(List<String> command, Path log) throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    private static boolean onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(place -> Files.isExecutable(Path.of(place, program)));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
