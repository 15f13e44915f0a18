package dev.headroom.grid.offer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.Headroom;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.cli.CliRun;
import dev.headroom.core.Json;
import dev.headroom.report.SimulationPage;
import dev.headroom.report.SimulationSummary;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulateCommandTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final LocalDateTime FIRST = LocalDateTime.of(2026, 1, 1, 0, 0);
    private static final String HEADER =
            "job_id,gpu_model,requested_gpus,used_gpus,duration_minutes,state,submit_time\n";
    private static final String TWO_JOBS =
            HEADER + "a,V100,4,2,600,COMPLETED,2026-01-01T00:00\nb,V100,4,0,60,COMPLETED,2026-01-01T09:00\n";

    /** Every six hours a job of two days, on four GPUs and from the given day on as many as given. */
    private static List<String> steady(int day, int laterGpus) {
        return IntStream.rangeClosed(0, 4 * 25)
                .mapToObj(n -> "%s,H100,%s,1,2880,COMPLETED,%s\n"
                        .formatted(n, n < 4 * day ? 4 : laterGpus, FIRST.plusHours(6L * n)))
                .toList();
    }

    private Headroom quick() {
        return headroom().set("flex.capacity", 64).set("simulate.offer.draws", 6);
    }

    private static Simulation simulate(Headroom headroom, Object input) {
        try (Trace trace = headroom.read(input.toString())) {
            return trace.simulate();
        }
    }

    private CliRun run(Object... options) {
        return CliRun.of(Stream.concat(
                        Stream.of(
                                "simulate",
                                "--input",
                                write("jobs.csv", TWO_JOBS),
                                "--capacity",
                                4,
                                "--output",
                                folder.resolve("out")),
                        Stream.of(options))
                .toArray());
    }

    @Test
    void aCallPausesAJobAndTheQueuePassesTheDelayOn() throws IOException {
        String calls = write("calls.csv", "start\n2026-01-01T01:00\n2026-01-01T08:00\n");
        CliRun run = run("--calls", calls, "--commit", 4, "--unit", "gpus", "--set", "simulate.table-format=csv")
                .assertDone();

        assertThat(run.out()).startsWith("A commitment of 4 GPUs met 1 of 2 calls.");
        assertThat(folder.resolve("out/runs.csv"))
                .content()
                .contains("a,2026-01-01T00:00:00Z,2026-01-01T10:16:30Z", "b,2026-01-01T10:16:30Z,2026-01-01T11:16:30Z");
        assertThat(Files.readAllLines(folder.resolve("out/pauses.csv")))
                .containsExactly(
                        "job_id,start,end,attempt,format_version", "a,2026-01-01T08:00:00Z,2026-01-01T08:15:00Z,1,1");
        String json = Files.readString(folder.resolve("out/simulation.json"));
        assertThat(Schemas.violations("simulation", json)).isEmpty();
        JsonNode result = Json.mapper().readTree(json);
        assertThat(result.path("mean_wait_seconds").asDouble()).isEqualTo((3600 + 990) / 2.0);
        assertThat(result.at("/calls/cost/late_share").asDouble()).isEqualTo(0.5);
        assertThat(result.at("/calls/cost/hours_lost").asDouble()).isEqualTo(4 * 990 / 3600.0);
    }

    @Test
    void whatIfsStandBesideTheBaselineAndAShortHistoryGetsNoOffer() {
        String prices =
                write("price.csv", "time,price\n2026-01-01T00:00,500\n2026-01-01T03:00,100\n2026-01-01T06:00,100\n");
        Simulation result = simulate(
                headroom()
                        .set("flex.capacity", 4)
                        .set("simulate.what-if.energy-price", prices)
                        .set("simulate.what-if.carbon", 400)
                        .set(
                                "simulate.what-if.scenarios",
                                "add-gpus=4, right-size, right-size=all, end-idle-minutes=30, cap-watts=150, price-above=200, add-gpus=-1"),
                write("jobs.csv", TWO_JOBS));

        assertThat(result.offer()).isNull();
        assertThat(SimulationSummary.of(result))
                .startsWith("No size can be promised, because the history is too short");
        // A V100 idles at 45 W, and draws 127.5 W more at half use.
        double kwh = 4 * (10 * 0.1275 + 11 * 0.045);
        assertThat(result.baseline().energyKwh()).isCloseTo(kwh, within(1e-9));
        assertThat(result.baseline().carbonKg()).isCloseTo(0.4 * kwh, within(1e-9));
        assertThat(result.baseline().waits().meanSeconds()).isEqualTo(1800);
        List<Simulation.WhatIf> whatIfs = result.whatIfs();
        assertThat(whatIfs).extracting(Simulation.WhatIf::changedJobs).containsExactly(0L, 0L, 1L, 1L, 1L, 0L, 0L);
        assertThat(whatIfs.get(0).toBaseline().meanWait()).isZero();
        assertThat(whatIfs.get(1).toBaseline().meanWait()).isOne();
        // The idle job runs without GPUs, so none draws power after the other job has ended.
        assertThat(whatIfs.get(2).outcome().energyKwh()).isCloseTo(kwh - 4 * 0.045, within(1e-9));
        assertThat(whatIfs.get(3).outcome().energyKwh()).isCloseTo(kwh - 4 * 0.5 * 0.045, within(1e-9));
        assertThat(whatIfs.get(4).toBaseline().meanWait()).isCloseTo(10 / 0.899 - 9, within(1e-6));
        assertThat(whatIfs.get(5).outcome().waits().meanSeconds()).isEqualTo(3.5 * 3600);
        assertThat(whatIfs.get(5).toBaseline().cost()).isLessThan(1);
        assertThat(whatIfs.get(6).outcome().setAside()).isEqualTo(2);
        assertThat(String.join("\n", result.warnings())).contains("no firm advice", "2 jobs fewer");
        assertThat(Schemas.violations("simulation", result.toJson())).isEmpty();
        assertThat(SimulationPage.of(result)).contains("x0.00");
    }

    @Test
    void aPurchaseIsSetBesideEndingIdleJobs() {
        Simulation result = simulate(
                headroom().set("flex.capacity", 4).set("simulate.what-if.scenarios", "add-gpus=4"),
                write(
                        "jobs.csv",
                        HEADER
                                + "a,V100,4,0,600,COMPLETED,2026-01-01T00:00\nb,V100,4,4,60,COMPLETED,2026-01-01T00:30\n"));

        assertThat(result.whatIfs())
                .extracting(Simulation.WhatIf::waitHoursSaved)
                .containsExactly(9.5);
        assertThat(result.alternatives())
                .extracting(Simulation.WhatIf::name, Simulation.WhatIf::waitHoursSaved, Simulation.WhatIf::hoursFreed)
                .contains(tuple("end-idle-minutes=60", 9.0, 36.0));
    }

    @Test
    void theOfferIsChosenWithoutTheLaterWeeksAndFailsWhenTheyAreQuieter() {
        Headroom headroom = quick().set("simulate.unit", "gpus");
        Offer steady = simulate(headroom, write("steady.csv", HEADER + String.join("", steady(99, 4))))
                .offer();
        Simulation quieter = simulate(headroom, write("quieter.csv", HEADER + String.join("", steady(16, 1))));

        // Eight jobs run at any time, and the youngest has not earned a pause.
        assertThat(steady.commitment()).isBetween(24.0, 28.0);
        assertThat(steady.tested().share()).isGreaterThan(0.85);
        assertThat(steady.testedFrom()).isEqualTo("2026-01-16T00:00:00Z");
        assertThat(quieter.offer().commitment()).isEqualTo(steady.commitment());
        assertThat(quieter.offer().tested().share()).isLessThan(0.4);
        assertThat(SimulationSummary.of(quieter)).contains("cannot be promised at 95%");
    }

    @Test
    void theSameSeedGivesTheSameResultOnAnyPartitioning() {
        List<String> rows = steady(99, 4);
        for (int part = 0; part < 3; part++) {
            List<String> some = new ArrayList<>(rows.subList(part * 34, Math.min(rows.size(), part * 34 + 34)));
            Collections.reverse(some);
            write("parts/" + (3 - part) + ".csv", HEADER + String.join("", some));
        }
        Headroom headroom = quick().set("flex.firm.price", 100).set("simulate.offer.penalty", 2);
        String whole = write("whole.csv", HEADER + String.join("", rows));
        Simulation one = simulate(headroom, whole);

        assertThat(simulate(headroom, folder.resolve("parts")).toJson()).isEqualTo(one.toJson());
        Offer offer = one.offer();
        assertThat(offer.money().net())
                .isCloseTo(
                        offer.commitment()
                                * (100 - 2 * 365 * (1 - offer.tested().share())),
                        within(1e-9));
        assertThat(Schemas.violations("simulation", one.toJson())).isEmpty();
        assertThat(SimulationPage.of(one)).contains("kW (modelled watts)", "it breaks even at", "By hour of the day");
    }

    @Test
    void whatCannotBeAnsweredIsRefusedAndNothingIsWritten() {
        run("--preset", "nordic-ffr").assertRefused("no size can be quoted for Nordic", "takes 2.2 s");
        run("--calls", write("c.csv", "start\nsoon\n"), "--commit", 1).assertRefused("c.csv, line 2", "soon");
        run("--calls", write("c.csv", "start\n2001-01-01\n"), "--commit", 1).assertRefused("--move-dates");
        assertThat(folder.resolve("out")).doesNotExist();
    }
}
