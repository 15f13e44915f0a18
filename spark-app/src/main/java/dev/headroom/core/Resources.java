package dev.headroom.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** Text files inside Headroom's jar. */
public final class Resources {
    private Resources() {}

    public static String text(String name) {
        return Uncheck.get(() -> IOUtils.resourceToString(name, UTF_8, Resources.class.getClassLoader()));
    }
}
