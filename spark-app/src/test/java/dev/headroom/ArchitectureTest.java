package dev.headroom;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.headroom.core.Internal;
import dev.headroom.core.Settings;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import scala.Tuple2;

class ArchitectureTest {
    /** Data flows one way: a package may use only those before it. The empty name is the facade. */
    private static final List<String> LAYERS = List.of(
            "core",
            "result",
            "model",
            "distributed",
            "store",
            "ingest.files",
            "ingest.text",
            "fleet",
            "ingest.format",
            "ingest.join",
            "ingest",
            "analysis.advice",
            "analysis.efficiency",
            "analysis.energy",
            "analysis.assessment",
            "analysis.compare",
            "analysis.routine",
            "grid.replay.policy",
            "grid.replay",
            "grid.solver",
            "grid.workload",
            "grid.study",
            "grid.offer",
            "report",
            "tools.datasets",
            "tools.collect",
            "tools.generate",
            "settings",
            "",
            "routine",
            "cli");

    static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/test/"))
            .importPackages("dev.headroom");

    @Test
    void packagesUseOnlyThoseBeforeThem() {
        List<String> backwards = CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.headroom"))
                .filter(use -> layer(use.getTargetClass()) > layer(use.getOriginClass()))
                .map(use -> use.getDescription())
                .toList();
        assertThat(backwards).isEmpty();
    }

    private static int layer(JavaClass type) {
        String name = type.getPackageName().replaceFirst("^dev\\.headroom\\.?", "");
        return IntStream.range(0, LAYERS.size())
                .filter(i -> name.equals(LAYERS.get(i)) || name.startsWith(LAYERS.get(i) + "."))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " has no place among the layers"));
    }

    /** A read anywhere else would find a bad value only once the work is under way. */
    @Test
    void onlySettingsRecordsReadSettingsByKey() {
        // These are named for what they do with their settings. SettingsCheck reaches each, or all its keys.
        Set<String> alsoRecords = Set.of(
                "JobSelection",
                "PowerModel",
                "Privacy",
                "Grade",
                "Pace",
                "Cool",
                "Core",
                "Flux",
                "ScoreScales",
                "LimitTotals",
                "Wording",
                "WarningCodes",
                "SettingFiles");
        Set<String> readNoValue = Set.of(
                "defaults",
                "parse",
                "place",
                "zone",
                "describe",
                "invalid",
                "isChosen",
                "provisional",
                "isProvisional",
                "forApi",
                "passedOn",
                "requireTogether");
        List<String> readers = CLASSES.get(Settings.class).getCodeUnitAccessesToSelf().stream()
                .filter(use -> !use.getName().startsWith("with") && !readNoValue.contains(use.getName()))
                .map(use -> use.getOriginOwner().getName().replaceAll(".*\\.|\\$.*", ""))
                .distinct()
                .toList();
        assertThat(readers)
                .contains("FlexSettings")
                .allMatch(name -> name.endsWith("Settings") || alsoRecords.contains(name));
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void aNameFindsOneClass() {
        assertThat(CLASSES.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    /** Users' notes and scripts say {@code import dev.headroom._}, which brings in the packages too. */
    @Test
    void noPackageHidesWhatAScalaShellDefines() {
        assertThat(CLASSES.stream().map(JavaClass::getPackageName))
                .noneMatch(name -> name.matches("dev\\.headroom\\.(spark|sc|sql|z)(\\..*)?"));
    }

    @Test
    void plainJavaPackagesUseNoSpark() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..core..",
                        "..result..",
                        "..model..",
                        "..ingest.text..",
                        "dev.headroom.fleet",
                        "..grid.replay..",
                        "..grid.solver..",
                        "..headroom.report..",
                        "..tools.collect..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.spark..")
                .check(CLASSES);
    }

    @Test
    void oneJarRunsOnEverySparkLine() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage("scala..", "org.apache.spark.sql.catalyst..")
                        .and(not(type(Tuple2.class))))
                .check(CLASSES);
    }

    @Test
    void everyPackageOutsideTheApiIsMarkedInternal() {
        assertThat(CLASSES.stream()
                        .map(JavaClass::getPackage)
                        .distinct()
                        .filter(found -> !found.isAnnotatedWith(Internal.class))
                        .map(found -> found.getName()))
                .isSubsetOf("dev.headroom", "dev.headroom.result");
    }
}
