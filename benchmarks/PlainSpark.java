import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Runs SQL statements on a default local Spark and prints the last one's first row as JSON. */
final class PlainSpark {
    private PlainSpark() {}

    public static void main(String[] args) throws IOException {
        SparkSession spark = SparkSession.builder().master("local[*]").getOrCreate();
        String[] statements = Files.readString(Path.of(args[0])).strip().split(";");
        for (int i = 0; i < statements.length - 1; i++) {
            spark.sql(statements[i]);
        }
        System.out.println(spark.sql(statements[statements.length - 1]).first().json());
        spark.stop();
    }
}
