package dev.headroom.tools.collect;

import dev.headroom.core.Decoding;
import dev.headroom.core.Text;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command of the cluster's. It is started directly, never through a shell. */
record ExternalCommand(String path, ProbeLimits limits) {

    byte[] run(Map<String, String> environment, String... arguments) throws Unavailable {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(path), Stream.of(arguments)).toList())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(environment);
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new Unavailable(Unavailable.Kind.ABSENT, "cannot run " + Text.quote(path));
        }
        try {
            return limits.await(() -> {
                process.getOutputStream().close();
                byte[] output = limits.readAll(process.getInputStream());
                if (process.waitFor() != 0) {
                    throw new Unavailable(
                            Unavailable.Kind.REFUSED,
                            Text.quote(path) + " ended with status " + process.exitValue()
                                    + "; run it by hand to see why");
                }
                return output;
            });
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    String text(Map<String, String> environment, String... arguments) throws Unavailable {
        byte[] output = run(environment, arguments);
        return Decoding.text(output, 0, output.length);
    }
}
