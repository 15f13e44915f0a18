package dev.headroom.system;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A Zeppelin note, and what its paragraphs must show when they are replayed. */
record Note(String name, String id, List<Paragraph> paragraphs) {
    /** Such as ${Jobs=10,10|25|100}, whose default is 10. */
    private static final Pattern SQL_FORM = Pattern.compile("\\$\\{[^=}]+=([^,}]*)[^}]*}");

    /** One that runs on Spark; {@code graph} is Zeppelin's description of its chart, if it has one. */
    record Paragraph(String id, String scala, JsonNode graph) {
        /** The shell goes on after an error, so only the closing marker shows success. */
        List<String> faults(String output) {
            String shown = between(output, "@@ begin " + id + "\n");
            if (!shown.contains("@@ end " + id + "\n")) {
                return List.of(id + " failed:\n" + shown);
            }
            List<List<String>> header = cells(shown, "@@ table ");
            List<List<String>> rows = cells(shown, "@@ row ");
            if (rows.isEmpty() && !(header.isEmpty() && graph.isMissingNode())) {
                return List.of(id + " shows no rows");
            }
            List<String> faults = new ArrayList<>();
            for (JsonNode column : graph.findParents("index")) {
                String name = column.path("name").asText();
                int index = column.path("index").asInt();
                if (header.get(0).indexOf(name) != index) {
                    faults.add(id + " charts " + name + " as column " + index + " of " + header.get(0));
                } else if (rows.stream().anyMatch(row -> row.get(index).equals("null"))) {
                    faults.add(id + " charts an unknown " + name);
                }
            }
            return faults;
        }

        private static List<List<String>> cells(String shown, String marker) {
            return shown.lines()
                    .filter(line -> line.startsWith(marker))
                    .map(line -> List.of(line.substring(marker.length()).split("\t", -1)))
                    .toList();
        }
    }

    static Note read(Path file) {
        try {
            return of(Json.mapper().readTree(file.toFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Note of(JsonNode note) {
        List<Paragraph> paragraphs = new ArrayList<>();
        for (JsonNode paragraph : note.required("paragraphs")) {
            String[] text = paragraph.required("text").asText().split("\n", 2);
            if (!text[0].equals("%md")) {
                paragraphs.add(new Paragraph(
                        paragraph.required("id").asText(),
                        scala(text[0], text[1]),
                        paragraph.at("/config/results/0/graph")));
            }
        }
        return new Note(note.required("name").asText(), note.required("id").asText(), paragraphs);
    }

    private static String scala(String interpreter, String body) {
        return switch (interpreter) {
            case "%spark" -> body;
            case "%spark.sql" ->
                "z.show(spark.sql(\"\"\"" + SQL_FORM.matcher(body).replaceAll("$1") + "\"\"\"))";
            default -> throw new IllegalArgumentException("cannot replay " + interpreter);
        };
    }

    List<String> faults(String output) {
        return paragraphs.stream()
                .flatMap(paragraph -> paragraph.faults(output).stream())
                .toList();
    }

    /** What this note's paragraphs printed. */
    String part(String output) {
        return String.join(
                "",
                paragraphs.stream()
                        .map(paragraph -> between(output, "@@ begin " + paragraph.id() + "\n"))
                        .toList());
    }

    private static String between(String output, String begin) {
        int from = output.indexOf(begin);
        int to = output.indexOf("@@ begin ", from + 1);
        return from < 0 ? "" : output.substring(from, to < 0 ? output.length() : to);
    }
}
