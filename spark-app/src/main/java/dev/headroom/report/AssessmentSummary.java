package dev.headroom.report;

import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.DataPeriod;
import java.util.List;

/** An assessment for the terminal: what can be recovered, the first actions, the grade, and what would complete it. */
public final class AssessmentSummary {
    private AssessmentSummary() {}

    public static String of(Assessment assessment) {
        ReportWords words = new ReportWords(assessment);
        Terminal text = new Terminal();
        if (assessment.recoverable() != null) {
            text.line("%s\n", words.recoverable(assessment.recoverable()));
        }

        if (assessment.ace().period() != null) {
            text.line(
                    "Period%s: %s",
                    Terminal.synthetic(assessment.synthetic()),
                    DataPeriod.describe(assessment.ace().period()));
        }
        new FleetWords(assessment).findings().forEach(finding -> text.line("\n%s", finding));
        if (assessment.simulation() != null) {
            text.line("\n%s", new SimulationWords(assessment.simulation()).sentence());
        }
        List<Action> actions = AssessmentPage.shownActions(assessment);
        if (!actions.isEmpty()) {
            text.line("\nDo first");
        }
        for (int i = 0; i < Math.min(OpeningSection.ACTIONS, actions.size()); i++) {
            Action action = actions.get(i);
            text.line("  %d. %s", i + 1, action.title());
            if (action.firm() != null) {
                text.line("     firm:    %s", String.join(", ", words.gain(action.firm())));
            }
            if (action.upperBound() != null) {
                text.line("     at most: %s", String.join(", ", words.gain(action.upperBound())));
            }
        }
        if (AssessmentPage.owner(assessment).isEmpty()) {
            grade(assessment, words, text);
        }
        return text.toString();
    }

    private static void grade(Assessment assessment, ReportWords words, Terminal text) {
        Double composite = assessment.scores().grade().composite();
        text.line(
                "\nGrade%s: %s%s (%s)",
                Terminal.synthetic(assessment.synthetic()),
                composite == null ? "" : ReportWords.score(composite) + ", ",
                words.tier(),
                words.standing());
        for (ScorePart part : ScorePart.all(assessment)) {
            text.line(
                    "  %-5s %-16s %s  %s",
                    part.code(),
                    part.subject(),
                    part.score() == null ? "left out" : ReportWords.score(part.score()),
                    part.remark());
        }
        if (!words.gaps().isEmpty()) {
            text.line("\nTo complete it");
            words.gaps().forEach((part, needs) -> text.line("  %-10s %s", part, needs));
        }
    }
}
