package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Display;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.report.AssessmentPage;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.JobReport;
import dev.headroom.result.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;

/** A job's page, and advice that reaches the right user, on jobs small enough to work out on paper. */
class JobPageTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final Instant START = Instant.parse("2026-03-01T20:00:00Z");
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private final StringBuilder jobs =
            new StringBuilder("JobID|User|Account|State|Submit|Start|End|ElapsedRaw|NodeList|AllocTRES|JobName\n");
    private final StringBuilder samples = new StringBuilder(
            "timestamp,Hostname,gpu,hpc_job,DCGM_FI_DEV_GPU_UTIL,DCGM_FI_DEV_FB_USED,DCGM_FI_DEV_POWER_USAGE\n");

    /** Eight hours over midnight, on nodes of up to four GPUs. The function takes a GPU and a minute; -1 is no sample. */
    private void job(int id, String user, String name, int gpus, IntBinaryOperator use) {
        jobs.append(
                "%d|%s|lab|COMPLETED|2026-03-01T19:30:00|2026-03-01T20:00:00|2026-03-02T04:00:00|28800|j%dn[0-%d]|gres/gpu=%d|%s\n"
                        .formatted(id, user, id, (gpus - 1) / 4, gpus, name));
        for (int gpu = 0; gpu < gpus; gpu++) {
            for (int minute = 0; minute < 480; minute += 20) {
                int percent = use.applyAsInt(gpu, minute);
                if (percent >= 0) {
                    samples.append("%s,j%dn%d,%d,%d,%d,%d,%d\n"
                            .formatted(
                                    START.plusSeconds(60L * minute),
                                    id,
                                    gpu / 4,
                                    gpu % 4,
                                    id,
                                    percent,
                                    100 * percent,
                                    50 + 2 * percent));
                }
            }
        }
    }

    private Path store() {
        Path store = folder.resolve("store");
        CliRun.of(
                        "ingest",
                        "--input",
                        write("sacct.txt", jobs.toString()),
                        "--telemetry",
                        write("dcgm.csv", samples.toString()),
                        "--output",
                        store)
                .assertDone();
        return store;
    }

    @Test
    void aPageShowsEachGpuWithItsGapsAndStaysSmall() throws IOException {
        job(1, MARKUP, MARKUP, 2, (gpu, minute) -> minute >= 120 && minute < 180 ? -1 : gpu == 0 ? 90 : 0);
        job(2, "bob", "wide", 280, (gpu, minute) -> gpu / 4);
        Path store = store();
        Path page = folder.resolve("job.html");
        String site = write("site.conf", "prices { currency = EUR, per-gpu-hour = 2 }");

        CliRun.of("analyze", "--input", store, "--job", 1, "--site", site, "--output", page)
                .assertDone();

        assertThat(page)
                .content()
                .contains(
                        "Request 1 GPU, since the others did no work",
                        "#SBATCH --gpus&#x3D;1",
                        "EUR 32",
                        "30 min",
                        "&lt;img")
                .contains("Memory used", "Power", "<path class='gap' d='M24 100H24V0H36V100Z'/>")
                .doesNotContain("<img");
        try (Trace trace = headroom().read(store.toString())) {
            JobReport report = trace.explain("1");
            assertThat(Schemas.violations("job-report", report.toJson())).isEmpty();
            JobReport.Curve first = report.jobs().get(0).curves().rows().get(0);
            assertThat(first.utilization().subList(23, 37))
                    .startsWith(0.9)
                    .endsWith(0.9)
                    .filteredOn(Objects::isNull)
                    .hasSize(12);
            assertThat(first.watts().get(95)).isEqualTo(230);
            assertThat(first.memoryMib().get(0)).isEqualTo(9000);
            assertThat(Display.of(report, "").html()).contains("<iframe", "The one change");

            JobReport.Curves wide =
                    trace.explain("2", page.toString()).jobs().get(0).curves();
            assertThat(wide.nodes()).isEqualTo(70);
            assertThat(wide.rows())
                    .hasSize(64)
                    .extracting(JobReport.Curve::node)
                    .startsWith("j2n0")
                    .endsWith("j2n69");
            assertThat(Files.size(page)).isLessThan(300_000);
        }
    }

    @Test
    void theWhatIfsFollowTheSameVerdictsAndCountTheWorkThatATimeoutKills() {
        job(1, "ann", "never", 2, (gpu, minute) -> 0);
        job(2, "bob", "stages", 2, (gpu, minute) -> minute < 240 ? 0 : 50);
        job(3, "cy", "left", 1, (gpu, minute) -> minute < 120 ? 50 : 0);
        try (Trace trace = headroom().read(store().toString())) {
            Simulation result = trace.set("flex.capacity", 8)
                    .set("simulate.what-if.scenarios", "right-size=firm, right-size=all, end-idle-minutes=60")
                    .simulate();

            assertThat(result.whatIfs())
                    .extracting(
                            Simulation.WhatIf::hoursFreed,
                            Simulation.WhatIf::killedJobs,
                            Simulation.WhatIf::workKilledGpuHours)
                    .containsExactly(tuple(16.0, null, null), tuple(16.0, null, null), tuple(14.0 + 5, 1L, 4.0));
            assertThat(result.warnings()).anyMatch(text -> text.contains("killed up to 4"));
            assertThat(Schemas.violations("simulation", result.toJson())).isEmpty();
        }
    }

    @Test
    void actionsGoByUserAndWorkloadAndTheTotalCountsEveryJob() throws IOException {
        for (int seed = 1; seed <= 3; seed++) {
            job(seed, "ann", "ppo_seed" + seed, 4, (gpu, minute) -> gpu == 0 ? 90 : 0);
        }
        job(4, "bob", "train.sh", 2, (gpu, minute) -> 0);
        job(5, "cy", "train.sh", 4, (gpu, minute) -> 92);
        job(6, "dee", "train.sh", 2, (gpu, minute) -> minute < 240 ? 0 : 70);
        try (Trace trace = headroom().read(store().toString())) {
            Assessment result = trace.assess();

            assertThat(Schemas.violations("assessment", result.toJson())).isEmpty();
            assertThat(result.actions())
                    .extracting(action -> action.user() + " " + action.subject() + " "
                            + action.kind().label())
                    .containsExactly(
                            "ann ppo_seed fewer_gpus", "bob train.sh release_idle", "dee train.sh stage_first");
            Action staging = result.actions().get(2);
            assertThat(staging.firm()).isNull();
            assertThat(staging.typicalJob().utilization())
                    .hasSize(48)
                    .startsWith(0.0)
                    .endsWith(0.7);
            assertThat(result.ace().topWasters().get("user"))
                    .extracting(GroupFigures::name)
                    .containsExactly("ann", "bob", "dee");

            Assessment hidden =
                    trace.set("ace.top", 1).set("privacy.pseudonymise", true).assess();
            assertThat(hidden.actions())
                    .singleElement()
                    .extracting(action -> action.firm().gpuHours())
                    .isEqualTo(72.0);
            assertThat(hidden.recoverable().firm().gpuHours()).isEqualTo(72 + 16);
            assertThat(hidden.recoverable().upperBound().gpuHours()).isEqualTo(72 + 16 + 8);
            assertThat(hidden.toJson()).doesNotContain("ppo", "\"ann\"", "train.sh");

            assertThat(AssessmentPage.of(trace.set("select.users", "dee").assess()))
                    .contains("dee: your GPU jobs", "Your jobs used", "A typical job is 6", "class='strip'")
                    .doesNotContain("ppo");
        }
    }
}
