package dev.headroom.ingest.format.slurm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way of printing and saving the same records gives the same attempts. */
class SacctLayoutTest {
    private static final String CLEAN = """
            JobID|User|State|Start|Elapsed|NodeList|ReqTRES|AllocTRES|TRESUsageInTot|JobName
            1|ann|COMPLETED|2026-03-02T08:00:00|01:00:00|g[1,3]|cpu=2,gres/gpu=2|cpu=4,gres/gpu=2||train
            1.batch||COMPLETED|2026-03-02T08:00:00|01:00:00|g1||cpu=4,gres/gpu=2|cpu=00:10:00,gres/gpuutil=150|batch
            2_7|bob|CANCELLED by 5|2026-03-02T09:00:00|1-02:00:00|g2|cpu=1,gres/gpu=1|cpu=1,gres/gpu=1||café
            """;
    private static final String ROWS = CLEAN.substring(CLEAN.indexOf('\n') + 1);
    private static final String HEADER = CLEAN.substring(0, CLEAN.indexOf('\n') + 1);
    private static final List<Attempt> EXPECTED = Export.of(CLEAN).sound();

    @Test
    void readsTheCleanExport() {
        assertThat(EXPECTED)
                .extracting(
                        Attempt::jobId,
                        Attempt::user,
                        Attempt::state,
                        Attempt::runSeconds,
                        Attempt::gpus,
                        Attempt::jobName)
                .containsExactly(
                        tuple("1", "ann", JobState.COMPLETED, 3600.0, 2.0, "train"),
                        tuple("2_7", "bob", JobState.CANCELLED, 93_600.0, 1.0, "café"));
        assertThat(EXPECTED.get(0).measurements())
                .extracting(Measurement::utilization)
                .containsExactly(0.75);
    }

    @ParameterizedTest
    @ValueSource(strings = {"|", ";", "\t", ",", "|#", "☃", "^|^", "<SEP>", " | ", "\u001f", "||"})
    void takesAnyDelimiterWithOrWithoutOneAtTheEnd(String delimiter) {
        assertThat(Export.of(CLEAN.replace("|", delimiter)).sound()).isEqualTo(EXPECTED);
        assertThat(Export.of(CLEAN.replace("\n", "|\n").replace("|", delimiter)).sound())
                .isEqualTo(EXPECTED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"|", ";", "|#", "☃"})
    void takesColumnsInPlaceOfAHeader(String delimiter) {
        Settings named =
                Settings.defaults().with("input.columns", HEADER.strip().replace("|", ",") + "%30");
        assertThat(Export.of(ROWS.replace("|", delimiter), named).sound()).isEqualTo(EXPECTED);
        assertThat(Export.of(ROWS.replace("\n", "|\n").replace("|", delimiter), named)
                        .sound())
                .isEqualTo(EXPECTED);
        assertThat(Export.of(CLEAN.replace("|", delimiter), named).sound()).isEqualTo(EXPECTED);
    }

    @Test
    void takesATabByName() {
        Settings tabs = Settings.defaults()
                .with("input.columns", HEADER.replace("|", ","))
                .with("input.delimiter", "tab");

        assertThat(Export.of(ROWS.replace('|', '\t'), tabs).sound()).isEqualTo(EXPECTED);
    }

    @Test
    void takesWhatPeopleAndEditorsAdd() {
        for (String saved : List.of(
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                "\n$ sacct -P -o JobID,User,State\nGPU jobs of March\n\n" + CLEAN,
                CLEAN.replace("\n", "\n\n"),
                HEADER.replace("|", " |") + ROWS,
                CLEAN.replace("\n", "\n|||||||||\n"),
                CLEAN.replace("2_7", HEADER.toLowerCase(Locale.ROOT) + "2_7"),
                HEADER.toUpperCase(Locale.ROOT)
                        + ROWS.replace("COMPLETED", "completed").replace("gres/gpu", "GRES/GPU"),
                CLEAN.replaceAll("([^|\n]+)", "\"$1\"").replace('|', ','),
                CLEAN.replaceAll("(?m)^([^|]*)\\|([^|]*)\\|", "$1|$2|$2|"),
                CLEAN.replace("2026-03-02T08:00:00", "1772438400.0"),
                "```\n" + CLEAN + "```\n",
                CLEAN.stripTrailing())) {
            assertThat(Export.of(saved).sound()).as(saved).isEqualTo(EXPECTED);
        }
        assertThat(Export.of(CLEAN.getBytes(ISO_8859_1), 50).sound()).isEqualTo(EXPECTED);
    }

    @Test
    void saysThatSacctComplained() {
        Export export = Export.of("sacct: error: Problem talking to the database\n" + CLEAN);
        assertThat(export.sound()).isEqualTo(EXPECTED);
        assertThat(export.warnings()).anyMatch(warning -> warning.contains("sacct's own messages: 1"));
    }

    @Test
    void namesHoldDelimitersAndLineBreaksInAnyColumnAtAnySplit() {
        Random random = new Random(4);
        List<String> pieces = List.of("a", "fit 2", "|", "|", "x\ny", "é", "\"", "7", "=", ",");
        for (int round = 0; round < 300; round++) {
            List<String> columns = new ArrayList<>(List.of(
                    "JobID",
                    "User",
                    "State",
                    "Start",
                    "Elapsed",
                    "AllocTRES",
                    "End",
                    "Partition",
                    "Account",
                    "NNodes"));
            columns.add(1 + random.nextInt(columns.size()), "JobName");
            String end = random.nextBoolean() ? "\n" : "|\n";
            StringBuilder text = new StringBuilder(String.join("|", columns) + end);
            List<String> names = new ArrayList<>();
            for (int job = 0; job < 5; job++) {
                names.add(random.ints(random.nextInt(4), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining("", "n", "z")));
                Map<String, String> values = Map.of(
                        "JobID",
                        "" + job,
                        "State",
                        "FAILED",
                        "Start",
                        "1772438400",
                        "End",
                        "1772438460",
                        "Elapsed",
                        "00:01:00",
                        "AllocTRES",
                        "gres/gpu=2",
                        "NNodes",
                        "1",
                        "JobName",
                        names.get(job));
                text.append(columns.stream()
                        .map(column -> values.getOrDefault(column, "w"))
                        .collect(Collectors.joining("|", "", end)));
            }
            Export export = Export.of(text.toString().getBytes(UTF_8), 1 + random.nextInt(200));
            assertThat(export.attempts())
                    .as(text.toString())
                    .extracting(Attempt::jobName)
                    .isEqualTo(names);
            assertThat(export.parsed().counts().rows()).isEqualTo(6);
        }
    }

    @Test
    void twoTextFieldsHoldDelimitersAtOnce() {
        Attempt job = Export.of(
                        "JobID|Constraints|State|JobName|Elapsed|AllocTRES\n1|a100|h100|FAILED|a|b|c|00:01:00|gres/gpu=3\n")
                .only();
        assertThat(job.jobName()).isEqualTo("a|b|c");
        assertThat(job.gpus()).isEqualTo(3);
    }

    @Test
    void aBrokenRowTakesNoOtherWithIt() {
        Export export =
                Export.of(HEADER + "8|eve|COMPL\n" + ROWS + "9|eve|FINE|||||||x\n" + "10|eve|COMPLETED|2026-03");
        assertThat(export.attempts()).isEqualTo(EXPECTED);
        assertThat(export.parsed().faults())
                .containsExactly(
                        "2: the row has 3 fields, not 10",
                        "6: State is 'FINE', not a job state",
                        "7: the row has 4 fields, not 10; the file may be cut short");
    }

    @Test
    void aLastValueThatMayBeCutIsPointedOut() {
        assertThat(Export.of("JobID|State|Start|Elapsed|AllocTRES\n1|FAILED|1772438400|00:01:00|gres/gpu=1")
                        .warnings())
                .anyMatch(warning -> warning.contains("its last AllocTRES is wrong"));
    }

    @Test
    void twoRecordsOnOneLineAreNotOneLongName() {
        assertThat(Export.of(CLEAN.stripTrailing() + ROWS).parsed().faults())
                .containsExactly("4: the row has 19 fields, not 10");
    }

    @Test
    void exportsWithDifferentColumnsCannotShareAFile() {
        assertThatThrownBy(() -> Export.of(CLEAN + CLEAN.replace("User|State", "State|User")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("joins exports with different columns");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JobID|State|Elapsed|AllocTRES",
                "JobID|State|Elapsed|AllocTRES\n9|COMPLETED|01:00:00|gres/gpu=8\nmore",
                "JobID,User,State\n"
            })
    void aNameThatHoldsAHeaderCostsNoRow(String rest) {
        byte[] export = CLEAN.replace("||train", "||train\n" + rest).getBytes(UTF_8);
        for (int splitBytes : new int[] {40, 170, export.length}) {
            assertThat(Export.of(export, splitBytes).sound())
                    .map(Attempt::jobId)
                    .containsExactly("1", "2_7");
        }
        assertThat(Export.of(CLEAN + rest.lines().findFirst().orElseThrow() + "\n")
                        .sound())
                .hasSize(2);
    }

    @Test
    void aSmallExportAtTheEndIsNoName() {
        assertThatThrownBy(() -> Export.of(CLEAN + "JobID|State|Elapsed|AllocTRES\n9|COMPLETED|01:00:00|gres/gpu=8\n"))
                .hasMessageContaining("joins exports");
    }

    @Test
    void aDelimiterThatUsersCannotKnowKeepsANameFromForgingRows() {
        String forged = "x\n" + HEADER + ROWS.replace("2_7", "666") + "JobID|State|Elapsed|AllocTRES\n9|a|b|c";
        String export =
                CLEAN.replace("|", "|042917365|").replace("train", forged).replace("café", forged);
        assertThat(Export.of(export).sound()).map(Attempt::jobId).containsExactly("1", "2_7");
        String collected = SacctExport.inSingleLines(
                CLEAN.replace("|", "|042917365|")
                        .replace("train", "x\n" + ROWS.lines().toList().get(2).replace("2_7", "666")),
                "|042917365|");
        assertThat(collected.lines()).hasSize(4);
        assertThat(Export.of(collected).sound()).map(Attempt::jobId).containsExactly("1", "2_7");
    }

    private static String fixed(String name, String tres) {
        return """
                JobID           JobName      State    Elapsed            AllocTRES TimelimitR\s
                ------------ ---------- ---------- ---------- -------------------- ----------\s
                """
                + "1            " + name + " CANCELLED+   01:00:00 " + tres + "         90 \n"
                + "1.interacti+ interacti+ OUT_OF_ME+   01:00:00 billing=4,cpu=4,gre+            \n";
    }

    @Test
    void readsFixedWidth() {
        String text = fixed("  my café", "    cpu=4,gres/gpu=2");
        for (String saved : List.of(text, text.replaceAll(" +\n", "\r\n"), text.replace("my café", " my café"))) {
            Attempt job = Export.of(saved).only();
            assertThat(List.of(job.jobName(), job.state(), job.gpus(), job.limitSeconds()))
                    .containsExactly("my café", JobState.CANCELLED, 2.0, 5400.0);
        }
        assertThat(Export.of(text.substring(0, text.indexOf("gres/gpu")))
                        .parsed()
                        .faults())
                .hasSize(1);
    }

    @Test
    void refusesAValueThatFixedWidthCut() {
        assertThatThrownBy(() -> Export.of(fixed("     train", "billing=4,cpu=4,gre+")))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("AllocTRES is cut short to 'billing=4,cpu=4,gre+'", "sacct -a -D -P");
    }

    @Test
    void leavesOtherFormatsAlone() {
        Settings named = Settings.defaults().with("input.columns", "JobID,State,Elapsed,AllocTRES");
        for (String other : List.of(
                "JobID,User,State,Account,Requested GPUs,Used GPUs,duration_minutes\n1,a,FAILED,b,1,1,1\n",
                "timestamp,cluster,jobid,user,account,partition,gpu,value\n1772438400,c,7,a,b,p,0,50\n",
                "timestamp,hostname,gpu,jobid,DCGM_FI_DEV_GPU_UTIL\n1772438400,g1,0,7,50\n",
                "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[]}}")) {
            assertThat(new SacctSource().recognises(Parsed.file("x", other.getBytes(UTF_8)), named))
                    .as(other)
                    .isFalse();
        }
    }

    @Test
    void survivesDamage() {
        String blob = Export.jobstats("{'nodes':{'g1':{'gpu_utilization':{'0':5}}}}");
        String rich = "JobID|JobName|State|Start|End|ElapsedRaw|NodeList|AllocGRES|AllocTRES|AdminComment\n"
                + "1|a\nb|FAILED|2026-03-02T08:00:00|1772442000|60|g[1-3]|gpu:2|gres/gpu:1g.5gb=1|" + blob + "\n"
                + "2_[1-9:2%3]|a|PENDING|Unknown|Unknown|0|None assigned|||\n";
        for (String sound :
                List.of(CLEAN, CLEAN.replace('|', ','), rich, fixed("     train", "    cpu=4,gres/gpu=2"))) {
            Mutations.check(sound, 400, damaged -> {
                Export whole = Export.of(damaged, Integer.MAX_VALUE);
                Export split = Export.of(damaged, 37);
                assertThat(split.attempts()).isEqualTo(whole.attempts());
                assertThat(split.parsed().rejects()).isEqualTo(whole.parsed().rejects());
                assertThat(split.parsed().counts()).isEqualTo(whole.parsed().counts());
                assertThat(whole.attempts()).allMatch(job -> job.gpus() >= 0 && job.gpus() < 1e12);
            });
        }
    }

    @Test
    void accountsForEveryLine() {
        String oneLineEach = CLEAN.replaceAll("(?m)\\|[^|]*$", "");
        Mutations.check(oneLineEach, 400, damaged -> {
            String text = new String(damaged, ISO_8859_1);
            assertThat(Export.of(damaged, 61).parsed().counts().rows())
                    .isEqualTo(text.chars().filter(sign -> sign == '\n').count() + (text.endsWith("\n") ? 0 : 1));
        });
    }
}
