package example;

import dev.headroom.Headroom;
import dev.headroom.Trace;
import dev.headroom.result.AceResult;
import dev.headroom.result.FlexMultiCall;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;

/** Generates a trace in the folder that it is given, and prints its ACE score and its flexibility. */
public final class Study {
    private Study() {}

    public static void main(String[] args) {
        try (SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "WARN")
                .getOrCreate()) {
            Headroom headroom = Headroom.on(spark)
                    .set("flex.capacity", 64)
                    .set("flex.calls.counts", List.of(10, 40))
                    .set("flex.calls.single", 4)
                    .set("flex.firm.draws", 0);
            try (Trace trace = headroom.read(headroom.generate("job-table", 600, 21, 1, args[0]))) {
                AceResult ace = trace.analyze();
                ace.warnings().forEach(System.out::println);
                System.out.printf(Locale.ROOT, "ACE score %.4f%n", ace.gpuEfficiencyScore());
                for (FlexMultiCall result : trace.flex().multiCall()) {
                    System.out.printf(Locale.ROOT, "%d calls: %.2f kW each%n", result.calls(), result.meanSize());
                }
            }
        }
    }
}
