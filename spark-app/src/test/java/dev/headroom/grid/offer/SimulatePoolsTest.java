package dev.headroom.grid.offer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.Headroom;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.report.SimulationPage;
import dev.headroom.report.SimulationSummary;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import dev.headroom.result.Simulation.Scheduler;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulatePoolsTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final long FIRST = Instant.parse("2026-01-01T00:00:00Z").getEpochSecond();
    private static final String HEADER = "JobID|Partition|State|Submit|Start|End|ElapsedRaw|AllocTRES\n";

    /** In both partitions job 2 waits for job 1. Job 3 passes it in "big", and waits behind it in "small". */
    private static final String QUEUES = HEADER
            + job(11, "big", 0, 0, 10, 6)
            + job(12, "big", 1, 10, 10, 8)
            + job(13, "big", 2, 2, 20, 1)
            + job(21, "small", 0, 0, 4, 3)
            + job(22, "small", 1, 4, 1, 4)
            + job(23, "small", 2, 5, 9, 1);

    private static final String SITE = """
            hardware.gpus = [
              { model = H100, count = 9, year = 2024, pool = h100, partitions = [big], per-gpu-hour = 3, purchase-price = 30000 }
              { model = L40S, count = 4, year = 2024, pool = l40s, partitions = [small], per-gpu-hour = 1 }
            ]
            cooling.pue = 1.5
            carbon.grid-kg-per-mwh = 400
            prices { currency = EUR, per-kwh = 0.2 }
            """;

    /** Times are in hours. */
    private static String job(int id, String partition, long submit, long start, long hours, int gpus) {
        return "%s|%s|COMPLETED|%s|%s|%s|%s|gres/gpu=%s,node=%s\n"
                .formatted(
                        id,
                        partition,
                        FIRST + 3600 * submit,
                        FIRST + 3600 * start,
                        FIRST + 3600 * (start + hours),
                        3600 * hours,
                        gpus,
                        (gpus + 3) / 4);
    }

    private Headroom site(String text) {
        return headroom().set("fleet.site", write("site.conf", text));
    }

    private Simulation simulate(Headroom headroom, String jobs) {
        try (Trace trace = headroom.read(write("jobs.txt", jobs))) {
            return trace.simulate(folder.resolve("out").toString());
        }
    }

    @Test
    void theSchedulerIsFittedAndAPurchaseIsTriedInEachAndReachesTheReport() {
        Simulation result =
                simulate(site(SITE).set("simulate.what-if.scenarios", "add-gpus=8, add-gpus=small:1"), QUEUES);

        assertThat(result.pools())
                .extracting(Simulation.PoolFit::name, Simulation.PoolFit::replayedMeanSeconds, Simulation.PoolFit::fits)
                .containsExactly(tuple("h100", 3 * 3600.0, true), tuple("l40s", 2 * 3600.0, true));
        // Backfill fits both, and each pool's rival fits only that pool.
        assertThat(result.pools()).extracting(Simulation.PoolFit::scheduler).containsOnly(Scheduler.EASY);
        assertThat(result.pools().get(0).tried())
                .extracting(wait -> wait.meanSeconds() / 3600)
                .containsExactly(17 / 3.0, 3.0, 3.0);
        assertThat(result.whatIfs())
                .extracting(Simulation.WhatIf::pool, Simulation.WhatIf::waitHoursSaved, Simulation.WhatIf::purchaseCost)
                .containsExactly(tuple("h100", 9.0, 240_000.0), tuple("l40s", 6.0, null), tuple("l40s", 3.0, null));
        Simulation.Outcome baseline = result.baseline();
        assertThat(result.watts().pue()).isEqualTo(1.5);
        assertThat(baseline.cost()).isCloseTo(0.2 * baseline.energyKwh(), within(1e-9));
        assertThat(baseline.carbonKg()).isCloseTo(0.4 * baseline.energyKwh(), within(1e-9));
        assertThat(Schemas.violations("simulation", result.toJson())).isEmpty();

        try (Trace trace = headroom().read(folder.resolve("jobs.txt").toString())) {
            trace.assess(
                    folder.resolve("report").toString(),
                    null,
                    null,
                    folder.resolve("out").toString());
        }
        assertThat(folder.resolve("report/report.html")).content().contains("saves 9 of the 15 hours", "240,000 EUR");
    }

    @Test
    void whatIfsSayFirstThatTheirPoolDoesNotFitItsRecords() {
        Simulation result = simulate(
                site(SITE.replace("count = 9", "count = 64")).set("simulate.what-if.scenarios", "add-gpus=8"), QUEUES);

        assertThat(result.whatIfs())
                .extracting(Simulation.WhatIf::unfitPools)
                .containsExactly(List.of(), List.of("h100"));
        assertThat(SimulationSummary.of(result))
                .contains("\nThese what-ifs are rough, since the replay is not within a factor of two");
    }

    @Test
    void aJobInNoPoolAndAPoolWithoutASizeAreNamed() {
        assertThat(simulate(site(SITE), QUEUES + job(31, "debug", 1, 1, 2, 4)).warnings())
                .anyMatch(text ->
                        text.startsWith("Left out 1 job with 8 GPU-hours that no pool has") && text.contains("31"));
        assertThatThrownBy(() -> simulate(site(SITE).set("simulate.what-if.scenarios", "add-gpus=b200:8"), QUEUES))
                .hasMessageContaining("the pools are 'h100', 'l40s'");

        String unstarted = "job_id,partition,requested_gpus,used_gpus,duration_minutes,state,submit_time\n"
                + "1,a,4,1,60,COMPLETED,2026-01-01T00:00\n2,b,4,1,60,COMPLETED,2026-01-01T00:00\n";
        assertThatThrownBy(() -> simulate(headroom(), unstarted)).hasMessageContaining("no size is known for pool 'a'");
        assertThatThrownBy(() -> simulate(headroom(), unstarted.replace(",b,", ",a,")))
                .hasMessageContainingAll("no capacity", "flex.capacity");
        Simulation merged = simulate(headroom().set("flex.capacity", 4), unstarted);
        assertThat(merged.meanWaitSeconds()).isEqualTo(1800);
        assertThat(merged.warnings()).anyMatch(text -> text.startsWith("The pools are replayed as one"));
    }

    /** "big" is always full with a queue, so each pause there makes later jobs late. Nobody waits in "small". */
    private static String busyAndQuiet() {
        StringBuilder jobs = new StringBuilder(HEADER);
        for (int n = 0; n < 50; n++) {
            jobs.append(n < 25 ? job(n, "big", 24L * n, 24L * n + (n == 0 ? 0 : 1), n == 0 ? 25 : 24, 8) : "");
            jobs.append(job(100 + n, "small", 12L * n, 12L * n, 36, 1));
        }
        return jobs.toString();
    }

    @Test
    void theOfferSparesThePoolThatQueuesAndItsNetIsAfterTheLostHours() {
        Headroom headroom = site(SITE).set("simulate.offer.draws", 6).set("flex.firm.price", 100);

        Offer offer = simulate(headroom, busyAndQuiet()).offer();

        assertThat(offer.holds()).isTrue();
        assertThat(offer.cost().lateShare()).isLessThanOrEqualTo(0.05);
        // Nearly all the lost hours are those of the pool at 1, not of that at 3.
        assertThat(offer.money().lostHoursCost() / offer.hoursLostPerYear()).isBetween(0.999, 1.5);
        assertThat(offer.money().net())
                .isCloseTo(
                        offer.money().revenue()
                                - offer.money().penalties()
                                - offer.money().lostHoursCost(),
                        within(1e-9));
        assertThat(offer.singleNode().commitment()).isPositive();
    }

    @Test
    void aCommitmentThatMeetsItsCallsButMakesJobsLateDoesNotHold() {
        Headroom headroom = site(SITE)
                .set("simulate.offer.draws", 6)
                .set("simulate.unit", "gpus")
                .set("flex.firm.reliability", 0.5);

        Simulation result = simulate(headroom.set("simulate.commit", 8), busyAndQuiet());

        assertThat(result.offer().tested().share()).isGreaterThan(0.5);
        assertThat(result.offer().holds()).isFalse();
        assertThat(result.offer().largestHeld()).isBetween(2.0, 3.0);
        assertThat(SimulationSummary.of(result).lines().findFirst().orElseThrow())
                .contains("cannot be promised", "the largest size that kept both limits");
        assertThat(SimulationPage.of(result))
                .contains("<div class='lede'><p>A commitment of 8 GPUs cannot be promised");
        assertThat(Schemas.violations("simulation", result.toJson())).isEmpty();
    }
}
