package dev.headroom.report;

import dev.headroom.analysis.compare.FollowUp;
import dev.headroom.core.Text;
import dev.headroom.model.Job;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.ClusterProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** report.html. Every list in it has a fixed most length, so its size does not grow with the jobs. */
public final class AssessmentPage {
    private static final int LONGEST_TITLE = 80;

    private AssessmentPage() {}

    public static String of(Assessment assessment) {
        return of(assessment, List.of());
    }

    /** Returns a monthly report, which also says what became of last month's actions. */
    public static String of(Assessment assessment, List<FollowUp> followUps) {
        Optional<String> owner = owner(assessment);
        return owner.isPresent() ? ofUser(assessment, owner.get()) : ofCluster(assessment, followUps);
    }

    /** Returns the user, if the assessment is of one user's jobs. */
    static Optional<String> owner(Assessment assessment) {
        return assessment.ace().settings().get("select.users") instanceof List<?> users && users.size() == 1
                ? Optional.of(String.valueOf(users.get(0)))
                : Optional.empty();
    }

    /** A user cannot change the facility, so their page leaves those actions out. */
    static List<Action> shownActions(Assessment assessment) {
        return assessment.actions().stream()
                .filter(action -> action.user() != null || owner(assessment).isEmpty())
                .toList();
    }

    /** It leaves out what belongs to the cluster: its pools, its grade and its offer to the grid. */
    private static String ofUser(Assessment assessment, String user) {
        Page page = new Page(Text.shorten(user, LONGEST_TITLE) + ": your GPU jobs", subtitle(assessment))
                .open(new OpeningSection(assessment).html());
        actions(page, assessment);
        UsageSections usage = new UsageSections(page, assessment);
        usage.rightsizing();
        usage.utilization();
        MonthSection.add(page, assessment.ace());
        usage.queue();
        new FleetSections(assessment).bill(page);
        new MethodSections(page, assessment).method();
        return page.render();
    }

    private static String ofCluster(Assessment assessment, List<FollowUp> followUps) {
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
        ComparisonPage.followUps(page, followUps, assessment.profile().currency());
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

    private static Action.Gain ungraded(Action.Gain gain) {
        return new Action.Gain(gain.gpuHours(), gain.reservedGpuHours(), gain.kwh(), gain.co2Kg(), gain.money(), null);
    }

    private static Html typical(Action.@Nullable TypicalJob job) {
        if (job == null) {
            return Html.EMPTY;
        }
        return Html.of(
                "{}<div class='note'>A typical job is {}, with {} for {}.</div>",
                job.utilization().isEmpty()
                        ? Html.EMPTY
                        : Strip.of(
                                "Utilization of a typical job over time",
                                ChartColour.MAIN,
                                Chart.values(job.utilization(), mean -> mean),
                                1),
                Text.shorten(job.jobId(), LONGEST_TITLE),
                Text.gpus(job.gpus()),
                Text.duration(job.runSeconds()));
    }

    private static void actions(Page page, Assessment assessment) {
        ReportWords words = new ReportWords(assessment);
        Section section = page.section("Actions", "What to do, in order");
        if (shownActions(assessment).isEmpty()) {
            section.text("These records show nothing to change.");
            return;
        }
        section.text(
                "Each gain is for this period and that action alone. A firm gain is one that the data shows to be safe; a bound includes it."
                        + " A strip shows a typical job's use from its start to its end, from 0 to 100%."
                        + " For any job's own page, run headroom analyze with --job ID --output job.html.");
        Assessment.Cost unused = assessment.energy().waste();
        if (unused != null) {
            section.text("Unused time comes to "
                    + ReportWords.wasteQualifier(assessment.ace().utilizationBasis())
                    + Text.amount(unused.gpuHours()) + " GPU-hours in all" + words.worth(unused)
                    + ". No cluster runs at 100%, so only part of that can be recovered.");
        }
        int ranked = 0;
        for (Action.Stage stage : Action.Stage.values()) {
            List<Action> actions = shownActions(assessment).stream()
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
                                        "<li><div><h4>{}</h4><p>{} {}</p>{}</div><div class='gains'>{}</div></li>",
                                        action.title(),
                                        action.evidence(),
                                        action.advice(),
                                        typical(action.typicalJob()),
                                        OpeningSection.gains(
                                                action,
                                                gain -> words.gain(
                                                        owner(assessment).isEmpty() ? gain : ungraded(gain)))))));
                ranked += actions.size();
            }
        }
    }
}
