package dev.headroom.tools.datasets;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Message;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Wording;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.format.mit.MitSource;
import dev.headroom.ingest.join.JoinedTables;
import dev.headroom.ingest.join.LastIngest;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Provenance;
import dev.headroom.result.AceResult;
import dev.headroom.result.ValidationResult;
import dev.headroom.store.Store;
import dev.headroom.store.TraceTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Measures a store or raw files under the published recipe and the default, and sets both against the catalogue. */
public record Validation(Dataset dataset, SparkSession spark, Settings settings, String input) {
    private static final int FORMAT_VERSION = 1;
    private static final String RECIPE = "input.recipe";
    private static final String PUBLISHED = "published";
    /** With any of these the figures are no longer the recipe's, and could be steered to agree. */
    private static final List<String> STEERING = List.of(
            "select.from",
            "select.to",
            "select.cluster",
            "select.partition",
            "select.users",
            "select.accounts",
            "select.states",
            "ace.assume-util",
            "input.zone",
            "input.telemetry");

    /** An input under one recipe. */
    private record Measured(AceResult ace, List<ValidationResult.Filter> filters, Map<String, Long> funnel) {
        @Nullable
        Double figure(String field) {
            JsonNode result = Json.mapper().valueToTree(ace);
            JsonNode value = result.has(field)
                    ? result.get(field)
                    : Json.mapper().valueToTree(filters.get(0)).required(field);
            return value.isNull() ? null : value.doubleValue();
        }
    }

    /** Also writes the result, if a file is named. */
    public ValidationResult run(@Nullable String resultFile) {
        try (SparkScope scope = new SparkScope(spark)) {
            Storage storage = scope.storage();
            boolean stored = Store.exists(storage, storage.path(input));
            Measured published = !stored && dataset.recipeDiffers() ? measurePublished() : null;
            TraceTables tables =
                    stored ? LastIngest.tables(Store.open(scope, storage.path(input))) : read(scope, "default");
            boolean followsRecipe = followsRecipe(tables.provenance());
            Measured measured = measure(tables);
            ValidationResult result = compare(
                    followsRecipe || !dataset.recipeDiffers() ? measured : published,
                    followsRecipe && dataset.recipeDiffers() ? null : measured,
                    ReleaseCheck.of(dataset, tables.provenance(), tables.files(), storage),
                    !stored && dataset.name().equals(MitSource.NAME)
                            ? AlternativeFilters.ofTelemetry(MitTelemetry.join(scope, settings, input, tables.jobs()))
                            : measured.filters(),
                    measured.ace(),
                    dataset.paper() == null
                            ? PaperComparison.NONE
                            : PaperComparison.of(dataset.paper(), scope, tables, settings));
            if (resultFile != null) {
                try (Outputs outputs =
                        new Outputs(storage).protecting(tables.files()).protecting(settings)) {
                    outputs.write(storage.path(resultFile), result.toJson());
                    outputs.commit();
                }
            }
            return result;
        }
    }

    /** With a scope of its own, so that one reading is freed before the next. */
    private Measured measurePublished() {
        try (SparkScope scope = new SparkScope(spark)) {
            return measure(read(scope, PUBLISHED));
        }
    }

    private TraceTables read(SparkScope scope, String recipe) {
        Settings reading = settings.with("input.source", dataset.name()).with(RECIPE, recipe);
        return new JoinedTables(InputReader.read(scope, reading, List.of(input)), reading);
    }

    private boolean followsRecipe(Provenance provenance) {
        if (!provenance.sources().equals(List.of(dataset.name()))) {
            throw new InputException(
                    input + " holds " + String.join(" and ", provenance.sources()) + " data, not " + dataset.name());
        }
        return provenance.ingestions().stream()
                .allMatch(ingestion -> PUBLISHED.equalsIgnoreCase(
                        String.valueOf(ingestion.settings().get(RECIPE))));
    }

    private Measured measure(TraceTables tables) {
        AceResult ace = new Ace(tables.jobs(), tables.provenance(), settings).result();
        Dataset.ReleaseFile jobFile = dataset.release().get(0);
        List<InputCounts> counts = ReleaseCheck.countsOf(tables.provenance(), jobFile);
        long rows = counts.stream().mapToLong(ReleaseCheck::dataRows).sum();
        Map<String, Long> funnel = new LinkedHashMap<>();
        funnel.put("rows of " + jobFile.file(), rows);
        funnel.put(
                "rows that could be read",
                rows - counts.stream().mapToLong(InputCounts::rowsRejected).sum());
        funnel.put("jobs that the recipe keeps", tables.jobs().count());
        funnel.put("GPU jobs", ace.jobsSubmitted());
        funnel.put("GPU jobs that ran", ace.jobsAnalyzed() + ace.jobsUnmeasured());
        funnel.put("measured, and so analyzed", ace.jobsAnalyzed());
        return new Measured(ace, AlternativeFilters.ofJobs(tables.jobs()), funnel);
    }

    private ValidationResult compare(
            @Nullable Measured published,
            @Nullable Measured byDefault,
            ReleaseCheck release,
            List<ValidationResult.Filter> filters,
            AceResult read,
            PaperComparison paper) {
        List<ValidationResult.Figure> figures = dataset.published().stream()
                .map(figure -> {
                    Double ours = published == null ? null : published.figure(figure.field());
                    Double usual = byDefault == null ? null : byDefault.figure(figure.field());
                    return new ValidationResult.Figure(
                            figure.field(),
                            figure.value().toPlainString(),
                            ours,
                            usual,
                            figure.agreesWith(ours),
                            figure.reading());
                })
                .toList();
        List<String> reasons = new ArrayList<>(release.doubts());
        reasons.addAll(differences(figures, published));
        Set<String> warnings = new LinkedHashSet<>(read.warnings());
        warnings.addAll(published == null ? List.of() : published.ace().warnings());
        warnings.addAll(Wording.of(settings).of(release.warnings()));
        warnings.addAll(Wording.of(settings).of(paper.warnings()));
        List<ValidationResult.Step> funnel = requireNonNullElse(published, byDefault).funnel().keySet().stream()
                .map(step -> new ValidationResult.Step(
                        step,
                        published == null ? null : published.funnel().get(step),
                        byDefault == null ? null : byDefault.funnel().get(step)))
                .toList();
        return new ValidationResult(
                FORMAT_VERSION,
                dataset.name(),
                dataset.title(),
                reasons.isEmpty(),
                reasons,
                release.doubts().isEmpty(),
                read.synthetic(),
                dataset.publishedBy(),
                dataset.recipe(),
                figures,
                release.files(),
                funnel,
                filters,
                List.copyOf(warnings),
                paper.study());
    }

    private List<String> differences(List<ValidationResult.Figure> figures, @Nullable Measured published) {
        if (published == null) {
            return List.of(
                    Wording.of(settings)
                            .of(
                                    Message.of(
                                            "The store was ingested under the default recipe; give the raw files, or ingest them with {input.recipe} published.")));
        }
        List<String> reasons = new ArrayList<>();
        STEERING.stream()
                .filter(settings::isChosen)
                .forEach(key -> reasons.add("The setting " + key + " is no part of the published recipe."));
        List<String> differing = figures.stream()
                .filter(figure -> !figure.agrees() && figure.reading() == null)
                .map(ValidationResult.Figure::field)
                .toList();
        if (!differing.isEmpty()) {
            reasons.add("These differ from the published figures: " + String.join(", ", differing) + ".");
        }
        return reasons;
    }
}
