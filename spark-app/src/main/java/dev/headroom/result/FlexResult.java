package dev.headroom.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.headroom.core.Internal;
import dev.headroom.core.Warning;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How much power could be given back to the grid. The fields are those of {@code flex.json}, which
 * docs/flexibility.md defines. Null is undefined or not asked for.
 *
 * @param singleCall that of the first study
 * @param multiCall that of the first study
 * @param studies one for each cluster and kind of job, never none: GPU before CPU, the busiest first
 * @param relativeTimes whether times count from an arbitrary origin
 * @param assumptions what must be said beside any of these figures
 * @param period that the studied records cover; null in a file of the first release
 */
public record FlexResult(
        int formatVersion,
        FlexSingleCall singleCall,
        List<FlexMultiCall> multiCall,
        List<FlexStudy> studies,
        boolean synthetic,
        boolean relativeTimes,
        List<String> assumptions,
        List<String> warnings,
        // An assessment words these again, with or without pseudonyms. Earlier releases did not store them.
        @Internal @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        List<Warning> warningData,

        Map<String, Object> settings,
        @Nullable DataPeriod period)
        implements Result {
    @Internal
    public FlexResult {}
}
