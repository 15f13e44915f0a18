package dev.headroom.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.RealData;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replays every note through one real spark-shell, with a stand-in for Zeppelin's {@code z}. */
class NotebooksIT {
    private static final Path RESOURCES = Program.PROJECT.resolve("spark-app/src/test/resources/zeppelin");
    private static final Path NOTEBOOKS = Program.PROJECT.resolve("notebooks");
    private static final Note BROKEN = Note.read(RESOURCES.resolve("broken.zpln"));

    private static List<Note> notes;
    private static String output;

    @BeforeAll
    static void replayOnGeneratedData(@TempDir Path folder) throws IOException, InterruptedException {
        try (Stream<Path> files = Files.list(NOTEBOOKS)) {
            notes = files.filter(file -> file.toString().endsWith(".zpln"))
                    .sorted()
                    .map(Note::read)
                    .toList();
        }
        output = replay(
                SparkHome.all().get(0),
                Stream.concat(notes.stream(), Stream.of(BROKEN)).toList(),
                Map.of(),
                folder);
        Files.writeString(Program.JAR.resolveSibling("notebooks.log"), output);
    }

    private static String replay(SparkHome spark, List<Note> played, Map<String, Object> answers, Path folder)
            throws IOException, InterruptedException {
        Properties forms = new Properties();
        answers.forEach((form, answer) -> forms.setProperty(form, answer.toString()));
        try (OutputStream out = Files.newOutputStream(folder.resolve("forms.properties"))) {
            forms.store(out, null);
        }
        Files.copy(RESOURCES.resolve("z.scala"), folder.resolve("z.scala"));
        List<String> script = new ArrayList<>(List.of(":paste z.scala"));
        for (Note note : played) {
            for (Note.Paragraph paragraph : note.paragraphs()) {
                // Like Zeppelin, :paste compiles and runs a paragraph as a whole.
                String file = paragraph.id() + ".scala";
                Files.writeString(
                        folder.resolve(file), paragraph.scala() + "\nz.mark(\"end\", \"" + paragraph.id() + "\")\n");
                script.addAll(List.of("z.mark(\"begin\", \"" + paragraph.id() + "\")", ":paste " + file));
            }
        }
        Files.write(folder.resolve("replay.scala"), script);
        List<String> settings = Stream.of(
                        "spark.ui.enabled=false",
                        "spark.ui.showConsoleProgress=false",
                        "spark.driver.host=127.0.0.1",
                        "spark.sql.catalogImplementation=in-memory",
                        "spark.jars=" + Program.JAR.toUri())
                .flatMap(setting -> Stream.of("--conf", setting))
                .toList();
        return spark.start(folder, "spark-shell", "--master", "local[2]", settings, "-I", "replay.scala")
                .succeed();
    }

    /** The reverse order shows that no note leans on an earlier one. Real traces lack what some tables show. */
    @Test
    void theNotesRunBackwardsOnRealTracesAndTheLatestSpark(@TempDir Path folder)
            throws IOException, InterruptedException {
        List<SparkHome> sparks = SparkHome.all();
        List<Note> backwards = new ArrayList<>(notes);
        Collections.reverse(backwards);
        Map<String, Object> answers = Map.of(
                "Job records or store",
                RealData.folder("philly"),
                "GPUs in the cluster, unless the records state it",
                2490,
                "By",
                "user",
                "Cluster",
                "",
                "CPU jobs up to this date",
                "2022-01-17",
                "Compare by",
                "month",
                "Philly",
                RealData.folder("philly"),
                "GPU trace or store",
                RealData.folder("helios-venus"),
                "CPU trace or store",
                RealData.folder("swf/theta_2022.swf"));

        String shown = replay(sparks.get(sparks.size() - 1), backwards, answers, folder);

        Files.writeString(Program.JAR.resolveSibling("notebooks-real.log"), shown);
        assertThat(notes)
                .allSatisfy(note -> assertThat(note.faults(shown)).allMatch(fault -> fault.endsWith("shows no rows")));
        assertThat(shown).contains("@@ row philly\t0.5487", "helios-venus (GPU jobs)\n");
    }

    @Test
    void everyParagraphRunsAndFillsItsChart() {
        assertThat(notes)
                .hasSize(5)
                .allSatisfy(note -> assertThat(note.faults(output)).isEmpty());
    }

    @Test
    void everyNoteSaysThatItsDataIsSynthetic() {
        assertThat(notes).allSatisfy(note -> assertThat(note.part(output)).contains("This is synthetic data."));
    }

    @Test
    void theTourGivesTheFiguresThatItsTextWorksOut() {
        assertThat(notes.get(0).part(output)).contains("score 0.633, rate 0.847");
    }

    @Test
    void filesAreNamedAsZeppelinFindsThem() {
        assertThat(notes)
                .allSatisfy(note -> assertThat(NOTEBOOKS.resolve(note.name() + "_" + note.id() + ".zpln"))
                        .exists());
    }

    @Test
    void aBrokenParagraphFailsTheReplay() {
        assertThat(BROKEN.faults(output))
                .satisfiesExactly(
                        fault -> assertThat(fault).contains("does_not_compile failed", "analyse is not a member"),
                        fault -> assertThat(fault).contains("throws failed", "missing.csv"),
                        fault -> assertThat(fault).isEqualTo("wrong_chart charts score as column 0 of [id]"));
    }
}
