package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An assessment for the terminal: the grade, the first actions, and what would complete it. */
public final class AssessmentSummary {
    private AssessmentSummary() {}

    public static String of(Assessment assessment) {
        Words words = new Words(assessment);
        Double composite = assessment.scores().grade().composite();
        List<String> lines = new ArrayList<>();
        lines.add("Grade" + (assessment.synthetic() ? " (synthetic data): " : ": ")
                + (composite == null ? "" : Words.score(composite) + ", ") + words.tier() + " (" + words.standing()
                + ")\n");
        for (Words.Part part : words.parts()) {
            lines.add(String.format(
                            Locale.ROOT,
                            "  %-5s %-16s %s  %s",
                            part.code(),
                            part.subject(),
                            part.score() == null ? "left out" : Words.score(part.score()),
                            part.remark())
                    .stripTrailing());
        }
        List<Action> first =
                assessment.actions().stream().limit(Opening.ACTIONS).toList();
        for (int i = 0; i < first.size(); i++) {
            Action action = first.get(i);
            lines.add((i == 0 ? "\nDo first\n" : "") + "  " + (i + 1) + ". " + action.title());
            if (action.firm() != null) {
                lines.add("     firm:    " + String.join(", ", words.gain(action.firm())));
            }
            if (action.upperBound() != null) {
                lines.add("     at most: " + String.join(", ", words.gain(action.upperBound())));
            }
        }
        if (!words.gaps().isEmpty()) {
            lines.add("\nTo complete it");
            words.gaps().forEach((part, needs) -> lines.add(String.format(Locale.ROOT, "  %-10s %s", part, needs)));
        }
        return Text.printableLines(String.join("\n", lines)) + "\n";
    }
}
