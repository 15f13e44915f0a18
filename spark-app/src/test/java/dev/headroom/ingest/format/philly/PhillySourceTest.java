package dev.headroom.ingest.format.philly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.RealData;
import dev.headroom.SparkTest;
import dev.headroom.core.InputException;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.result.AceResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PhillySourceTest extends SparkTest {
    private static final String LOG = """
            [{"status": "Pass", "vc": "a", "jobid": "j1", "user": "u", "submitted_time": "2017-10-12 07:00:00", "attempts": [
               {"start_time": "2017-10-12 07:00:30", "end_time": "2017-10-12 07:03:00", "detail": [{"ip": "m1", "gpus": ["gpu0", "gpu1"]}]},
               {"start_time": "2017-10-12 08:00:00", "end_time": "None", "detail": [{"ip": "m1", "gpus": ["gpu0"]}]},
               {"start_time": "2017-10-12 09:00:00", "end_time": "2017-10-12 08:59:00", "detail": [{"ip": "m1", "gpus": ["gpu0"]}]}]},
             {"status": "Killed", "vc": "a", "jobid": "j2", "user": "u", "submitted_time": "2017-10-12 07:00:00", "attempts": []},
             {"status": "Failed", "vc": "a", "jobid": "j3", "user": "u", "submitted_time": "2017-11-05 08:00:00", "attempts": [
               {"start_time": "2017-11-05 08:00:00", "end_time": "2017-11-05 11:00:00", "detail": [{"ip": "m2", "gpus": ["gpu1"]}]}]}]
            """;
    private static final String UTILIZATION = """
            time,machineId,gpu0_util,gpu1_util,gpu2_util,gpu3_util,gpu4_util,gpu5_util,gpu6_util,gpu7_util
            2017-10-11 23:59:00 PDT,m1,100.0,100.0,
            2017-10-12 00:00:00 PDT,m1,10.0,0.0,
            2017-10-12 00:01:00 PDT,m1,3e1,NA,
            2017-10-12 00:02:00 PDT,m1,60,250,
            2017-10-12 00:03:00 PDT,m1,100.0,100.0,
            2017-10-12 07:01:00 PDT,m1,90.0,90.0,
            2017-11-05 01:30:00 PDT,m2,1.0,1.0,2.0,2.0,
            2017-11-05 02:30:00 PST,m2,1.0,100.0,
            """;

    private Path trace() {
        write("cluster_job_log", LOG);
        write("cluster_gpu_util", UTILIZATION);
        return folder;
    }

    @Test
    void joinsPacificSamplesToUtcAttemptsFromTheMinuteOfTheStart() {
        AceResult result = analyze(headroom().set("input.zone", "Asia/Tokyo"), trace());

        assertThat(result.jobsSubmitted()).isEqualTo(3);
        assertThat(result.jobsAnalyzed()).isEqualTo(2);
        assertThat(result.gpuEfficiencyScore()).isCloseTo((0.25 + 1) / 2, within(1e-9));
        assertThat(result.gpuHoursAllocated()).isCloseTo(2 * 150 / 3600.0 + 3, within(1e-9));
        assertThat(result.samplesDropped())
                .as("one impossible value, and the repeated hour's four")
                .isEqualTo(5);
        assertThat(result.rowsRejected()).isZero();
        assertThat(result.warnings()).contains(RunTime.UNKNOWN.times(2) + " [run-time-unknown]");
    }

    @Test
    void thePublishedRecipeIgnoresTheZoneAndKeepsPassedJobs() {
        AceResult result = analyze(headroom().set("input.recipe", "published"), trace());

        assertThat(result.jobsSubmitted()).isEqualTo(1);
        assertThat(result.gpuEfficiencyScore()).isCloseTo(0.9, within(1e-9));
    }

    @Test
    void anySplitOfTheTelemetryGivesTheSameResult() {
        AceResult whole = analyze(headroom(), trace());
        AceResult split = analyze(headroom().set("input.split-size", 37), folder);

        assertThat(split).usingRecursiveComparison().ignoringFields("settings").isEqualTo(whole);
        assertThat(String.join("", split.warnings())).contains("cluster_gpu_util, line 8: the hour came twice");
    }

    @Test
    void aNumberThatTheFileEndsInIsNoSample() {
        trace();
        write("cluster_gpu_util", UTILIZATION.substring(0, UTILIZATION.length() - "0.0,\n".length()));

        AceResult result = analyze(headroom(), folder);

        assertThat(result.jobsAnalyzed()).isEqualTo(1);
        assertThat(String.join("", result.warnings())).contains("line 9: the file ends inside this row");
    }

    @Test
    void namesAJobLogThatIsCutShort() {
        write("cluster_job_log", LOG.substring(0, 300));

        assertThatThrownBy(() -> analyze(headroom(), folder))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("cluster_job_log, line", "cut short");
    }

    @Test
    void realRowsGiveTheKnownFigures() {
        AceResult result = analyze(headroom().set("input.source", "philly"), RealData.folder("philly"));

        assertThat(result.jobsAnalyzed()).isEqualTo(952);
        assertThat(result.flaggedJobsCount()).isEqualTo(321);
        assertThat(result.gpuEfficiencyScore()).isCloseTo(0.548787, within(1e-6));
        assertThat(result.gpuHoursAllocated()).isCloseTo(622_991.9317, within(1e-3));
    }
}
