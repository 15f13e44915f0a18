package dev.headroom;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Real public traces, which are not part of the project: {@code -Dheadroom.data=FOLDER} says where they are. */
public final class RealData {
    private RealData() {}

    /** A file or folder of real data; skips the calling test when it is not there. */
    public static Path folder(String name) {
        String root = System.getProperty("headroom.data", "");
        Assumptions.assumeTrue(
                !root.isEmpty() && Files.exists(Path.of(root, name)),
                "needs real data: " + name + " under -Dheadroom.data");
        return Path.of(root, name);
    }
}
