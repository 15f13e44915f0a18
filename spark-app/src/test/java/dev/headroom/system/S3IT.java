package dev.headroom.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.CliRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar under spark-submit with its store on a real S3 server; {@code -Dheadroom.minio} names MinIO's program. */
class S3IT {
    private static final String STORE = "s3a://traces/store";
    private static final String KEY = "headroom-test";
    private static final String SECRET = "not-a-real-secret";

    @TempDir
    static Path folder;

    private static Program minio;
    private static String endpoint;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        String program = System.getProperty("headroom.minio", "");
        Assumptions.assumeFalse(program.isEmpty(), "needs MinIO's server: -Dheadroom.minio");
        // MinIO takes a folder that it finds for a bucket.
        Files.createDirectories(folder.resolve("disk/traces"));
        String address = Loopback.HOST + ":" + Loopback.freePort();
        endpoint = "http://" + address;
        minio = new Program(
                folder,
                Map.of(
                        "MINIO_ROOT_USER",
                        KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off",
                        "HOME",
                        folder.toString()),
                program,
                "server",
                "--address",
                address,
                folder.resolve("disk"));
        minio.await(() -> Loopback.answers(endpoint + "/minio/health/cluster"));
    }

    @AfterAll
    static void stop() throws IOException {
        if (minio != null) {
            minio.close();
        }
    }

    private static Program submit(boolean connector, Map<String, String> changes, Object... command)
            throws IOException {
        Map<String, String> s3 = new HashMap<>(Map.of(
                "endpoint",
                endpoint,
                "path.style.access",
                "true",
                // The default chain of providers would go on to ask a cloud's metadata service.
                "aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "endpoint.region",
                "us-east-1",
                "access.key",
                KEY,
                "secret.key",
                SECRET));
        s3.putAll(changes);
        List<String> options = Stream.concat(
                        Stream.of("--master", "local[2]"),
                        Stream.concat(
                                connector
                                        ? Stream.of("--driver-class-path", Program.JAR.resolveSibling("s3") + "/*")
                                        : Stream.empty(),
                                s3.entrySet().stream()
                                        .flatMap(entry -> Stream.of("--conf", "spark.hadoop.fs.s3a." + entry))))
                .toList();
        return SparkHome.all().get(0).submit(folder, options, command);
    }

    @Test
    void ingestAppendAndAnalyzeGiveTheLocalResult() throws Exception {
        Path trace = folder.resolve("trace");
        CliRun.of("generate", "--source", "sacct", "--dcgm", "--jobs", 100, "--days", 2, "--output", trace)
                .assertDone();
        Path more = Program.PROJECT.resolve("datasets/samples/jobs.csv");
        Path local = folder.resolve("store");
        CliRun.of("ingest", "--input", trace, "--output", local).assertDone();
        CliRun.of("ingest", "--input", more, "--output", local, "--append").assertDone();
        CliRun.of("analyze", "--input", local, "--output", folder.resolve("local.json"))
                .assertDone();

        submit(true, Map.of(), "ingest", "--input", trace, "--output", STORE).succeed();
        submit(true, Map.of(), "ingest", "--input", more, "--output", STORE, "--append")
                .succeed();
        submit(true, Map.of(), "analyze", "--input", STORE, "--output", "s3.json", "--jobs", "s3a://traces/jobs.csv")
                .succeed();

        assertThat(folder.resolve("s3.json")).hasSameTextualContentAs(folder.resolve("local.json"));
        assertThat(folder.resolve("disk/traces/jobs.csv")).exists();
    }

    @Test
    void aResultCanBeWrittenTwice() throws Exception {
        Path jobs = Program.PROJECT.resolve("datasets/samples/jobs.csv");
        for (String threshold : List.of("0.125", "0.375")) {
            submit(
                            true,
                            Map.of(),
                            "analyze",
                            "--input",
                            jobs,
                            "--output",
                            "s3a://traces/twice/result.json",
                            "--set",
                            "ace.threshold=" + threshold)
                    .succeed();
        }
        try (Stream<Path> objects = Files.list(folder.resolve("disk/traces/twice"))) {
            assertThat(objects.map(object -> object.getFileName().toString()))
                    .containsExactlyInAnyOrder("result.json", "result.jobs.parquet");
        }
        // MinIO keeps a small object's bytes in the file that describes it.
        assertThat(folder.resolve("disk/traces/twice/result.json/xl.meta"))
                .content(ISO_8859_1)
                .contains("\"ace.threshold\" : 0.375")
                .doesNotContain("\"ace.threshold\" : 0.125");
    }

    @Test
    void aMissingConnectorIsNamed() throws Exception {
        assertRefused(submit(false, Map.of(), "analyze", "--input", STORE), "hadoop-aws");
    }

    @Test
    void aMissingBucketIsNamed() throws Exception {
        assertRefused(
                submit(true, Map.of(), "analyze", "--input", "s3a://absent/store"),
                "absent/store: the server has no such bucket");
    }

    @Test
    void aMissingCredentialIsNamed() throws Exception {
        assertRefused(submit(true, Map.of("access.key", ""), "analyze", "--input", STORE), "no credentials");
    }

    @Test
    void aWrongCredentialIsNamed() throws Exception {
        assertRefused(
                submit(true, Map.of("secret.key", "wrong-secret"), "analyze", "--input", STORE),
                "refused the credentials");
    }

    private static void assertRefused(Program started, String words) throws Exception {
        try (Program program = started) {
            assertThat(program.exitCode()).as(program::output).isEqualTo(2);
            assertThat(program.output())
                    .containsOnlyOnce("headroom: ")
                    .contains(words)
                    .doesNotContain("\tat ", SECRET, "wrong-secret");
        }
    }
}
