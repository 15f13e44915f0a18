package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Headroom;
import dev.headroom.Schemas;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.analysis.compare.FollowUp;
import dev.headroom.core.Json;
import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import dev.headroom.report.AssessmentPage;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.Comparison;
import dev.headroom.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Notices, comparisons and follow-ups, on users who did and did not mend their jobs. */
class FollowThroughTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String SITE = "prices { currency = EUR, per-gpu-hour = 2 }";

    /** Every job runs for ten hours. Ann mends her sweep in April, and Bob does not mend his. */
    private static final String JOBS = """
            job_id,user,job_name,requested_gpus,used_gpus,start_time,duration_minutes,state
            1,ann,<i>ppo_seed1,4,0.8,2026-03-20T00:00:00,600,COMPLETED
            2,ann,<i>ppo_seed2,4,0.8,2026-03-28T00:00:00,600,COMPLETED
            3,ann,<i>ppo_seed3,1,0.8,2026-04-02T00:00:00,600,COMPLETED
            4,ann,<i>ppo_seed4,1,0.8,2026-04-05T00:00:00,600,COMPLETED
            5,ann,<i>ppo_seed5,1,0.8,2026-04-09T00:00:00,600,COMPLETED
            6,bob,train.sh,2,0,2026-03-25T00:00:00,600,COMPLETED
            7;x,bob,train.sh,3,0,2026-04-10T00:00:00,600,COMPLETED
            8,cy,train.sh,8,0,2026-03-05T00:00:00,600,COMPLETED
            """;

    @Test
    void aNoticeCoversTheLastThirtyDaysAndLeavesOutWhatWasMended() throws IOException {
        Path outbox = folder.resolve("outbox");
        String input = write("jobs.csv", JOBS);

        CliRun.of("notices", "--input", input, "--output", outbox).assertDone();

        assertThat(outbox.toFile().list()).containsExactlyInAnyOrder("bob.eml", "notices-history.json");
        assertThat(outbox.resolve("bob.eml"))
                .content()
                .contains(
                        "This covers the last 30 days of the data",
                        "from 2026-03-11 10:00 UTC until 2026-04-10 10:00 UTC.")
                .contains("on 2026-03-25", "Run this work without a GPU.")
                .contains("headroom analyze --input " + input + " --job '7;x' --output job.html")
                .containsOnlyOnce("The GPUs did next to no work.");

        Path all = folder.resolve("all");
        CliRun.of(
                        "notices",
                        "--input",
                        input,
                        "--output",
                        all,
                        "--from",
                        "2026-01",
                        "--set",
                        "notices.job-link=https://example.org/{job}")
                .assertDone();
        assertThat(all.toFile().list()).containsExactlyInAnyOrder("bob.eml", "cy.eml", "notices-history.json");
        assertThat(all.resolve("bob.eml")).content().contains("https://example.org/7%3Bx");
    }

    @Test
    void aComparisonSaysWhoSavedAtTodaysVolume() {
        Path page = folder.resolve("compare.html");
        try (Trace whole = headroom().read(write("jobs.csv", JOBS))) {
            Trace trace = whole.set("compare.by", "month").set("fleet.site", write("site.conf", SITE));

            Comparison result = trace.compare(null, page.toString());

            assertThat(Schemas.violations("comparison", result.toJson())).isEmpty();
            assertThat(result.savings().byWorkload())
                    .extracting(one -> one.user() + " " + one.workload() + " " + one.gpuHours() + " " + one.money())
                    .containsExactly("ann <i>ppo_seed 90.0 180.0", "bob train.sh -10.0 -20.0");
            assertThat(page)
                    .content()
                    .contains("80 GPU-hours less, and cost EUR 160 less. 1 of 2 users improved.", "&lt;i&gt;ppo_seed")
                    .doesNotContain("<i>ppo");

            trace.set("privacy.pseudonymise", true).compare(null, page.toString());
            assertThat(page)
                    .content()
                    .contains("80 GPU-hours less", "user-")
                    .doesNotContain(">ann<", "ppo_", "train.sh");
        }
    }

    @Test
    void lastMonthsActionsAreFollowedUpAlsoUnderKeyedPseudonyms() throws IOException {
        String store = folder.resolve("store").toString();
        CliRun.of("ingest", "--input", write("jobs.csv", JOBS), "--output", store)
                .assertDone();
        for (boolean hidden : List.of(false, true)) {
            Settings settings =
                    Settings.defaults().with("privacy.pseudonymise", hidden).with("privacy.key", "0123456789abcdef");
            try (Trace trace = Headroom.on(spark(), settings).read(store);
                    SparkScope scope = new SparkScope(spark())) {
                Assessment march = trace.set("select.to", "2026-04").assess();

                List<FollowUp> found = FollowUp.of(
                        Json.mapper().readTree(march.toJson()),
                        Store.open(scope, scope.storage().path(store)),
                        settings,
                        YearMonth.of(2026, 4),
                        Basis.MEAN);

                assertThat(found)
                        .extracting(FollowUp::outcome, FollowUp::gpuHoursSaved)
                        .containsExactly(
                                tuple(FollowUp.Outcome.DID_NOT_RUN, null),
                                tuple(FollowUp.Outcome.IMPROVED, 90.0),
                                tuple(FollowUp.Outcome.UNCHANGED, -10.0));
                String page = AssessmentPage.of(march, found);
                assertThat(page)
                        .contains("What became of last month", "Did not run")
                        .doesNotContain("<i>ppo");
                assertThat(page.contains("ppo_seed")).isEqualTo(!hidden);
            }
        }
    }
}
