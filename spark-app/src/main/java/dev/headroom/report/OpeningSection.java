package dev.headroom.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.Scorecard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What follows the pools on a report's first screen: the share of GPU time used, what can be recovered, and the best actions. */
final class OpeningSection {
    static final int ACTIONS = 3;
    private static final int TILES = 2;

    private final Assessment assessment;
    private final AceResult ace;
    private final ReportWords words;

    OpeningSection(Assessment assessment) {
        this.assessment = assessment;
        ace = assessment.ace();
        words = new ReportWords(assessment);
    }

    Html html() {
        List<Action> first =
                AssessmentPage.shownActions(assessment).stream().limit(ACTIONS).toList();
        List<String> warnings = assessment.warnings();
        return Html.of(
                "<div class='hero'>{}<div class='lede'>{}{}</div></div>{}{}",
                verdict(),
                recoverable(),
                HtmlBlocks.tiles(tiles()),
                first.isEmpty()
                        ? Html.EMPTY
                        : Html.of(
                                "<h2 class='first'>What to do first</h2><ol class='cards'>{}</ol>",
                                Html.each(first, this::card)),
                warnings.isEmpty()
                        ? Html.EMPTY
                        : Html.of(
                                "<h2 class='first' id='cautions'>Before you quote these figures</h2>{}",
                                HtmlBlocks.warnings(warnings)));
    }

    private Html verdict() {
        String jobs = AssessmentPage.owner(assessment).isPresent() ? "Your jobs" : "Jobs";
        Double rate = ace.gpuEfficiencyRate();
        boolean whole = !Numbers.below(ace.gpuHoursRequested(), ace.gpuHoursAllocated())
                || ace.utilizationBasis() == Basis.ASSUMED;
        return Html.of(
                "<div class='verdict'><span class='label'>{}</span><b class='figure'>{}</b><p>{}</p>{}{}</div>",
                rate == null
                        ? jobs + " held"
                        : (jobs + " used " + ReportWords.qualifier(ace.utilizationBasis())).strip(),
                rate == null ? Text.amount(ace.gpuHoursAllocated()) : Text.percent(rate),
                rate == null
                        ? "GPU-hours"
                        : whole ? "of the GPU time that they held" : "of the GPU time that was measured",
                hours(),
                assessment.warnings().isEmpty()
                        ? Html.EMPTY
                        : Html.of(
                                "<a class='note' href='#cautions'>{}</a>",
                                Text.count(assessment.warnings().size(), "caution")));
    }

    private Html recoverable() {
        Assessment.Recoverable gain = assessment.recoverable();
        if (gain == null) {
            return Html.of(
                    "<p class='answer'>{}</p>",
                    assessment.energy().waste() == null
                            ? "How much of that time was used was not recorded."
                            : "No change to the jobs would recover much unused time.");
        }
        Assessment.Cost firm = gain.firm();
        String doubt = "depends on how the jobs respond.";
        String safe = firm.gpuHours() == 0
                ? "How much of it comes true " + doubt
                : Numbers.below(firm.gpuHours(), gain.upperBound().gpuHours())
                        ? "Of that, " + Text.amount(firm.gpuHours()) + " GPU-hours" + words.worth(firm)
                                + ", are firm, since those GPUs did no work. The rest " + doubt
                        : "All of it is firm, since those GPUs did no work.";
        return Html.of(
                "<p class='answer'>{}</p><p>That is for this period, over all jobs. {}{}</p>",
                words.recoverable(gain),
                safe,
                gain.actions() == 0
                        ? Html.of(" No single change gains enough to be listed.")
                        : Html.of(" It starts with <a href='#actions'>{}</a>.", Text.count(gain.actions(), "change")));
    }

    /** The allocated hours as one bar. */
    private Html hours() {
        HoursBar bar = HoursBar.ofAllocated(assessment.fleet().total(), ace.utilizationBasis());
        return Html.of("{}{}", bar.html(), bar.legend());
    }

    private List<Html> tiles() {
        List<Html> tiles = new ArrayList<>();
        Scorecard.Confidence confidence = assessment.scores().grade().confidence();
        tiles.add(
                assessment.energy().waste() == null
                        ? HtmlBlocks.tile("Coverage", "None", "measuring use takes GPU telemetry, such as DCGM's")
                        : HtmlBlocks.tile(
                                "Confidence",
                                ReportWords.capitalised(requireNonNullElse(confidence, Scorecard.Confidence.LOW)
                                        .label()),
                                words.support() + "\n" + ReportWords.share(requireNonNull(ace.measurementCoverage()))
                                        + " of GPU-hours measured" + ReportWords.sampled(ace.sampleCoverage())));
        if (assessment.simulation() != null) {
            SimulationPage.offerTile(assessment.simulation()).ifPresent(tiles::add);
        }
        if (tiles.size() < TILES && ace.jobFailureRate() != null) {
            tiles.add(HtmlBlocks.tile(
                    "Failed", Text.percent(ace.jobFailureRate()), "of " + Text.count(ace.jobsSubmitted(), "job")));
        }
        return tiles;
    }

    /** A card has room for the advice's first sentence, and for the hours and money of each gain. */
    private Html card(Action action) {
        Html gains = gains(
                action,
                gain -> words.gain(new Action.Gain(
                        gain.gpuHours(),
                        gain.reservedGpuHours(),
                        null,
                        null,
                        gain.money(),
                        action.kind().stage() == Action.Stage.JOBS ? null : gain.composite())));
        return Html.of(
                "<li><h3>{}</h3><p>{} {}</p><div class='gains'>{}</div></li>",
                action.title(),
                action.evidence(),
                action.advice().split("(?<=\\.) ")[0],
                gains);
    }

    static Html gains(Action action, Function<Action.Gain, List<String>> words) {
        return Html.join(List.of(
                gain(words, "firm", "Firm", action.firm()), gain(words, "bound", "At most", action.upperBound())));
    }

    private static Html gain(
            Function<Action.Gain, List<String>> words, String cssClass, String label, Action.@Nullable Gain gain) {
        if (gain == null) {
            return Html.EMPTY;
        }
        List<String> figures = words.apply(gain);
        return Html.of(
                "<div class='gain {}'><span class='tag'>{}</span> <b>{}</b><div class='note'>{}</div></div>",
                cssClass,
                label,
                figures.get(0),
                Html.each(figures.subList(1, figures.size()), figure -> Html.of("<span>{}</span>", figure)));
    }
}
