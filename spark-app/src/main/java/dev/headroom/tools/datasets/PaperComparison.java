package dev.headroom.tools.datasets;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.distributed.SparkScope;
import dev.headroom.grid.study.Flex;
import dev.headroom.grid.study.Progress;
import dev.headroom.model.Job;
import dev.headroom.result.FlexMultiCall;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.ValidationResult;
import dev.headroom.store.TraceTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the flexibility study as a paper set it up, and sets its figures beside the paper's. */
record PaperComparison(ValidationResult.@Nullable PublishedStudy study, List<Warning> warnings) {
    static final PaperComparison NONE = new PaperComparison(null, List.of());

    /** An input that lacks the paper's cluster or months gives a warning, and no figures. */
    static PaperComparison of(Dataset.Paper paper, SparkScope scope, TraceTables tables, Settings given) {
        // A cluster is named after its folder, which for a cut may be helios-venus or the like.
        String name = paper.cluster().toLowerCase(Locale.ROOT);
        String cluster = tables
                .jobs()
                .filter(job -> job.cluster().toLowerCase(Locale.ROOT).contains(name))
                .first(1, (first, second) -> first.cluster().compareTo(second.cluster()))
                .stream()
                .map(Job::cluster)
                .findFirst()
                .orElse(paper.cluster());
        Settings settings = asInPaper(paper, cluster, given);
        FlexResult result;
        try {
            result = InputException.unwrapping(() -> new Flex(scope, tables, settings).run(Progress.IGNORED));
        } catch (InputException e) {
            return new PaperComparison(
                    null, List.of(ValidationWarning.PAPER_STUDY_LEFT_OUT.of(paper.cluster(), e.parts())));
        }
        List<Warning> warnings = new ArrayList<>(requireNonNull(result.warningData()));
        if (!settings.describe("flex", "select")
                .equals(asInPaper(paper, cluster, Settings.defaults()).describe("flex", "select"))) {
            warnings.add(ValidationWarning.PAPER_STUDY_CHANGED.of());
        }
        FlexStudy study = result.studies().get(0);
        return new PaperComparison(
                new ValidationResult.PublishedStudy(
                        paper.credit(),
                        study.cluster(),
                        study.from(),
                        study.to(),
                        study.horizons(),
                        paper.figures().stream()
                                .map(figure -> beside(figure, study))
                                .toList()),
                warnings);
    }

    /** Only the numbers of calls that the paper gives figures for; a draw does not depend on the others. */
    private static Settings asInPaper(Dataset.Paper paper, String cluster, Settings settings) {
        return settings.withPreset("paper")
                .with("flex.jobs", "gpu")
                .with(
                        "flex.calls.counts",
                        paper.figures().stream()
                                .map(ValidationResult.CallFigure::calls)
                                .filter(calls -> calls > 1)
                                .toList())
                .with("select.cluster", cluster)
                .with("select.from", paper.from())
                .with("select.to", paper.to());
    }

    private static ValidationResult.CallFigure beside(ValidationResult.CallFigure published, FlexStudy study) {
        Optional<FlexMultiCall> many = study.multiCall().stream()
                .filter(point -> point.calls() == published.calls())
                .findFirst();
        boolean single = published.calls() == 1;
        return new ValidationResult.CallFigure(
                published.calls(),
                published.publishedNormalized(),
                published.publishedRelative(),
                single
                        ? Double.valueOf(study.singleCall().medianNormalized())
                        : many.map(FlexMultiCall::meanNormalized).orElse(null),
                single
                        ? study.singleCall().medianRelative()
                        : many.map(FlexMultiCall::meanRelative).orElse(null));
    }
}
