package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import picocli.CommandLine;

/** Runs the commands that the README and the manual show, each page in a folder of its own, on generated inputs. */
class ManualTest extends SparkTest {
    private static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```\\w*\\n(.*?)^```");
    private static final Pattern COMMAND = Pattern.compile(
            "(?m)^(?:\\S*bin/(?:headroom|ace)|headroom|SPARK_HOME=\\S+ \\S+|spark-submit .*\\.jar) +(\\w[^#\\n]*)");
    private static final Pattern NEEDS_OTHER_HOSTS = Pattern.compile("^(collect|fetch) |--download|hdfs:");
    private static final List<String> SMALL_STUDY = List.of(
            "--set",
            "flex.calls.single=2",
            "--set",
            "flex.calls.counts=10",
            "--set",
            "flex.calls.draws=1",
            "--set",
            "flex.firm.draws=1");
    private static final List<String> INPUT_OPTIONS = List.of("--input", "--telemetry", "--site", "--config");

    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(PROJECT.resolve("README.md"), PROJECT.resolve("CHANGELOG.md")));
        try (Stream<Path> docs = Files.list(PROJECT.resolve("docs"))) {
            docs.filter(page -> page.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
        return pages;
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        for (Path page : pages()) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(HEADING.matcher(Files.readString(target))
                                    .results()
                                    .map(heading -> heading.group(1)
                                            .toLowerCase(Locale.ROOT)
                                            .replaceAll("[^\\w -]", "")
                                            .replace(' ', '-')))
                            .as("the headings of %s, to which %s links", target, page)
                            .contains(link.group(2));
                }
            }
        }
    }

    @TestFactory
    Stream<DynamicTest> everyCommandWorksAsShown() throws IOException {
        List<Path> pages = pages();
        // StartPagesTest runs these against stand-ins for a cluster.
        pages.removeIf(page -> page.endsWith("start-slurm.md") || page.endsWith("start-kubernetes.md"));
        Map<String, Path> inputs = new ManualInputs(folder.resolve("inputs")).create();
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages) {
            Path work =
                    Files.createDirectories(folder.resolve(page.getFileName().toString()));
            BLOCK.matcher(Files.readString(page))
                    .results()
                    .flatMap(block -> COMMAND.matcher(block.group(1).replaceAll("\\\\\\n\\s*", ""))
                            .results())
                    .map(command -> command.group(1).strip())
                    .forEach(line -> tests.add(DynamicTest.dynamicTest(
                            page.getFileName() + ": " + line, () -> check(line, work, inputs))));
        }
        assertThat(tests).hasSizeGreaterThan(25);
        return tests.stream();
    }

    private static void check(String line, Path work, Map<String, Path> inputs) {
        List<String> words = new ArrayList<>(List.of(line.split(" +")));
        // The demo has a test of its own, and a test must reach no other host.
        if (line.equals("demo") || NEEDS_OTHER_HOSTS.matcher(line).find()) {
            assertThat(new CommandLine(Main.class)
                            .parseArgs(words.toArray(String[]::new))
                            .hasSubcommand())
                    .isTrue();
            return;
        }
        for (int i = 1; i < words.size(); i++) {
            String word = words.get(i);
            String option = words.get(i - 1);
            if (option.equals("--output")
                    || (option.equals("--jobs") && word.contains("."))
                    || Files.exists(work.resolve(word))) {
                words.set(i, work.resolve(word).toString());
            } else if (INPUT_OPTIONS.contains(option) || word.contains(".json")) {
                words.set(i, inputs.getOrDefault(word, PROJECT.resolve(word)).toString());
            }
        }
        if (words.get(0).equals("flex")) {
            words.addAll(SMALL_STUDY);
        }
        if (words.get(0).equals("simulate")) {
            words.addAll(List.of("--set", "simulate.offer.draws=3"));
        }
        CliRun run = CliRun.of(words.toArray());
        assertThat(run.exitCode()).as(run.err()).isIn(line.contains("--limit") ? List.of(0, 3) : List.of(0));
    }
}
