package dev.headroom;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The published JSON Schemas of the result files, in docs/schemas. */
public final class Schemas {
    private static final Path FOLDER = Path.of("..", "docs", "schemas");
    private static final String BASE = "file:///schemas/";
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            builder -> builder.schemas(
                    address -> address.startsWith(BASE) ? read(address.substring(BASE.length())) : null));

    private Schemas() {}

    /** What {@code NAME.schema.json} finds wrong with a document. */
    public static List<String> violations(String name, String json) {
        return REGISTRY
                .getSchema(SchemaLocation.of(BASE + name + ".schema.json"))
                .validate(json, InputFormat.JSON)
                .stream()
                .map(Object::toString)
                .toList();
    }

    private static String read(String file) {
        try {
            return Files.readString(FOLDER.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
