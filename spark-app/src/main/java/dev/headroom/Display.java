package dev.headroom;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.report.AceSummary;
import dev.headroom.report.AssessmentPage;
import dev.headroom.report.ComparisonPage;
import dev.headroom.report.FlexPage;
import dev.headroom.report.JobPage;
import dev.headroom.report.NotebookView;
import dev.headroom.report.SimulationPage;
import dev.headroom.report.ValidationSummary;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.Comparison;
import dev.headroom.result.FlexResult;
import dev.headroom.result.JobReport;
import dev.headroom.result.Result;
import dev.headroom.result.Simulation;
import dev.headroom.result.ValidationResult;
import java.sql.Timestamp;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Headroom's own charts and tables as HTML, for any notebook. Under each stands what data it shows, and whether that is
 * synthetic. A null is shown as unknown, never as zero. A DataFrame may have up to 2,000 rows.
 *
 * <pre>{@code
 * println("%html " + Display.of(ace, "jobs.csv").bars("By size", frame.select("name", "gpu_hours_wasted")))
 * }</pre>
 */
public final class Display {
    private static final int MOST_ROWS = 2000;

    private final Result result;
    private final NotebookView view;

    private Display(Result result, String origin) {
        this.result = result;
        view = new NotebookView(origin, result.synthetic());
    }

    /**
     * For a result, and the tables that come from it or from its trace.
     *
     * @param origin the data's name, such as its path; may be empty
     */
    public static Display of(Result result, String origin) {
        return new Display(result, origin);
    }

    /** What to show in place of a figure that could not be given. */
    public static String refusal(InputException fault) {
        return NotebookView.refusal(String.valueOf(fault.getMessage()));
    }

    /** The result as its command shows it: the page with its charts where it has one, else the summary. */
    public String html() {
        if (result instanceof Assessment assessment) {
            return view.page(AssessmentPage.of(assessment));
        }
        if (result instanceof JobReport job) {
            return view.page(JobPage.of(job));
        }
        if (result instanceof Comparison comparison) {
            return view.page(ComparisonPage.of(comparison));
        }
        if (result instanceof FlexResult study) {
            return view.page(FlexPage.of(study));
        }
        if (result instanceof Simulation simulation) {
            return view.page(SimulationPage.of(simulation));
        }
        return view.summary(summary(), warningTexts(List.of()));
    }

    private String summary() {
        if (result instanceof AceResult ace) {
            return AceSummary.of(ace);
        }

        return result instanceof ValidationResult validation ? ValidationSummary.of(validation) : result.toJson();
    }

    /** The result's warnings. */
    public String warnings() {
        return warnings(List.of());
    }

    /** The same, followed by other sentences, such as a study's assumptions. */
    public String warnings(List<String> more) {
        return view.warnings(warningTexts(more));
    }

    private List<String> warningTexts(List<String> more) {
        return Stream.concat(result.warnings().stream(), more.stream()).toList();
    }

    /** The first column names the categories, and each other one is a series of numbers. */
    public String bars(String title, Dataset<Row> rows) {
        return view.bars(title, cells(requireSeries(rows)));
    }

    /**
     * The first column holds times (drawn in UTC), numbers or categories, and each other one is a series of numbers. A
     * line breaks at a null, and where times lack a row at their usual step.
     */
    public String lines(String title, Dataset<Row> rows) {
        return view.lines(title, cells(requireSeries(rows)));
    }

    /** Any columns, in the DataFrame's order. */
    public String table(String title, Dataset<Row> rows) {
        return view.table(title, cells(rows));
    }

    private static Dataset<Row> requireSeries(Dataset<Row> rows) {
        StructField[] columns = rows.schema().fields();
        if (columns.length < 2) {
            throw new InputException("a chart needs a column of categories and at least one of numbers");
        }
        for (int i = 1; i < columns.length; i++) {
            if (!(columns[i].dataType() instanceof NumericType)) {
                throw new InputException("cannot chart the column " + Text.quote(columns[i].name())
                        + ": only the first column may hold something other than numbers");
            }
        }
        return rows;
    }

    private static NotebookView.Cells cells(Dataset<Row> frame) {
        List<Row> rows = InputException.unwrapping(() -> frame.takeAsList(MOST_ROWS + 1));
        if (rows.size() > MOST_ROWS) {
            throw new InputException("cannot show over " + Text.count(MOST_ROWS, "row") + "; group or limit them");
        }
        return new NotebookView.Cells(
                List.of(frame.columns()), rows.stream().map(Display::values).toList());
    }

    private static @Nullable Object[] values(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> row.get(i) instanceof Timestamp time ? time.toInstant() : row.get(i))
                .toArray();
    }
}
