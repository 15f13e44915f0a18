package dev.headroom.tools.generate;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a writer knows of the trace that it wrote.
 *
 * @param publishedRecipe the truth under {@code --recipe published}, where that differs
 * @param facts further sizes and counts of quirks, such as {@code telemetry_rows}
 */
record TrueAnswers(
        Truth truth, @Nullable Truth publishedRecipe, int capacity, long jobRows, Map<String, Number> facts) {}
