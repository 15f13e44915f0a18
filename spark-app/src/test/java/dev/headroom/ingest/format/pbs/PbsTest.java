package dev.headroom.ingest.format.pbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.join.Assembled;
import dev.headroom.model.Attempt;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.model.Placement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both forms, without Spark. The logs are stamped in Tokyo, which no test tells the reader. */
class PbsTest {
    /** 2026-03-02T00:00Z. */
    private static final long DAY_ONE = 1_772_409_600;

    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm:ss", Locale.ROOT).withZone(ZoneId.of("Asia/Tokyo"));
    private static final String ASKS = "user=imke queue=gpu ctime=" + DAY_ONE + " Resource_List.ngpus=2 ";

    private final List<String> warnings = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private Settings settings = Settings.defaults();

    /** One ingest. */
    private List<Attempt> read(String... files) {
        PbsSettings rules = PbsSettings.of(settings);
        PbsDiagnosis findings = new PbsDiagnosis(rules);
        List<PbsEntry> entries = new ArrayList<>();
        for (String text : files) {
            Parsed<PbsEntry> parsed =
                    Parsed.of("pbs", text, file -> new PbsSource().parser(file, entries.size(), rules));
            entries.addAll(parsed.records());
            warnings.addAll(parsed.notes());
            faults.addAll(parsed.faults());
        }
        entries.forEach(findings::add);
        findings.warnings(true).stream()
                .filter(warning -> !warning.is(PbsWarning.PBS_NO_TELEMETRY))
                .forEach(warning -> warnings.add(warning.toString()));
        return entries.stream()
                .filter(entry -> entry.attempt() != null)
                .collect(Collectors.groupingBy(PbsEntry::id, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(group ->
                        findings.joiner(null).join(group, warning -> warnings.add(warning.toString())).stream())
                .toList();
    }

    private List<Job> jobs(String... files) {
        List<Job> jobs = Assembled.EMPTY.append(read(files)).jobs();
        assertThat(faults).isEmpty();
        return jobs;
    }

    private static long at(int hour) {
        return DAY_ONE + 3600L * hour;
    }

    private static String line(int hour, String type, int job, String message) {
        return STAMP.format(Instant.ofEpochSecond(at(hour))) + ";" + type + ";" + job + ".hub;" + message + "\n";
    }

    private static String started(int job, int start) {
        return line(start, "S", job, ASKS + "Resource_List.walltime=48:00:00 start=" + at(start));
    }

    private static String ended(String type, int job, int start, int end, String more) {
        return line(end, type, job, ASKS + "start=" + at(start) + " end=" + at(end) + " " + more);
    }

    private static String used(int hours, int status) {
        return "Exit_status=" + status + " resources_used.walltime=" + hours + ":00:00 run_count=2";
    }

    @Test
    void daysAppendedInAnyOrderEqualOneIngest() {
        String first = line(0, "Q", 1, ASKS)
                + line(0, "Q", 2, ASKS)
                + line(0, "Q", 3, ASKS)
                + started(1, 1)
                + started(3, 1)
                + ended("R", 3, 1, 3, used(2, -11))
                + started(4, 2)
                + line(14, "D", 4, "requestor=imke@login");
        String second = ended("E", 4, 2, 15, used(13, 271))
                + line(20, "D", 2, "requestor=imke@login")
                + line(21, "A", 3, "Job deleted as result of dependency")
                + ended("E", 1, 1, 31, used(30, 0));
        List<Job> together = jobs(first, second);
        assertThat(together)
                .extracting(Job::jobId, Job::state, Job::gpuHours, Job::user)
                .containsExactly(
                        tuple("1.hub", JobState.COMPLETED, 60.0, "imke"),
                        tuple("2.hub", JobState.CANCELLED, 0.0, "imke"),
                        tuple("3.hub", JobState.CANCELLED, 4.0, "imke"),
                        tuple("4.hub", JobState.CANCELLED, 26.0, "imke"));
        assertThat(together.get(1).endTime().getEpochSecond()).isEqualTo(at(20));
        assertThat(Assembled.EMPTY.append(read(first)).append(read(second)).jobs())
                .isEqualTo(together);
        assertThat(Assembled.EMPTY
                        .append(read(second))
                        .append(read(first))
                        .append(read(first))
                        .jobs())
                .isEqualTo(together);
    }

    @Test
    void aJobWithoutAnEndRunsToTheEndOfTheLogUnlessItCannot() {
        String licence = "03/02/2026 14:00:00;L;license;floating license hour:0\n";
        assertThat(jobs(started(1, 1) + licence))
                .extracting(Job::state, Job::gpuHours)
                .containsExactly(tuple(JobState.RUNNING, 8.0));
        assertThat(warnings).isEmpty();
        assertThat(jobs(started(1, 1) + started(2, 1) + started(2, 199) + ended("E", 2, 199, 200, used(1, 0))))
                .extracting(Job::gpuHours)
                .containsExactly(0.0, 2.0);
        assertThat(warnings).hasSize(2).allMatch(warning -> warning.contains("not ending"));
    }

    @Test
    void anRWithoutTimesEndsTheAttemptAtItsStamp() {
        String rerun = line(3, "R", 1, "");
        String second = started(1, 5) + ended("E", 1, 5, 6, used(1, 0));
        assertThat(jobs(started(1, 1) + rerun + rerun + second))
                .extracting(Job::state, Job::gpuHours)
                .containsExactly(tuple(JobState.COMPLETED, 6.0));
        assertThat(warnings).isEmpty();
        assertThat(jobs(rerun + second)).extracting(Job::gpuHours).containsExactly(2.0);
        assertThat(warnings).singleElement().asString().contains("a time missing");
    }

    @Test
    void aDeletedJobWhoseEndNeverComesDoesNotRunOn() {
        String log = started(1, 1) + line(3, "A", 1, "Job aborted") + started(2, 1) + line(40, "D", 2, "requestor=x");
        assertThat(jobs(log))
                .extracting(Job::state, Job::gpuHours)
                .containsExactly(tuple(JobState.CANCELLED, 4.0), tuple(JobState.RUNNING, 78.0));
    }

    @Test
    void rerunsAddUpHoweverTheyAreWritten() {
        String twice = ended("R", 1, 0, 3, used(2, -11)) + ended("R", 1, 0, 4, "") + ended("E", 1, 5, 6, used(1, 0));
        String withoutUsage = ended("R", 2, 0, 3, "") + ended("E", 2, 5, 6, used(1, 0));
        String checkpointed = ended("R", 3, 0, 3, used(3, -12)) + ended("E", 3, 5, 6, used(4, 0));
        String deletedAfter = ended("R", 4, 0, 3, used(3, -11)) + ended("E", 4, 0, 6, "Exit_status=271");
        String phased =
                ended("u", 5, 0, 1, used(1, 0)) + ended("e", 5, 0, 2, used(1, 0)) + ended("E", 5, 0, 2, used(2, 0));
        assertThat(jobs(twice + withoutUsage + checkpointed + deletedAfter + phased))
                .extracting(Job::gpuHours)
                .containsExactly(6.0, 8.0, 8.0, 6.0, 4.0);
        assertThat(read(ended("E", 1, 0, 10, used(4, 0))).get(0).suspendedSeconds())
                .isEqualTo(6 * 3600);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            0,   3, COMPLETED
            1,   1, FAILED
            271, 1, CANCELLED
            271, 2, TIMEOUT
            267, 1, FAILED
            -29, 2, TIMEOUT
            -27, 1, OUT_OF_MEMORY
            -20, 1, NODE_FAIL
            -1,  1, FAILED
            """)
    void readsTheExitStatus(int status, int hours, JobState state) {
        assertThat(jobs(ended("E", 1, 0, hours, "Resource_List.walltime=02:00:00 " + used(hours, status))))
                .extracting(Job::state)
                .containsExactly(state);
    }

    @Test
    void aScriptThatFailsOnBeingDeletedWasCancelled() {
        assertThat(jobs(line(2, "D", 1, "requestor=x") + ended("E", 1, 0, 2, used(2, 143))))
                .extracting(Job::state)
                .containsExactly(JobState.CANCELLED);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            Resource_List.select=1:ncpus=2+3:ncpus=8:ngpus=2, 6
            Resource_List.select=ngpus=2+2:xngpus=4, 2
            Resource_List.ngpus=8 Resource_List.select=2:ngpus=4, 8
            exec_vnode=(g01:ncpus=8:ngpus=2)+(g02[0]:ngpus=1+g02[1]:ngpus=1), 4
            account="a Resource_List.ngpus=9 b", 0
            """)
    void countsGpus(String message, double gpus) {
        assertThat(read(line(0, "Q", 1, "ctime=" + DAY_ONE + " " + message))
                        .get(0)
                        .gpus())
                .isEqualTo(gpus);
    }

    @Test
    void theSiteNamesItsGpus() {
        String log = line(0, "Q", 1, "ctime=" + DAY_ONE + " Resource_List.accel=3");
        assertThat(read(log).get(0).gpuJob()).isFalse();
        assertThat(warnings).singleElement().asString().contains("input.pbs.gpu-resource");
        settings = settings.with("input.pbs.gpu-resource", "accel");
        assertThat(read(log).get(0).gpus()).isEqualTo(3);
    }

    @Test
    void readsQuotedValuesAndTheHostsThatHoldGpus() {
        Attempt attempt = read(ended(
                        "E",
                        1,
                        0,
                        1,
                        "account='the \"a;b\" lab' jobname=x=1;y exec_host=c9/0*2+G01.x.org/0*8+g02/1"
                                + " exec_vnode=(c9:ncpus=2)+(g01[0]:ngpus=1)+(g02[0]:ncpus=1+g02[1]:ngpus=1) Exit_status=0"))
                .get(0);
        assertThat(List.of(attempt.account(), attempt.jobName(), attempt.rawId(), attempt.nodes()))
                .containsExactly("the \"a;b\" lab", "x=1;y", "1", 3.0);
        assertThat(attempt.placements()).extracting(Placement::host).containsExactly("g01", "g02");
    }

    @Test
    void aLogThatASpreadsheetSavedReadsTheSame() {
        String log = ended("E", 1, 0, 1, "account=\"a; b\" " + used(1, 0));
        String quoted = Stream.of(log.strip().split(";", 4))
                .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(";"));
        assertThat(jobs("sep=;\n;;;\n" + quoted + ";\r\n")).isEqualTo(jobs(log));
        assertThat(jobs(log.replace(";E;", "; E; ").replace("\n", ";\n"))).isEqualTo(jobs(log));
    }

    @Test
    void namesWhatIsWrongWithALine() {
        read(started(1, 0) + "no record\n" + ended("E", 1, 0, 1, "resources_used.walltime=soon")
                + started(2, 0).replace("ngpus=2", "ngpus=two") + line(3, "Q", 3, "queue=gpu")
                + ended("E", 4, 0, 1, "Exit_st").strip());
        assertThat(String.join("\n", faults))
                .contains(
                        "2: the line is not",
                        "3: resources_used.walltime is 'soon'",
                        "4: Resource_List.ngpus is 'two'",
                        "6: the last line");
        assertThat(warnings).anyMatch(warning -> warning.contains("only the queue"));
        assertThatThrownBy(() -> read("Job Id: 1.hub\n")).hasMessageContaining("-F json");
    }

    private static String qstat(String id, String fields) {
        return """
                {
                    "pbs_version":"20.0.1",
                    "Jobs":{
                        "%s":{
                            "Job_Name":005,
                            "Job_Owner":"imke@login1",
                            "Variable_List":{
                                "A":.5,
                                "B":"a\\,b C:\\users "quoted" \\",
                                "F":"() {  ls
                }",
                                "N":nan
                            },
                            "Submit_arguments":"-v a\\,b",
                            "ctime":"Mon Mar  2 00:00:00 2026",
                            "Resource_List":{
                                "select":"2:ngpus=1"
                            },
                            %s
                        }
                    }
                }
                """.formatted(id, fields.replace('\'', '"'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            'job_state':'F', 'substate':92, 'Exit_status':0; COMPLETED; 60
            'job_state':'X', 'substate':93; FAILED; 60
            'job_state':'F', 'substate':91, 'Exit_status':143; CANCELLED; 60
            'job_state':'F', 'substate':93, 'Exit_status':-29; TIMEOUT; 60
            'job_state':'S'; RUNNING; 60
            'job_state':'H'; PENDING; 0
            """)
    void readsQstatThoughItsJsonIsInvalid(String fields, JobState state, double hours) {
        String ran = "'stime':'Mon Mar  2 01:00:00 2026', 'resources_used':{'walltime':'30:00:00'}, ";
        assertThat(jobs(qstat("1.hub", ran + fields)))
                .extracting(Job::jobName, Job::user, Job::state, Job::gpuHours)
                .containsExactly(tuple("005", "imke", state, hours));
    }

    @Test
    void qstatAndTheLogsShowOneJobOnce() {
        String running = qstat(
                "1.hub",
                "'job_state':'R', 'run_count':2, 'stime':'Mon Mar  2 05:00:00 2026', 'resources_used':{'walltime':'00:30:00'}");
        assertThat(jobs(running + running, ended("R", 1, 0, 3, used(3, -11)) + ended("E", 1, 5, 6, used(1, 0))))
                .extracting(Job::state, Job::gpuHours)
                .containsExactly(tuple(JobState.COMPLETED, 8.0));
        assertThat(warnings).anyMatch(warning -> warning.contains("only the last attempt"));
    }

    @Test
    void anArrayWithoutSubjobsAndAMovedJobAreNoJobs() {
        assertThat(jobs(qstat("1[].hub", "'job_state':'B'"), qstat("2.hub", "'job_state':'M'")))
                .isEmpty();
        assertThat(warnings).anyMatch(warning -> warning.contains("without their subjobs"));
    }
}
