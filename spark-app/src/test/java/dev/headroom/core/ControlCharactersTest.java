package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TableFile;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ControlCharactersTest extends SparkTest {
    private static final String NAME = "a\u001B[2J\u009B\u007F\u202E\\b";

    @Test
    void jsonEscapesThemAndKeepsTheValue() throws IOException {
        String json = Json.pretty(NAME);

        assertThat(json).matches("[ -~]+\n");
        assertThat(Json.mapper().readTree(json).asText()).isEqualTo(NAME);
    }

    @Test
    void aTerminalGetsOnlyLineEnds() {
        assertThat(Text.withoutControls("a\u001B[2J\r\u009B\nb")).isEqualTo("a?[2J??\nb");
    }

    private record Named(String name) {}

    @Test
    void aCsvHasNone() throws IOException {
        try (SparkScope scope = new SparkScope(spark());
                Outputs outputs = new Outputs(scope.storage())) {
            TableFile.write(
                    scope.records(Named.class, List.of(new Named(NAME + "\n"))),
                    outputs,
                    scope.storage().path(folder.resolve("out.csv").toString()));
            outputs.commit();
        }

        assertThat(folder.resolve("out.csv")).hasContent("name\na?[2J???\\b?");
    }
}
