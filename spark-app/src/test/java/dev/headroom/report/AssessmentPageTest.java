package dev.headroom.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.JobRow;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The report as a real browser shows it. */
class AssessmentPageTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String HOSTILE = "</script><img src=x onerror=console.error(1)>\"'{}";

    @Test
    void worksOfflineDrawsItsChartsAndSortsItsTable() throws Exception {
        try (Browser browser = new Browser(Files.createDirectory(folder.resolve("profile")))) {
            Path report = report();
            browser.open(report, 1280);
            assertThat(browser.evaluate("document.querySelectorAll('.cards li').length")
                            .asInt())
                    .isEqualTo(3);
            assertThat(
                            browser.evaluate(
                                    "[...document.querySelectorAll('.chart > svg')].map(chart => Math.max(...[...chart.querySelectorAll('.area')].map(shape => {"
                                            + " const box = shape.getBoundingClientRect(); return Math.min(box.width, box.height); })))"))
                    .hasSize(6)
                    .allMatch(pixels -> pixels.asDouble() > 10);

            assertThat(column(browser, 8)).containsExactly("1,400", "900", "30");
            click(browser, 4);
            assertThat(column(browser, 4)).containsExactly("16", "8", "4");
            click(browser, 4);
            assertThat(column(browser, 4)).containsExactly("4", "8", "16");
            click(browser, 1);
            assertThat(column(browser, 1)).containsExactly(HOSTILE, "=cmd|' /C calc'!A0", "plain");

            assertThat(browser.evaluate("document.images.length + '/' + document.scripts.length")
                            .asText())
                    .isEqualTo("0/1");
            assertThat(browser.evaluate("document.title").asText()).startsWith(HOSTILE);
            assertThat(browser.requests()).containsExactly(report.toUri().toString());
            assertThat(browser.complaints()).isEmpty();

            browser.open(report, 360);
            assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                    .isLessThanOrEqualTo(360);

            // The checks above can fail: a page that does load an image and log an error is seen to.
            browser.open(Path.of(write("bad.html", "<img src=x onerror=console.error(1)>")), 360);
            assertThat(browser.requests()).hasSize(2);
            assertThat(browser.complaints()).isNotEmpty();
        }
    }

    private Path report() throws IOException {
        List<JobRow> jobs = List.of(
                JobRow.of("plain", 8, 0.8, 200),
                JobRow.of(HOSTILE, 4, 0.8, 10),
                JobRow.of("=cmd|' /C calc'!A0", 16, 0.8, 60));
        String name = Json.mapper().writeValueAsString(HOSTILE);
        try (Trace trace = headroom().read(write("jobs.csv", JobRow.csv(jobs)))) {
            trace.assess(
                    folder.toString(),
                    write(
                            "site.conf",
                            Files.readString(Path.of("../conf/site.example.conf")) + "name = " + name
                                    + "\nprices.currency = \"<b>\""),
                    null);
        }
        return folder.resolve("report.html");
    }

    private static void click(Browser browser, int column) throws Exception {
        browser.evaluate("document.querySelectorAll('#right-sizing th button')[" + column + "].click()");
    }

    private static List<String> column(Browser browser, int column) throws Exception {
        List<String> cells = new ArrayList<>();
        browser.evaluate("[...document.querySelectorAll('#right-sizing tbody tr')].map(row => row.cells[" + column
                        + "].textContent)")
                .forEach(cell -> cells.add(cell.asText()));
        return cells;
    }
}
