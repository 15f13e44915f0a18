package dev.headroom.ingest.format.jobtable;

import static dev.headroom.ingest.format.jobtable.JobTables.CLEAN;
import static dev.headroom.ingest.format.jobtable.JobTables.FIRST;
import static dev.headroom.ingest.format.jobtable.JobTables.HEADER;
import static dev.headroom.ingest.format.jobtable.JobTables.SECOND;
import static dev.headroom.ingest.format.jobtable.JobTables.only;
import static dev.headroom.ingest.format.jobtable.JobTables.parse;
import static dev.headroom.ingest.format.jobtable.JobTables.submittedAt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.ingest.text.DateOrder;
import dev.headroom.ingest.text.DecimalMark;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TableHeader;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import dev.headroom.model.Label;
import dev.headroom.model.Measurement;
import dev.headroom.model.Reject;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JobParserTest {
    @Test
    void readsTheCleanTable() {
        assertThat(parse(CLEAN).records())
                .extracting(Attempt::jobId, Attempt::gpus, Attempt::runSeconds, Attempt::state, Attempt::measurements)
                .containsExactly(
                        tuple(
                                "1041",
                                8.0,
                                96_000.0,
                                JobState.COMPLETED,
                                List.of(Measurement.reported(InputPath.SACCT, Basis.MEAN, 0.9))),
                        tuple("1042", 4.0, 1830.0, JobState.FAILED, List.of()));
        assertThat(parse(CLEAN).notes()).isEmpty();
    }

    static Stream<String> savedForms() {
        return Stream.of(
                "\uFEFFMärz;;;;\r\n;;;;\r\nState;Job ID;Requested GPUs;Used GPUs;Duration (min)\r\ncompleted;1041;8;7,2;1.600\r\n;;;;\r\nFailed;1042;4;#N/A;30,5\r\nSumme;2083;12;7,2;1.630,5",
                "sep=:\n" + CLEAN.replace(',', ':'),
                CLEAN.replace(',', '\t').replace("1600", "1\u00A0600"),
                CLEAN.replace(",", " , ").replace("1600", "\"1,600\""),
                CLEAN.replace("\n", ",\n").replace("1041", "1041.0").replace("1042", "1.042E+3"),
                CLEAN.replace("FAILED", "FAILED,").replace("1600", "1-02:40:00").replace("30.5", "30.5 min"),
                CLEAN.replace("7.2", "７．２").replace("COMPLETED", "ＣＯＭＰＬＥＴＥＤ.").replace(",,", ",NaN,"),
                "```csv\n" + CLEAN + "```\n(2 rows)\nTotal,12,7.2,1630.5,\n,12,7.2,1630.5,\n",
                "# exported\n"
                        + CLEAN.replace(
                                "1042",
                                "#1040,1,1,1,FAILED\n# a, b\nJob ID,Requested GPUs,Used GPUs,Duration Minutes,State\n1042"),
                CLEAN.replace("1041", "text,GPUs,GPUs,minutes,text\n1041"),
                "| job_id | requested_gpus | used_gpus | duration_minutes | state |\n|---|---|---|---|---|\n| 1041 | 8 | 7.2 | 1600 | COMPLETED |\n| 1042 | 4 | - | 30.5 | FAILED |\n",
                ",job_id,state,requested_gpus,duration_minutes,used_gpus\n0,1041,CD,8,1.6e3,7.2\n1,1042,F,4,30.5\n",
                "[" + FIRST + "," + SECOND + "]",
                "\uFEFF// jobs\n[\n" + FIRST.replace("7.2", "\"7,2\"") + ",\n" + SECOND.replace("null", "NaN") + ",\n]",
                FIRST + "\r\n\r\n" + SECOND.replace("\"used_gpus\":null,", ""),
                (FIRST + "\n" + SECOND).replace(",", ",\n"),
                "{\"tags\":[1],\"data\":{\"jobs\":[" + FIRST + "," + SECOND.replace("job_id", "Job ID")
                        + "]},\"count\":2}");
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everySavedFormGivesTheCleanTablesJobs(String text) {
        assertThat(new JobTableSource().recognises(Parsed.file("jobs", text.getBytes(UTF_8)), Settings.defaults()))
                .isTrue();
        assertThat(parse(text).faults()).isEmpty();
        assertThat(parse(text).records()).isEqualTo(parse(CLEAN).records());
    }

    @Test
    void theUserCanNameColumnsAndTheDelimiter() {
        List<Attempt> clean = parse(CLEAN).records();
        for (String ownHeader : List.of("", "nr,asked,used,time,result\n", "job_id,gpus,used_gpus,minutes,state\n")) {
            Parsed<Attempt> parsed = parse(CLEAN.replace(HEADER, ownHeader), "input.columns", HEADER.strip());
            assertThat(parsed.records()).isEqualTo(clean);
            assertThat(parsed.faults()).isEmpty();
        }
        assertThat(parse(CLEAN.replace(",", "~~"), "input.delimiter", "~~").records())
                .isEqualTo(clean);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,two,1,60,FAILED      | requested_gpus is 'two', not a number
            1,,1,60,FAILED         | requested_gpus has no value
            ,2,1,60,FAILED         | job_id has no value
            1,2,1,-5,FAILED        | duration_minutes is '-5', not zero or more
            1,2,Infinity,60,FAILED | used_gpus is 'Infinity', not a number
            1,2,50%,60,FAILED      | used_gpus is '50%', not a number
            1,2,1,1e300,FAILED     | not a plausible amount
            1,2,1,1:30,FAILED      | duration_minutes is '1:30'
            1,8,7,2,60,FAILED      | 6 cells for 5 columns
            1;2;1;60;FAILED        | 1 cell for 5 columns
            1,2,1,6                | probably cut short
            1,2,1,60,COMPL         | probably cut short
            10                     | probably cut short
            """)
    void rejectsARowWithItsLineAndCause(String row, String cause) {
        Parsed<Attempt> parsed = parse(CLEAN + row);

        assertThat(parsed.records()).hasSize(2);
        assertThat(parsed.faults()).singleElement().asString().startsWith("4: ").contains(cause);
    }

    @Test
    void anUnquotedDecimalCommaCannotHideBehindAnEmptyLastCell() {
        assertThat(parse(
                                "job_id,state,requested_gpus,used_gpus,duration_minutes,note\n1,FAILED,8,7,60,\n2,FAILED,8,7,2,60,\n")
                        .faults())
                .singleElement()
                .asString()
                .startsWith("3: the row has 7 cells");
        assertThat(parse(HEADER.replace("\n", ",\n") + "2,8,7,2,60,FAILED\n").faults())
                .singleElement()
                .asString()
                .contains("shifted");
    }

    @Test
    void refusesTablesThatCannotBeReadSafely() {
        assertThatThrownBy(() -> parse(CLEAN + "job_id,used_gpus,requested_gpus,duration_minutes,state\n"))
                .hasMessageContaining("second header");
        assertThatThrownBy(() -> parse(HEADER + ",,,hours,\n1,1,1,1,FAILED\n"))
                .hasMessageContaining("convert the column to minutes");
        assertThatThrownBy(() -> parse(CLEAN.replace("used_gpus", "Used GPUs (%)")))
                .hasMessageContaining("convert the column to GPUs");
        assertThatThrownBy(() -> parse(FIRST.replace("used_gpus", "u")))
                .hasMessageContaining("lacks the column used_gpus");
        assertThatThrownBy(() -> parse("[" + FIRST + ",\n{\"job")).hasMessageContainingAll("line 2", "cut short");
        assertThatThrownBy(() -> parse("{\"a\":[" + FIRST + "],\"b\":[" + SECOND + "]}"))
                .hasMessageContaining("several arrays");
        assertThatThrownBy(() -> parse("{\"job_id\":{\"0\":1},\"used_gpus\":{\"0\":1}}"))
                .hasMessageContaining("orient");
    }

    @Test
    void aBrokenJsonLineCostsOnlyItself() {
        Parsed<Attempt> parsed =
                parse(FIRST + "\n{\"job_id\":\n7\n" + SECOND.replace("}", ",\"state\":\"CD\"}") + "\n" + SECOND);

        assertThat(parsed.records()).isEqualTo(parse(CLEAN).records());
        assertThat(parsed.rejects()).extracting(Reject::line).containsExactly(2L, 3L, 4L);
    }

    @Test
    void jsonKeepsItsAccentsInEitherEncoding() {
        String name = "é€".repeat(20_000);
        for (String encoding : List.of("UTF-8", "windows-1252")) {
            byte[] bytes = ("[" + FIRST.replace("}", ",\"user\":\"" + name + "\"}]"))
                    .getBytes(java.nio.charset.Charset.forName(encoding));
            assertThat(parse(bytes, 100, Settings.defaults()).records())
                    .extracting(Attempt::user)
                    .containsExactly(name);
        }
    }

    @Test
    void readsOptionalColumnsAndKeepsTheRestAsLabels() {
        Attempt job = only(HEADER.replace(
                        "\n",
                        ",cluster,user,account,partition,job_name,release,gpu_model,time_limit_minutes,cpus,nodes,memory_share,mean_watts,Team,status\n")
                + "1,2,3,60,FAILED,c,Nan,N/A,p,\"a,\nb\",1.10,A100,120,16,1,45%,500,vision,odd\n");

        assertThat(job)
                .extracting(
                        Attempt::cluster,
                        Attempt::user,
                        Attempt::account,
                        Attempt::partition,
                        Attempt::jobName,
                        Attempt::release,
                        Attempt::gpuModel,
                        Attempt::limitSeconds,
                        Attempt::cpus,
                        Attempt::nodes)
                .containsExactly("c", "Nan", null, "p", "a,\nb", "1.10", "A100", 7200.0, 16.0, 1.0);
        assertThat(job.labels()).containsExactly(new Label("status", "odd"), new Label("Team", "vision"));
        assertThat(job.measurements())
                .extracting(Measurement::capped, Measurement::memoryShare, Measurement::meanWatts)
                .containsExactly(tuple(true, 0.45, 500.0));
    }

    @Test
    void keepsDoubtfulJobsAndSaysSo() {
        Parsed<Attempt> parsed = parse(HEADER.replace("\n", ",start_time\n")
                + "1,1,1,1,fertig,soon\n2,1,#DIV/0!,,COMPLETED,\n1.04E+3,1,1,1,FAILED,\n1.04E+3,1,1,1,FAILED,\n");

        assertThat(parsed.records()).extracting(Attempt::attemptId).hasSize(4).doesNotHaveDuplicates();
        assertThat(parsed.records().get(0).state()).isEqualTo(JobState.UNKNOWN);
        assertThat(parsed.records().get(1).measurements()).isEmpty();
        assertThat(String.join("\n", parsed.notes()))
                .contains(
                        "('fertig')",
                        "start_time is not a time",
                        "used_gpus is not a number",
                        "without a duration",
                        "1.04E+3: 2");
    }

    @Test
    void warnsOfADurationThatCannotFitBetweenTheStartAndTheEnd() {
        Parsed<Attempt> parsed = parse(HEADER.replace("\n", ",start_time,end_time\n") + """
                1,8,4,3600,FAILED,2026-03-24 15:30,2026-03-24 16:30
                2,8,4,600,FAILED,2026-03-24,2026-03-24
                3,8,4,2800,FAILED,2026-03-24,2026-03-25
                """);
        assertThat(parsed.notes()).singleElement().asString().contains("the wait: 1.", "seconds");
    }

    @Test
    void survivesDamage() {
        Settings settings = Settings.defaults();
        for (String sound : Stream.concat(
                        savedForms(), Stream.of(submittedAt("3/24/2026 3:30 PM", "24 Mar 2026", "46105.5")))
                .toList()) {
            Mutations.check(sound, 60, damaged -> {
                Parsed<Attempt> whole = parse(damaged, Integer.MAX_VALUE, settings);
                assertThat(parse(damaged, 40, settings)).isEqualTo(whole);
                assertThat(whole.records())
                        .hasSize((int) whole.counts().rowsRead())
                        .allMatch(job -> job.gpus() >= 0
                                && job.measurements().stream()
                                        .allMatch(use -> use.utilization() >= 0 && use.utilization() <= 1));
            });
        }
        JobParser parser = new JobParser(
                new DelimitedLayout(
                        new DelimitedTable(
                                ",", new TableHeader(List.of(HEADER.strip().split(","))), 1, false, true),
                        5,
                        false),
                new JobReader(
                        new ValueStyle(
                                DecimalMark.POINT,
                                new TimeReader(ZoneOffset.UTC, DateOrder.DAY_FIRST),
                                false,
                                Set.of()),
                        "c"));
        Mutations.checkLines("jobs", CLEAN.repeat(4), file -> parser);
    }
}
