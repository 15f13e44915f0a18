package dev.headroom.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.model.Provenance;
import dev.headroom.result.WriteMode;
import dev.headroom.store.FailingFileSystem.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Commits of small files that stand for tables, without Spark. */
class CommitTest {
    @TempDir
    private Path folder;

    private final Storage storage = new Storage(new Configuration());

    @BeforeEach
    void install() {
        FailingFileSystem.install(storage.configuration());
    }

    @AfterEach
    void mend() {
        FailingFileSystem.mend();
    }

    private org.apache.hadoop.fs.Path local(Path store) {
        return storage.path(store.toString());
    }

    /** Replaces the jobs, and keeps the samples of the first commit. */
    private List<Warning> append(org.apache.hadoop.fs.Path root, String jobs) {
        try (Commit commit = new Commit(storage, root, WriteMode.APPEND)) {
            return land(commit, root, jobs);
        }
    }

    private List<Warning> land(Commit commit, org.apache.hadoop.fs.Path root, String jobs) {
        try {
            List<Part> samples = commit.generation() > 1
                    ? Manifest.read(storage, root, commit.generation() - 1).parts(Manifest.SAMPLES)
                    : List.of(write(commit, root, Manifest.sampleFolder("2026-03"), "samples"));
            return commit.publish(new Manifest(
                    Manifest.FORMAT_VERSION,
                    commit.generation(),
                    Map.of(Manifest.JOBS, List.of(write(commit, root, Manifest.JOBS, jobs)), Manifest.SAMPLES, samples),
                    Json.mapper().readValue("{\"ingestions\": [], \"join_warnings\": []}", Provenance.class),
                    null,
                    null,
                    null));
        } catch (IOException | InputException e) {
            throw commit.explain(e);
        }
    }

    private Part write(Commit commit, org.apache.hadoop.fs.Path root, String table, String text) throws IOException {
        String name = commit.pathPrefixes().apply(table) + UUID.randomUUID() + ".parquet";
        storage.write(new org.apache.hadoop.fs.Path(root, name), out -> out.write(text.getBytes(UTF_8)));
        return new Part(name, text.length(), 1);
    }

    /** The jobs of a generation, all of whose files must be there. */
    private String jobs(Path store, int generation) throws IOException {
        Manifest manifest = Manifest.read(storage, local(store), generation);
        assertThat(store.resolve(manifest.parts(Manifest.SAMPLES).get(0).path()))
                .hasContent("samples");
        return Files.readString(
                store.resolve(manifest.parts(Manifest.JOBS).get(0).path()));
    }

    private static List<String> contents(Path store, String pattern) throws IOException {
        List<String> found = new ArrayList<>();
        try (Stream<Path> all = Files.walk(store)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                if (store.relativize(file).toString().matches(pattern)) {
                    found.add(Files.readString(file));
                }
            }
        }
        return found;
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void aFaultAtAnyStepLeavesAWholeStoreAndATrueAnswer(Fault fault) throws IOException {
        Set<String> outcomes = new HashSet<>();
        boolean faultCame = true;
        for (int step = 1; faultCame; step++) {
            Path store = folder.resolve("store" + step);
            append(local(store), "first");
            append(local(store), "second");
            String failure = "";
            List<Warning> warnings = List.of();
            FailingFileSystem.failAt(step, ".*", fault);
            try {
                warnings = append(storage.path("failing://" + store), "third");
            } catch (InputException e) {
                failure = e.getMessage();
            }
            faultCame = FailingFileSystem.mend();

            int generation = Manifest.latestGeneration(storage, local(store));
            String latest = jobs(store, generation);
            outcomes.add(latest);
            if (!failure.startsWith("cannot tell whether")) {
                assertThat(latest).as("step %d: %s", step, failure).isEqualTo(failure.isEmpty() ? "third" : "second");
            }
            assertThat(jobs(store, 2)).as("what a reader has open").isEqualTo("second");
            List<String> shown = contents(store, "run-[^/]*/jobs/.*");
            assertThat(shown).as("step %d", step).isIn(List.of(), List.of("second"), List.of(latest));
            if (failure.isEmpty() && warnings.isEmpty()) {
                assertThat(shown).as("step %d", step).containsExactly("third");
            }

            assertThat(append(local(store), "last")).isEmpty();
            assertThat(contents(store, "table-files/.*")).containsExactlyInAnyOrder("samples", latest, "last");
            assertThat(contents(store, "\\.?run-.*")).containsExactlyInAnyOrder("samples", "last");
        }
        assertThat(outcomes).containsExactlyInAnyOrder("second", "third");
    }

    @Test
    void aFirstCommitThatWasCutOffAtAnyStepCanBeRunAgain() throws IOException {
        boolean faultCame = true;
        for (int step = 1; faultCame; step++) {
            Path store = folder.resolve("store" + step);
            FailingFileSystem.failAt(step, ".*", Fault.CUT_OFF);
            try {
                append(storage.path("failing://" + store), "first");
            } catch (InputException e) {
                assertThat(e).hasMessageContaining("the disk failed");
            }
            faultCame = FailingFileSystem.mend();

            append(local(store), "again");
            assertThat(jobs(store, Manifest.latestGeneration(storage, local(store))))
                    .isEqualTo("again");
        }
    }

    @Test
    void twoManifestsAreKeptAndASlowRunCannotTakeTheNameOfARemovedOne() throws IOException {
        try (Commit slow = new Commit(storage, local(folder), WriteMode.CREATE)) {
            for (int i = 1; i <= 5; i++) {
                append(local(folder), "jobs " + i);
            }
            assertThatThrownBy(() -> land(slow, local(folder), "slow")).hasMessageContaining("another run committed");
        }
        assertThat(Manifest.generations(storage, local(folder))).containsExactly(4, 5);
        assertThat(contents(folder, "table-files/.*")).containsExactlyInAnyOrder("samples", "jobs 4", "jobs 5");
    }
}
