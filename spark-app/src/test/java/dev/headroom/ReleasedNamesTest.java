package dev.headroom;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaType;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import dev.headroom.cli.Main;
import dev.headroom.core.DefaultsText;
import dev.headroom.core.InputException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The list in the resources holds the names that the Javadoc and the manual show, which programs may rely on. */
class ReleasedNamesTest {
    private static final Path LIST = Path.of("src/test/resources/released/names.txt");
    private static final Set<String> INHERITED = Set.of("equals", "hashCode", "toString", "values", "valueOf");

    private static Set<String> names() {
        Stream<String> members = ArchitectureTest.CLASSES.stream()
                .filter(PublicApiTest::isApi)
                .flatMap(type -> Stream.<JavaMember>concat(type.getMethods().stream(), type.getFields().stream()))
                .filter(member -> PublicApiTest.isPromised(member) && !INHERITED.contains(member.getName()))
                .map(ReleasedNamesTest::signature);
        // The constructors of results are not promised; the exception's are, with its name and its parent.
        Stream<String> exception = ArchitectureTest.CLASSES.get(InputException.class).getConstructors().stream()
                .filter(PublicApiTest::isPromised)
                .map(made -> "java " + made.getFullName().replace(".<init>", "") + " extends "
                        + InputException.class.getSuperclass().getSimpleName());
        Stream<String> commands = new CommandLine(Main.class)
                .getSubcommands().entrySet().stream()
                        .flatMap(command -> command.getValue().getCommandSpec().optionsMap().keySet().stream()
                                .map(option -> "command " + command.getKey() + " " + option));
        Stream<String> settings = keys(
                        "",
                        ConfigFactory.parseString(DefaultsText.of(null))
                                .resolve()
                                .root())
                .map(key -> "setting " + key);
        return Stream.of(members, exception, commands, settings)
                .flatMap(Function.identity())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String signature(JavaMember member) {
        String signature = member.getOwner().getName() + "." + member.getName();
        if (member instanceof JavaMethod method) {
            signature += method.getParameterTypes().stream()
                            .map(JavaType::getName)
                            .collect(Collectors.joining(", ", "(", "): "))
                    + method.getReturnType().getName();
        }
        return "java "
                + signature
                        .replaceAll("\\b(java|dev|org)(\\.[a-z]+)+\\.(?=[A-Z])", "")
                        .replace('$', '.');
    }

    private static Stream<String> keys(String prefix, ConfigObject group) {
        return group.entrySet().stream()
                .flatMap(entry -> entry.getValue() instanceof ConfigObject inner && !inner.containsKey("*")
                        ? keys(prefix + entry.getKey() + ".", inner)
                        : Stream.of(prefix + entry.getKey()));
    }

    /** The manual shows a setting in a block of HOCON by its last part alone. */
    private static String lastPart(String name) {
        return name.replaceAll(".*[ .]", "");
    }

    private static Set<String> wordsOfTheManual() throws IOException {
        StringBuilder text = new StringBuilder(Files.readString(Path.of("../README.md")));
        try (DirectoryStream<Path> pages = Files.newDirectoryStream(Path.of("../docs"), "*.md")) {
            for (Path page : pages) {
                text.append(Files.readString(page));
            }
        }
        return Pattern.compile("(?s)```.*?```|`[^`]*`")
                .matcher(text)
                .results()
                .flatMap(code -> Stream.of(code.group().split("[^\\w-]+")))
                .collect(Collectors.toSet());
    }

    @Test
    void everyListedNameIsKeptAndEveryNewlyShownOneIsListed() throws IOException {
        Set<String> found = names();
        Set<String> words = wordsOfTheManual();
        List<String> shown = found.stream()
                .filter(name -> name.startsWith("java ") || words.contains(lastPart(name)))
                .toList();
        Files.write(Path.of("target/names.txt"), shown);
        List<String> listed = Files.readAllLines(LIST);

        assertThat(listed.stream().filter(name -> !found.contains(name)))
                .as("released, and now gone")
                .isEmpty();
        assertThat(shown.stream().filter(name -> !listed.contains(name)))
                .as("new: keep it internal, or promise it by adding its line of target/names.txt to " + LIST)
                .isEmpty();
    }
}
