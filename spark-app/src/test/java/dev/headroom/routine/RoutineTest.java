package dev.headroom.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.Headroom;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.analysis.routine.Round;
import dev.headroom.cli.CliRun;
import dev.headroom.core.Storage;
import dev.headroom.result.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Rounds of the routine on a simulated site, with a given clock. */
class RoutineTest extends SparkTest {
    private static final long serialVersionUID = 1L;

    /** Berlin's March of 2026 starts in winter time and ends in summer time. */
    private static final Instant MARCH = Instant.parse("2026-02-28T23:00:00Z");

    private static final Instant APRIL = Instant.parse("2026-03-31T22:00:00Z");

    private static Instant hoursAfter(Instant time, double hours) {
        return time.plusSeconds((long) (hours * SimulatedSite.HOUR));
    }

    private Round round(SimulatedSite site, Instant now) throws IOException {
        site.advanceTo(now);
        return site.round(spark(), now);
    }

    private static double billed(SimulatedSite site, String month) throws IOException {
        List<String> rows = Files.readAllLines(site.home.resolve("reports/" + month + "/chargeback.csv"));
        assertThat(rows.subList(1, rows.size())).allMatch(row -> row.contains("," + month + ","));
        return rows.stream()
                .skip(1)
                .mapToDouble(row -> Double.parseDouble(row.split(",")[4]))
                .sum();
    }

    @Test
    @EnabledIfSystemProperty(named = "headroom.slow", matches = "true")
    void aShortSoakEqualsOneIngestOfEverything() throws IOException {
        assertThat(Soak.run(spark(), folder, 3, 8, 170, System.out)).isEmpty();
    }

    @Test
    void aSourceThatIsDownStopsNoOtherAndHoldsBackTheBill() throws IOException {
        try (SimulatedSite site = new SimulatedSite(folder, 0, 2, hoursAfter(APRIL, -6), 12)) {
            site.settings = site.settings.with("collect.since", "5h");
            Path sacctDown = Files.createFile(folder.resolve("sacct.down"));
            Round first = round(site, hoursAfter(APRIL, -1));
            assertThat(first.faults()).singleElement().asString().contains("sacct", "status 1");
            assertThat(first.collectedUntil())
                    .containsEntry("sacct", hoursAfter(APRIL, -6))
                    .containsEntry("prometheus", hoursAfter(APRIL, -1));

            Files.delete(sacctDown);
            site.prometheusDown = true;
            Round second = round(site, hoursAfter(APRIL, 4));
            assertThat(second.faults()).singleElement().asString().contains("prometheus", "status 502");
            assertThat(second.collectedUntil())
                    .containsEntry("sacct", hoursAfter(APRIL, 4))
                    .containsEntry("prometheus", hoursAfter(APRIL, -1));
            assertThat(second.warnings()).anyMatch(text -> text.contains("2026-03 waits for prometheus"));
            assertThat(site.home.resolve("reports")).doesNotExist();
            assertThat(site.home.resolve("metrics/routine.prom"))
                    .content()
                    .contains("routine_faults 1")
                    .doesNotContain("last_success");

            // The database hears only now of a job from the middle of the month.
            long late = hoursAfter(MARCH, 100).getEpochSecond();
            site.jobs.add(new SimulatedSite.Job(999, 9, late, late + 7200, 50));
            site.prometheusDown = false;
            Round third = round(site, hoursAfter(APRIL, 5));
            assertThat(third.faults()).isEmpty();
            assertThat(third.reports()).containsExactly("2026-03");
            assertThat(billed(site, "2026-03")).isCloseTo(site.hoursHeld(MARCH, APRIL), within(1e-9));
            assertThat(site.home.resolve("metrics/routine.prom"))
                    .content()
                    .contains("last_success_timestamp_seconds "
                            + hoursAfter(APRIL, 5).getEpochSecond());
            assertThat(Schemas.violations("routine-state", Files.readString(site.home.resolve("routine.json"))))
                    .isEmpty();
        }
    }

    @Test
    void aQuietDayIsNoGapAndOldOrPartialDataCountsForNothing() throws IOException {
        try (SimulatedSite site = new SimulatedSite(folder, 0, 0, MARCH, 0)) {
            long start = MARCH.getEpochSecond();
            site.jobs.add(new SimulatedSite.Job(1, 0, start, start + 100 * SimulatedSite.HOUR, 0));
            for (int id = 2; id < 16; id++) {
                long submitted = start + (id < 9 ? 0 : 20 * SimulatedSite.HOUR);
                site.jobs.add(new SimulatedSite.Job(id, id, submitted, submitted + 1200, 50));
            }
            round(site, hoursAfter(MARCH, 1));
            assertThat(round(site, hoursAfter(MARCH, 19.5)).notices()).isOne();

            site.prometheusPartial = true;
            Round partial = round(site, hoursAfter(MARCH, 21));
            assertThat(partial.faults()).singleElement().asString().contains("partial answer");
            assertThat(partial.collectedUntil()).containsEntry("prometheus", hoursAfter(MARCH, 19.5));
            assertThat(partial.warnings()).noneMatch(text -> text.contains("do not cover"));

            site.send();
            site.prometheusDown = true;
            Files.writeString(folder.resolve("sacct"), "#!/bin/sh\necho 'JobID|State'; echo '1|RUNNING'");
            Round stale = round(site, hoursAfter(MARCH, 50));
            assertThat(stale.faults()).hasSize(2);
            assertThat(stale.collectedUntil()).containsEntry("sacct", hoursAfter(MARCH, 21));
            assertThat(stale.idle().jobs()).hasSize(1);
            assertThat(stale.notices()).as("the job may have ended long ago").isZero();
        }
    }

    @Test
    void onlyHeldFilesOfEndedCollectorsAreDeletedAndDamagedOnesAreSetAside() throws IOException {
        Instant start = hoursAfter(MARCH, 48);
        try (SimulatedSite site = new SimulatedSite(folder, 4, 0, start, 40)) {
            Instant now = hoursAfter(start, 1.25);
            site.advanceTo(now);
            Path claw = site.home.resolve("claw");
            String ended = "-" + start.getEpochSecond();
            String running = "-" + hoursAfter(start, 1).getEpochSecond();
            Files.writeString(
                    claw.resolve("g1" + ended + "/claw-prometheus-00001.json"),
                    "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[{\"me");
            Files.write(claw.resolve("g2" + ended + "/core"), new byte[4096]);
            for (Path file : SimulatedSite.list(claw.resolve("g3" + running))) {
                Files.setLastModifiedTime(file, FileTime.from(hoursAfter(now, -26)));
            }

            assertThat(site.round(spark(), now).faults()).hasSize(2).allMatch(fault -> fault.contains("set-aside"));
            assertThat(claw.toFile().list())
                    .as("g3's collector has been silent for over a day")
                    .containsExactlyInAnyOrder("g0" + running, "g1" + running, "g2" + running);
            assertThat(site.home.resolve("set-aside").toFile().list())
                    .containsExactlyInAnyOrder("g1" + ended, "g2" + ended);
            Round next = round(site, hoursAfter(now, 1));
            assertThat(next.faults()).isEmpty();
            assertThat(next.setAside()).isEqualTo(2);
        }
    }

    @Test
    void itTakesOverAStoreInItsZoneAndBillsEachMissedMonthOnce() throws IOException {
        Instant may = Instant.parse("2026-04-30T22:00:00Z");
        try (SimulatedSite site = new SimulatedSite(folder, 0, 1, hoursAfter(APRIL, -30), 60)) {
            Headroom.on(spark(), site.settings)
                    .ingest(
                            site.everything("home/claw", hoursAfter(APRIL, -20)).toString(),
                            site.home + "/store",
                            WriteMode.APPEND);
            String february = write("home/reports/2026-02/chargeback.csv", "the old line's");
            site.settings = site.withoutZone();

            Round round = round(site, hoursAfter(may, 24 * 33));
            assertThat(round.faults()).isEmpty();
            assertThat(round.reports()).containsExactly("2026-03", "2026-04");
            assertThat(round.warnings()).anyMatch(text -> text.contains("No job held a GPU in 2026-05"));
            assertThat(billed(site, "2026-03"))
                    .isCloseTo(30, within(1.0))
                    .isCloseTo(site.hoursHeld(MARCH, APRIL), within(1e-9));
            assertThat(billed(site, "2026-04")).isCloseTo(site.hoursHeld(APRIL, may), within(1e-9));
            assertThat(Path.of(february)).hasContent("the old line's");
            assertThat(site.home.resolve("claw")).isEmptyDirectory();

            assertThatThrownBy(() -> site.round(spark(), may)).hasMessageContaining("is ahead of the clock");
        }
    }

    @Test
    void theCommandStartsOnAClusterWithoutJobsAndRefusesASecondRunAndABadState() throws IOException {
        try (SimulatedSite site = new SimulatedSite(folder, 0, 0, MARCH, 0)) {
            site.advanceTo(MARCH);
            Path home = folder.resolve("new");
            Object[] command = {"routine", "--home", home, "--set", "collect.programs.sacct=" + folder.resolve("sacct")
            };
            try (Home first = new Home(Storage.standalone(), home.toString())) {
                assertThat(first.settingsFile()).isEmpty();
                CliRun.of(command).assertRefused("another run holds");
            }
            write("new/headroom.conf", "collect.since = 1h");
            assertThat(CliRun.of(command).assertDone().out()).contains("0 faults", "0 of 0 running GPU jobs");
            assertThat(home.resolve("metrics/routine.prom")).content().contains("last_success");

            write("new/routine.json", "{\"format_version\": 2}");
            CliRun.of(command).assertRefused("routine.json has format 2");
            write("new/routine.json", "{\"format_version\": 1, \"next_mo");
            CliRun.of(command).assertRefused("routine.json is damaged");
            write("new/headroom.conf", "privacy.pseudonymise = true");
            CliRun.of(command).assertRefused("privacy.key");
        }
    }
}
