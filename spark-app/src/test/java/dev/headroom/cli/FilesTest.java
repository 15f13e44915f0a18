package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.grid.study.SteadyJobs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Checks what commands do to the files around them. */
class FilesTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String JOBS = new SteadyJobs().every("north", 12, 36).toString();

    @Test
    void aResultReplacesNoFileOfSettingsAndNoneThatASettingNames() {
        String jobs = write("jobs.csv", JOBS);
        String included = write("more.conf", "ace.threshold = 0.4");
        String text = "include file(\"" + included + "\")";
        String config = write("out/report.html", text);
        String template = write("mail.txt", "subject");
        CliRun.of("analyze", "--input", jobs, "--config", config, "--output", config)
                .assertRefused("an input");
        CliRun.of("analyze", "--input", jobs, "--config", config, "--jobs", included)
                .assertRefused("an input");
        CliRun.of("analyze", "--input", jobs, "--config", config, "--metrics", config)
                .assertRefused("an input");
        CliRun.of("assess", "--input", jobs, "--config", config, "--output", folder.resolve("out"))
                .assertRefused("an input");
        CliRun.of("idle", "--input", jobs, "--set", "notices.template=" + template, "--output", template)
                .assertRefused("an input");
        String sizes = write("study/flex.json", "date,capacity\n2026-01-01,16\n");
        CliRun.of("flex", "--input", jobs, "--capacity", sizes, "--output", folder.resolve("study"))
                .assertRefused("an input");
        assertThat(Path.of(config)).hasContent(text);
        assertThat(folder.resolve("out/assessment.json")).doesNotExist();
    }

    @Test
    void anAssessmentAmongItsInputsCanBeWrittenAgainAndKeepsItsModes() throws IOException {
        write("exports/jobs.csv", JOBS);
        Path report = folder.resolve("exports/report");
        Object[] command = {"assess", "--input", folder.resolve("exports"), "--output", report};
        CliRun.of(command).assertDone();
        String first = Files.readString(report.resolve("assessment.json"));
        Files.setPosixFilePermissions(report.resolve("chargeback.csv"), PosixFilePermissions.fromString("rw-r-----"));
        CliRun.of(command).assertDone();
        assertThat(report.resolve("assessment.json")).hasContent(first);
        assertThat(mode(report.resolve("chargeback.csv"))).isEqualTo("rw-r-----");
    }

    @Test
    void onlyItsOwnerCanOpenWhatIsUnpacked() throws IOException {
        Path packed = folder.resolve("jobs.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(JOBS.getBytes(StandardCharsets.UTF_8));
        }
        Path staging = folder.resolve("staging");
        try (Trace trace = headroom().set("input.staging", staging.toString()).read(packed.toString());
                Stream<Path> unpacked = Files.list(staging)) {
            assertThat(trace.analyze().jobsSubmitted()).isEqualTo(21);
            assertThat(mode(unpacked.findFirst().orElseThrow())).isEqualTo("rwx------");
        }
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
