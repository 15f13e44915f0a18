package dev.headroom.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.headroom.core.Json;
import dev.headroom.model.Ingestion;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a DataFrame that Headroom made is synthetic, and how its times are to be read. It is kept in a column's
 * metadata, which survives filters and joins.
 */
public record FrameOrigin(
        boolean synthetic, boolean relativeTimes, @Nullable String zone) {
    private static final String KEY = "headroom.origin";

    static FrameOrigin of(List<Ingestion> ingestions) {
        return new FrameOrigin(
                ingestions.stream().anyMatch(Ingestion::synthetic),
                ingestions.stream().anyMatch(Ingestion::relativeTimes),
                ingestions.stream()
                        .map(Ingestion::zone)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    Dataset<Row> mark(Dataset<Row> frame, String column) {
        String text = Json.mapper().valueToTree(this).toString();
        return frame.withMetadata(
                column, new MetadataBuilder().putString(KEY, text).build());
    }

    public static Optional<FrameOrigin> of(StructField column) {
        try {
            return column.metadata().contains(KEY)
                    ? Optional.of(Json.mapper().readValue(column.metadata().getString(KEY), FrameOrigin.class))
                    : Optional.empty();
        } catch (JsonProcessingException e) {
            throw Json.fault("the metadata of the column " + column.name(), e);
        }
    }
}
