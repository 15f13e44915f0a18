package dev.headroom.cli;

import dev.headroom.Headroom;
import dev.headroom.core.PlainLocalFileSystem;
import dev.headroom.core.Settings;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The Spark that commands run on: the one that spark-submit set up, else an embedded one. */
final class Sessions {
    private static @Nullable SparkSession started;

    private Sessions() {}

    static Headroom headroom(Settings settings) {
        return Headroom.on(session(), settings);
    }

    /** Whether this process is YARN's application master, as it is in cluster mode. */
    static boolean insideYarn() {
        return "yarn".equals(System.getProperty("spark.master"))
                && "cluster".equals(System.getProperty("spark.submit.deployMode"));
    }

    static synchronized SparkSession session() {
        SparkConf conf = new SparkConf()
                .setIfMissing("spark.app.name", "Headroom")
                // A clean-up that is still under way when Spark stops prints a stack trace.
                .setIfMissing("spark.cleaner.referenceTracking.blocking.shuffle", "true");
        if (!conf.contains("spark.master")) {
            conf.setMaster("local[*]")
                    .setIfMissing("spark.driver.host", "127.0.0.1")
                    .setIfMissing("spark.driver.bindAddress", "127.0.0.1")
                    .setIfMissing("spark.ui.enabled", "false")
                    .setIfMissing("spark.hadoop.fs.file.impl", PlainLocalFileSystem.class.getName())
                    .setIfMissing("spark.hadoop.fs.file.impl.disable.cache", "true");
        }
        if (conf.get("spark.master").matches("local(\\[.*)?")) {
            // No network lies between the tasks, and what they exchange is already packed. Its blocks are few and
            // large, so sorting them costs less than a file for each partition and a copy.
            conf.setIfMissing("spark.shuffle.compress", "false")
                    .setIfMissing("spark.shuffle.sort.bypassMergeThreshold", "0")
                    .setIfMissing("spark.shuffle.file.buffer", "256k");
        }
        started = SparkSession.builder().config(conf).getOrCreate();
        return started;
    }

    /** A cluster manager takes an application that exits without stopping for a failed one. */
    static synchronized void stop() {
        if (started != null) {
            started.stop();
        }
    }
}
