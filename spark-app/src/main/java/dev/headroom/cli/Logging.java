package dev.headroom.cli;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configurator;

/** Keeps Spark's and Hadoop's log off the terminal unless it is asked for. */
final class Logging {
    private Logging() {}

    static void configure(boolean verbose) {
        String resource = "/headroom/log4j2-" + (verbose ? "verbose" : "quiet") + ".properties";
        if (System.getProperty("log4j2.configurationFile") == null
                && System.getProperty("log4j.configurationFile") == null) {
            LoggerContext.getContext(false)
                    .setConfigLocation(URI.create(
                            requireNonNull(Logging.class.getResource(resource)).toString()));
        } else if (!verbose) {
            Configurator.setRootLevel(Level.OFF);
        }
    }
}
