package dev.headroom.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** Identifies this build of Headroom, so that it never reuses what other code worked out. */
public final class Build {
    /** A checksum of Headroom's own code. */
    public static final String ID = checksum();

    private Build() {}

    private static String checksum() {
        CodeSource source = Build.class.getProtectionDomain().getCodeSource();
        CRC32 sum = new CRC32();
        try (Stream<Path> all = Files.walk(Path.of(source.getLocation().toURI()))) {
            for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
                try (InputStream in = new CheckedInputStream(Files.newInputStream(file), sum)) {
                    in.transferTo(OutputStream.nullOutputStream());
                }
            }
            return Long.toHexString(sum.getValue());
        } catch (IOException | URISyntaxException | RuntimeException e) {
            // Code that is in no file counts as a new build on every run.
            return UUID.randomUUID().toString();
        }
    }
}
