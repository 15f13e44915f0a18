package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.Scorecard;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of an assessment's five scores, as it is shown.
 *
 * @param score null where the part is left out
 * @param letter empty for the parts that have none
 * @param details how the score came about
 */
record ScorePart(
        String code, String subject, @Nullable Double score, String letter, boolean partial, List<String> details) {
    private static final Map<String, String> SIGNALS = Map.of(
            "pressure", "Median wait / median run time",
            "small_job", "Small jobs' wait / large jobs' wait",
            "spread", "Long waits / short waits",
            "calibration", "Share of jobs not flagged",
            "requests", "GPU time used / requested",
            "pending", "Mean minutes pending",
            "quota", "Quota used / granted",
            "fit", "Fit to the work",
            "age", "Age",
            "embodied", "Embodied carbon");

    private ScorePart(String code, String subject) {
        this(code, subject, null, "", false, List.of());
    }

    private ScorePart scored(double found, String itsLetter, boolean isPartial, List<String> reasons) {
        return new ScorePart(code, subject, found, itsLetter, isPartial, reasons);
    }

    static List<ScorePart> all(Assessment assessment) {
        Scorecard scores = assessment.scores();
        return List.of(
                ace(scores.ace(), assessment.ace()),
                pace(scores.pace()),
                cool(scores.cool()),
                core(scores.core()),
                flux(scores.flux()));
    }

    /** Such as "B, partial"; it may be empty. */
    String remark() {
        return !partial ? letter : letter.isEmpty() ? "partial" : letter + ", partial";
    }

    private static ScorePart ace(@Nullable Double score, AceResult ace) {
        ScorePart part = new ScorePart("ACE", "GPU use");
        String hours = Text.number(ace.gpuHoursUsed()) + " of " + Text.number(ace.gpuHoursRequested());
        return score == null
                ? part
                : part.scored(
                        score,
                        "",
                        false,
                        List.of(hours + " measured GPU-hours were used, which is " + Text.percent(score)));
    }

    private static ScorePart pace(Scorecard.@Nullable Pace pace) {
        ScorePart part = new ScorePart("PACE", "Scheduling");
        return pace == null ? part : part.scored(pace.score(), "", pace.partial(), signals(pace.signals()));
    }

    private static ScorePart cool(Scorecard.@Nullable Cool cool) {
        ScorePart part = new ScorePart("COOL", "Cooling");
        if (cool == null) {
            return part;
        }
        String pue = String.format(
                Locale.ROOT,
                "A PUE of %.2f, against %.2f for such a plant in this climate",
                cool.pue(),
                cool.benchmark() + cool.climate());
        return part.scored(cool.score(), cool.letter(), false, List.of(pue));
    }

    private static ScorePart core(Scorecard.@Nullable Core core) {
        ScorePart part = new ScorePart("CORE", "Hardware");
        return core == null ? part : part.scored(core.score(), core.letter(), core.partial(), signals(core.signals()));
    }

    private static ScorePart flux(Scorecard.@Nullable Flux flux) {
        ScorePart part = new ScorePart("FLUX", "Carbon accounts");
        if (flux == null) {
            return part;
        }
        List<String> facts = new ArrayList<>(List.of("The method is " + flux.method()));
        if (flux.gridImpliedKg() != null) {
            facts.add("The grid implies " + ReportWords.carbon(flux.gridImpliedKg()) + " a year");
        }
        if (flux.claimedKg() != null) {
            facts.add("The site claims " + ReportWords.carbon(flux.claimedKg())
                    + (Boolean.TRUE.equals(flux.untraceable()) ? ", which cannot be traced" : ""));
        }
        return part.scored(flux.score(), flux.letter(), false, facts);
    }

    private static List<String> signals(List<Scorecard.Signal> signals) {
        return signals.stream()
                .map(signal -> SIGNALS.get(signal.name())
                        + found(signal.value())
                        + String.format(Locale.ROOT, " scores %.2f", signal.score()))
                .toList();
    }

    private static String found(@Nullable Double value) {
        return value == null
                ? ""
                : " is " + (value > 0 && value < 0.01 ? "under 0.01" : Text.number(value)) + ", which";
    }
}
