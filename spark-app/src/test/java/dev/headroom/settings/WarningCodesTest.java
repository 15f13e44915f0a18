package dev.headroom.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.WarningCode;
import dev.headroom.core.Wording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class WarningCodesTest {
    private static final List<WarningCode> CODES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.headroom").stream()
                    .filter(type -> type.isEnum() && type.isAssignableTo(WarningCode.class))
                    .flatMap(type -> Stream.of(type.reflect().getEnumConstants()))
                    .map(WarningCode.class::cast)
                    .toList();

    @Test
    void everyCodeIsListedOnce() {
        assertThat(WarningCodes.ALL)
                .doesNotHaveDuplicates()
                .containsExactlyInAnyOrderElementsOf(
                        CODES.stream().map(WarningCode::code).toList());
    }

    @Test
    void everyWarningCanBeWorded() {
        for (WarningCode code : CODES) {
            Object[] hosts = Collections.nCopies(
                            StringUtils.countMatches(code.template(), "{}"), Message.host("secret"))
                    .toArray();
            assertThat(Wording.of(Settings.defaults().passedOn(true))
                            .of(List.of(code.of(hosts).example(Message.job("secret")))))
                    .singleElement()
                    .asString()
                    .contains(" [" + code.code() + "]")
                    .doesNotContain("secret", "{");
        }
    }

    @Test
    void everySettingThatAMessageNamesExists() throws IOException {
        Pattern named = Pattern.compile("\\{([a-z]+(?:\\.[a-z-]+)+)\\}|Message\\.setting\\(\"([^\"]+)\"");
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                named.matcher(Files.readString(file))
                        .results()
                        .map(found -> found.group(1) != null ? found.group(1) : found.group(2))
                        .forEach(key -> assertThatCode(() -> Settings.defaults().with(key, "x"))
                                .as("%s", file)
                                .doesNotThrowAnyException());
            }
        }
    }
}
