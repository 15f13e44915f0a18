package dev.headroom.cli;

import static java.util.Objects.requireNonNull;

import java.beans.PropertyChangeListener;
import java.net.URI;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.filter.DenyAllFilter;

/** Keeps Spark's and Hadoop's log off the terminal unless it is asked for. */
final class Logging {
    /** Spark 4 puts its own settings back as it starts. */
    private static final PropertyChangeListener SILENCER = change -> {
        if (change.getNewValue() instanceof Configuration replacement && !replacement.equals(change.getOldValue())) {
            replacement.addFilter(DenyAllFilter.newBuilder().build());
        }
    };

    private Logging() {}

    static void configure(boolean verbose) {
        LoggerContext context = LoggerContext.getContext(false);
        context.removePropertyChangeListener(SILENCER);
        String resource = "/headroom/log4j2-" + (verbose ? "verbose" : "quiet") + ".properties";
        if (System.getProperty("log4j2.configurationFile") == null
                && System.getProperty("log4j.configurationFile") == null) {
            context.setConfigLocation(URI.create(
                    requireNonNull(Logging.class.getResource(resource)).toString()));
        } else if (!verbose) {
            Configurator.setRootLevel(Level.OFF);
        }
        if (!verbose) {
            context.addPropertyChangeListener(SILENCER);
        }
    }
}
