package dev.headroom.result;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A public trace's published figures beside those measured on an input. docs/traces.md defines the fields. A store
 * holds one recipe, so the other's figures are null.
 *
 * @param reproduced whether the input is the full release and every figure agrees
 * @param reasons why it is not reproduced; empty if it is
 * @param recipe what is known of how the published figures were worked out
 * @param funnel from the rows in the files to the analyzed jobs
 * @param filters a fixed set of other ways to choose the jobs; none of them counts towards {@code reproduced}
 * @param study null unless a flexibility study of the trace is published, and the input has its cluster and months
 */
public record ValidationResult(
        int formatVersion,
        String dataset,
        String title,
        boolean reproduced,
        List<String> reasons,
        boolean fullRelease,
        boolean synthetic,
        String publishedBy,
        String recipe,
        List<Figure> figures,
        List<FileRows> files,
        List<Step> funnel,
        List<Filter> filters,
        List<String> warnings,
        @Nullable PublishedStudy study)
        implements Result {

    /**
     * One field of an {@link AceResult} or of a {@link Filter}.
     *
     * @param published text, so that it keeps its digits
     * @param agrees whether the published recipe's figure, rounded to those digits, is the same
     * @param reading where the publishers do not define their figure, what we take it to be; it then counts for no verdict
     */
    public record Figure(
            String field,
            String published,
            @Nullable Double publishedRecipe,
            @Nullable Double defaultRecipe,
            boolean agrees,
            @Nullable String reading) {}

    /** The data rows in the files of one name, in the full release and in the input. */
    public record FileRows(String file, long releaseRows, long inputRows) {}

    /** How many rows or jobs are left at one step under each recipe. */
    public record Step(
            String step,
            @Nullable Long publishedRecipe,
            @Nullable Long defaultRecipe) {}

    /** The figures of the measured jobs that one filter keeps. */
    public record Filter(
            String filter,
            long jobsAnalyzed,
            @Nullable Double gpuEfficiencyScore,
            @Nullable Double gpuEfficiencyRate,
            double gpuHoursRequested,
            double gpuHoursUsed,
            @Nullable Double medianUtilization,
            @Nullable Double zeroJobsPct,
            @Nullable Double underMinuteJobsPct,
            long jobsUnderSixtyPct) {}

    /**
     * A published flexibility study beside ours. Its figures are approximate, so they count for no verdict.
     *
     * @param from the start of our first horizon, and {@code to} the end of our last
     */
    public record PublishedStudy(
            String publishedBy, String cluster, Instant from, Instant to, int horizons, List<CallFigure> figures) {}

    /** The median size of one call in a horizon, or the mean of several, as in a {@link FlexResult}. */
    public record CallFigure(
            int calls,
            String publishedNormalized,
            String publishedRelative,
            @Nullable Double normalized,
            @Nullable Double relative) {}
}
