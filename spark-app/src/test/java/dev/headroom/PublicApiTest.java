package dev.headroom;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.headroom.core.InputException;
import dev.headroom.core.Internal;
import dev.headroom.core.Settings;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A type in a public signature is promised with it, so only those of the API, Java and Spark may stand there. */
public class PublicApiTest {
    private static final Set<String> PACKAGES = Set.of("dev.headroom", "dev.headroom.result");

    /** Shows that the check can fail. */
    public interface Leaky {
        List<Settings> leaked();

        @Internal
        Settings marked();
    }

    @Test
    void signaturesExposeNoInternalType() {
        assertThat(ArchitectureTest.CLASSES.stream()
                        .filter(PublicApiTest::isApi)
                        .map(JavaClass::getSimpleName))
                .contains("Headroom", "Trace", "AceResult", "InputException");
        assertThat(leaks(ArchitectureTest.CLASSES)).isEmpty();
    }

    @Test
    void aLeakInsideATypeArgumentIsFound() {
        assertThat(leaks(new ClassFileImporter().importClasses(Leaky.class)))
                .containsExactly(Leaky.class.getName() + ".leaked() exposes dev.headroom.core.Settings");
    }

    private static List<String> leaks(JavaClasses classes) {
        return classes.stream()
                .filter(PublicApiTest::isApi)
                .flatMap(type -> Stream.concat(
                        leaks(
                                type.getName(),
                                Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())),
                        type.getMembers().stream()
                                .filter(PublicApiTest::isPromised)
                                .flatMap(member -> leaks(member.getFullName(), signature(member)))))
                .toList();
    }

    private static Stream<String> leaks(String place, Stream<? extends JavaType> types) {
        return types.flatMap(type -> type.getAllInvolvedRawTypes().stream())
                .filter(type -> !(type.isPrimitive()
                        || isApi(type)
                        || type.getName().matches("(java|org\\.apache\\.spark\\.sql)\\..*")))
                .map(type -> place + " exposes " + type.getName());
    }

    private static Stream<? extends JavaType> signature(JavaMember member) {
        if (member instanceof JavaCodeUnit code) {
            return Stream.of(List.of(code.getReturnType()), code.getParameterTypes(), code.getExceptionTypes())
                    .flatMap(List::stream);
        }
        return Stream.of(((JavaField) member).getType());
    }

    static boolean isPromised(JavaMember member) {
        return isVisible(member) && !member.isAnnotatedWith(Internal.class);
    }

    static boolean isApi(JavaClass type) {
        return type.isEquivalentTo(InputException.class)
                || (PACKAGES.contains(type.getPackageName()) && isVisible(type));
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
