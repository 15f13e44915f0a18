package dev.headroom.analysis.assessment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.JobRow;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.report.AssessmentPage;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.Scorecard;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Advice that the owner of a job would accept. */
class AdviceTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String SITE = "scheduler = slurm\nprices { currency = EUR, per-gpu-hour = 2 }";

    private Assessment assess(String input) {
        try (Trace trace = headroom().read(input)) {
            return trace.assess(null, write("site.conf", SITE), null);
        }
    }

    @Test
    void theRemedyFollowsFromThePatternAndTheReportLeadsWithTheirSum() {
        Assessment result = assess(fourGpusForFiveHours(Map.of(
                "never", minute -> "0,0,0,0",
                "notebook", minute -> minute < 60 ? "90,90,90,90" : "0,0,0,0",
                "single", minute -> "100,0,0,0",
                "half", minute -> "95,95,0,0",
                "starved", minute -> "20,20,20,20",
                "healthy", minute -> "90,90,90,90")));
        Map<String, Action> actions = result.actions().stream().collect(Collectors.toMap(Action::subject, one -> one));

        assertThat(actions).containsOnlyKeys("never", "notebook", "single", "half", "starved");
        assertThat(actions.get("never").advice()).startsWith("Run this work without a GPU");
        assertThat(actions.get("never").firm().gpuHours()).isCloseTo(20, within(1e-9));
        assertThat(actions.get("notebook").advice()).startsWith("End the job");
        assertThat(actions.get("notebook").upperBound().gpuHours()).isCloseTo(16, within(1e-9));
        assertThat(actions.get("single").advice()).isEqualTo("Request 1 GPU (--gpus=1) instead of 4.");
        assertThat(actions.get("half").advice()).isEqualTo("Request 2 GPUs (--gpus=2) instead of 4.");
        assertThat(actions.get("starved").kind()).isEqualTo(Action.Kind.FEED_GPUS);
        assertThat(result.actions())
                .filteredOn(action -> action.advice().contains("--gpu-bind"))
                .containsExactly(actions.get("starved"));

        assertThat(result.ace().jobsFlaggedForRightsizing()).isEqualTo(4);
        assertThat(result.ace().waste().tooManyGpus().jobs()).isEqualTo(4);
        assertThat(result.recoverable().firm().gpuHours()).isCloseTo(20 + 15 + 10, within(1e-9));
        assertThat(result.recoverable().upperBound().gpuHours()).isCloseTo(45 + 16 + 15, within(1e-9));
        assertThat(result.scores().grade().confidence()).isEqualTo(Scorecard.Confidence.LOW);
        String page = AssessmentPage.of(result);
        assertThat(page.substring(page.indexOf("<main>"), page.indexOf("<section")))
                .contains("Up to 76 GPU-hours can be recovered, worth EUR 152.", "6 measured jobs over 5 h")
                .doesNotContain("grade", "Efficiency score");
    }

    @Test
    void aNameGetsOneActionAndTrivialOnesAreDropped() {
        JobRow wide = JobRow.of("wide", 8, 0.8, 10).limitedTo(48);
        JobRow padded = JobRow.of("padded", 2, 1.58, 4).limitedTo(48);
        Assessment result = assess(write(
                "jobs.csv",
                JobRow.csv(List.of(
                        wide,
                        wide,
                        wide,
                        wide.ending("FAILED"),
                        JobRow.of("wide", 8, 0, 2),
                        padded,
                        padded,
                        padded,
                        JobRow.of("crumb", 1, 0, 1.5),
                        JobRow.of("cheap", 1, 0, 4.5)))));

        assertThat(result.actions())
                .extracting(action -> action.kind().label() + " " + action.subject())
                .containsExactly("fewer_gpus wide", "time_limits padded");
        assertThat(result.recoverable().upperBound().money())
                .as("the total also counts the jobs that have no action")
                .isCloseTo(2 * (4 * 70 + 16 + 1.5 + 4.5 + 3 * 0.1), within(1e-6));
    }

    /** One job for each user, with its GPUs' readings at each minute. */
    private String fourGpusForFiveHours(Map<String, IntFunction<String>> readings) {
        write(
                "trace/cluster_job_log",
                readings.keySet().stream().map(user -> """
                {"status": "Pass", "vc": "v", "jobid": "%1$s", "user": "%1$s", "submitted_time": "2017-10-07 01:00:00",
                 "attempts": [{"start_time": "2017-10-07 01:00:00", "end_time": "2017-10-07 06:00:00",
                   "detail": [{"ip": "%1$s", "gpus": ["gpu0", "gpu1", "gpu2", "gpu3"]}]}]}
                """.formatted(user)).collect(Collectors.joining(",", "[", "]")));
        StringBuilder samples = new StringBuilder(
                "time,machineId,gpu0_util,gpu1_util,gpu2_util,gpu3_util,gpu4_util,gpu5_util,gpu6_util,gpu7_util\n");
        readings.forEach((user, reading) -> {
            for (int minute = 0; minute < 300; minute++) {
                samples.append("2017-10-06 %d:%02d:00 PDT,%s,%s,0,0,0,0,\n"
                        .formatted(18 + minute / 60, minute % 60, user, reading.apply(minute)));
            }
        });
        write("trace/cluster_gpu_util", samples.toString());
        return folder.resolve("trace").toString();
    }
}
