package dev.headroom.routine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.Headroom;
import dev.headroom.Trace;
import dev.headroom.analysis.compare.FollowUp;
import dev.headroom.analysis.routine.NoticeBatch;
import dev.headroom.analysis.routine.NoticeWriter;
import dev.headroom.analysis.routine.RoutineWarning;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.distributed.SparkScope;
import dev.headroom.fleet.SiteFile;
import dev.headroom.ingest.join.LastIngest;
import dev.headroom.model.JobSelection;
import dev.headroom.report.AssessmentPage;
import dev.headroom.report.MetricsText;
import dev.headroom.result.Assessment;
import dev.headroom.store.Store;
import dev.headroom.store.TraceTables;
import java.time.Instant;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Writes a month's report, bill and notices. Each is written once, however often a kill makes it start again. */
record MonthlyReports(SparkSession spark, Settings settings, Home home, RoundLog log) {

    /** Refuses a faulty site file, so that a slip in it is known long before a month ends. */
    void checkSiteFile() {
        SiteFile.of(home.storage(), withSite(settings));
    }

    private Settings withSite(Settings given) {
        return given.withIfGiven("fleet.site", home.siteFile().orElse(null));
    }

    boolean isWritten(YearMonth month) {
        return home.storage().status(new Path(folder(month), "chargeback.csv")).isPresent();
    }

    /** Returns the latest month before the given one that has a report. */
    Optional<YearMonth> latestBefore(YearMonth limit) {
        return home.storage().list(home.reports()).stream()
                .map(entry -> entry.getPath().getName())
                .filter(name -> name.matches("\\d{4}-(0[1-9]|1[0-2])"))
                .map(YearMonth::parse)
                .filter(month -> month.isBefore(limit) && isWritten(month))
                .max(Comparator.naturalOrder());
    }

    private Path folder(YearMonth month) {
        return new Path(home.reports(), month.toString());
    }

    void write(YearMonth month, Instant now) {
        Settings ofMonth = settings.with("select.from", month.toString())
                .with("select.to", month.plusMonths(1).toString());
        try (SparkScope scope = new SparkScope(spark);
                Outputs outputs = new Outputs(home.storage())) {
            TraceTables store = Store.exists(home.storage(), home.store())
                    ? LastIngest.tables(Store.open(scope, home.store()))
                    : null;
            if (store == null || !hasGpuHours(store, JobSelection.of(ofMonth, store.provenance()))) {
                log.warnings.add(RoutineWarning.ROUTINE_EMPTY_MONTH.of(month.toString()));
                return;
            }
            if (!isWritten(month)) {
                writeReport(month, ofMonth, store);
            }
            NoticeBatch notices = new NoticeWriter(
                            home.storage(), outputs, store, withSite(ofMonth), home.outbox(), now, home.inputOptions())
                    .writeMonthly(month);
            log.notices += notices.files().size();
            log.resultWarnings.addAll(notices.warnings());
        }
    }

    /** A damaged earlier report must not hold up this month's bill. */
    private Optional<JsonNode> assessmentOf(YearMonth month) {
        Path file = new Path(folder(month), "assessment.json");
        try {
            return home.storage().status(file).isEmpty()
                    ? Optional.empty()
                    : Optional.of(Json.mapper().readTree(home.storage().readText(file)));
        } catch (JsonProcessingException | InputException e) {
            log.warnings.add(RoutineWarning.ROUTINE_EARLIER_REPORT_UNREADABLE.of(month.toString()));
            return Optional.empty();
        }
    }

    private static boolean hasGpuHours(TraceTables store, JobSelection month) {
        return store.uncachedJobs()
                        .filter(job -> job.gpuJob()
                                && month.matches(job)
                                && job.runs().stream().anyMatch(run -> run.gpuHours() * month.share(run) > 0))
                        .count()
                > 0;
    }

    /** The folder gets its name only when all its files are there. */
    private void writeReport(YearMonth month, Settings ofMonth, TraceTables store) {
        Path draft = new Path(home.scratch(), month.toString());
        try (Trace trace = Headroom.on(spark, ofMonth).read(Storage.display(home.store()))) {
            Assessment assessment =
                    trace.assess(Storage.display(draft), home.siteFile().orElse(null), null);
            home.storage().replace(home.metrics("month"), MetricsText.of(assessment));
            List<FollowUp> followUps = assessmentOf(month.minusMonths(1))
                    .map(last -> FollowUp.of(
                            last,
                            store,
                            withSite(settings),
                            month,
                            assessment.ace().utilizationBasis()))
                    .orElse(List.of());
            if (!followUps.isEmpty()) {
                home.storage().replace(new Path(draft, "report.html"), AssessmentPage.of(assessment, followUps));
            }
        }
        Outputs.removeDrafts(home.storage(), folder(month));
        home.move(draft, folder(month));
        log.reports.add(month.toString());
    }
}
