package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.model.Job;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.ClusterProfile;
import java.util.ArrayList;
import java.util.List;

/** report.html. Every list in it has a fixed most length, so its size does not grow with the jobs. */
public final class AssessmentPage {
    private static final int LONGEST_TITLE = 80;

    private AssessmentPage() {}

    public static String of(Assessment assessment) {
        FleetSections fleet = new FleetSections(assessment);
        Page page = new Page(title(assessment.profile()), subtitle(assessment))
                .open(fleet.opening())
                .open(new OpeningSection(assessment).html());
        fleet.pools(page);
        UsageSections usage = new UsageSections(page, assessment);
        usage.utilization();
        MonthSection.add(page, assessment.ace());
        usage.waste();
        actions(page, assessment);
        usage.rightsizing();
        usage.queue();
        fleet.bill(page);
        PowerSections power = new PowerSections(page, assessment);
        power.energy();
        power.flexibility();
        MethodSections method = new MethodSections(page, assessment);
        method.scores();
        method.method();
        return page.render();
    }

    private static String title(ClusterProfile profile) {
        String name = profile.name() != null
                ? profile.name()
                : String.join(
                        ", ",
                        profile.clusters().stream()
                                .filter(cluster -> !cluster.equals(Job.UNNAMED_CLUSTER))
                                .map(ReportWords::capitalised)
                                .toList());
        return name.isEmpty() ? "GPU cluster assessment" : Text.shorten(name, LONGEST_TITLE) + ": GPU assessment";
    }

    private static String subtitle(Assessment assessment) {
        ClusterProfile profile = assessment.profile();
        List<String> facts = new ArrayList<>();
        if (assessment.ace().period() != null) {
            facts.add(assessment.ace().period().dates());
        }
        facts.add(Text.count(assessment.ace().jobsSubmitted(), "GPU job"));
        if (profile.scheduler() != null) {
            facts.add(ReportWords.capitalised(profile.scheduler()));
        }
        if (assessment.synthetic()) {
            facts.add("Synthetic data");
        }
        return String.join(" · ", facts);
    }

    private static void actions(Page page, Assessment assessment) {
        ReportWords words = new ReportWords(assessment);
        Section section = page.section("Actions", "What to do, in order");
        if (assessment.actions().isEmpty()) {
            section.text("These records show nothing to change.");
            return;
        }
        section.text(
                "Each gain is for this period and that action alone. A firm gain is one that the data shows to be safe; a bound includes it."
                        + " The scheduler's score moves in bands, so the grade can rise by different amounts for like savings.");
        Assessment.Cost unused = assessment.energy().waste();
        if (unused != null) {
            section.text("Unused time comes to "
                    + ReportWords.wasteQualifier(assessment.ace().utilizationBasis())
                    + Text.amount(unused.gpuHours()) + " GPU-hours in all" + words.worth(unused)
                    + ". No cluster runs at 100%, so only part of that can be recovered.");
        }
        int ranked = 0;
        for (Action.Stage stage : Action.Stage.values()) {
            List<Action> actions = assessment.actions().stream()
                    .filter(action -> action.kind().stage() == stage)
                    .toList();
            if (!actions.isEmpty()) {
                section.add(Html.of(
                        "<h3 class='stage'>{}</h3><ol class='actions' style='counter-reset:rank {}'>{}</ol>",
                        ReportWords.capitalised(Text.label(stage)),
                        ranked,
                        Html.each(
                                actions,
                                action -> Html.of(
                                        "<li><div><h4>{}</h4><p>{} {}</p></div><div class='gains'>{}</div></li>",
                                        action.title(),
                                        action.evidence(),
                                        action.advice(),
                                        OpeningSection.gains(action, words::gain)))));
                ranked += actions.size();
            }
        }
    }
}
