package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.DataPeriod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The report's closing sections: how each score came about, the cluster's profile, and every assumption. */
final class MethodSections {
    private static final int MODELS_SHOWN = 20;

    private final Page page;
    private final Assessment assessment;
    private final ReportWords words;

    MethodSections(Page page, Assessment assessment) {
        this.page = page;
        this.assessment = assessment;
        words = new ReportWords(assessment);
    }

    void scores() {
        Double composite = assessment.scores().grade().composite();
        Html grade = HtmlBlocks.tile(
                "Overall grade",
                (composite == null ? "" : ReportWords.score(composite) + ", ") + words.tier(),
                "From 0 to 1, for the site as a whole.\n" + ReportWords.capitalised(words.standing()) + ".");
        Section section = page.section("Grade", "The grade, for comparing sites")
                .add(HtmlBlocks.tiles(List.of(grade)))
                .text(
                        "The grade is a weighted mean of the parts that have data; a part without data is left out, not scored zero. GPU use and scheduling come from the job records,"
                                + " and the other three from what the operator states. The higher tiers take more parts."
                                + " Confidence grows with the jobs, days and hours measured, and is at most medium once the operator's statements count.")
                .add(Html.of("<div class='findings'>{}</div>", Html.each(ScorePart.all(assessment), this::part)));
        List<Map.Entry<String, String>> gaps = List.copyOf(words.gaps().entrySet());
        if (!gaps.isEmpty()) {
            section.add(HtmlBlocks.figure(
                    "What would complete this assessment",
                    new HtmlTable<>(gaps)
                            .text("Part", Map.Entry::getKey)
                            .text("Needs", Map.Entry::getValue)
                            .html(),
                    ""));
        }
    }

    private Html part(ScorePart part) {
        Double weight = assessment.scores().grade().weights().get(part.code().toLowerCase(Locale.ROOT));
        String remark = part.remark().isEmpty() ? "" : part.remark() + "; ";
        return Html.of(
                "<div><h3>{} <small>{}</small></h3><b>{}</b><span class='note'>{}</span>{}</div>",
                part.subject(),
                part.code(),
                part.score() == null ? "–" : ReportWords.score(part.score()),
                weight == null ? "left out" : remark + "weight " + Math.round(100 * weight) + "%",
                HtmlBlocks.list(part.details()));
    }

    void method() {
        ClusterProfile profile = assessment.profile();
        Html models = new HtmlTable<>(
                        profile.gpuModels().stream().limit(MODELS_SHOWN).toList())
                .name("Model", model -> requireNonNullElse(model.name(), "not recorded"))
                .number("GPU-hours", ClusterProfile.Model::gpuHours)
                .number("Most at once", ClusterProfile.Model::mostAllocated)
                .text(
                        "Idle to rated",
                        model -> Text.number(model.idleWatts()) + " to " + Text.number(model.ratedWatts()) + " W"
                                + (model.ratingAssumed() ? ", assumed" : ""))
                .html();
        page.section("Method", "Data and method")
                .add(HtmlBlocks.columns(List.of(
                        HtmlBlocks.figure("The data", HtmlBlocks.list(data(profile)), ""),
                        HtmlBlocks.figure("The GPUs", models, ""))))
                .add(Html.of(
                        "<div class='fine'><h3>Definitions and assumptions</h3>{}<p class='note'>SHA-256 of this assessment: <code>{}</code></p></div>",
                        HtmlBlocks.list(assumptions()),
                        assessment.sha256()));
    }

    private List<String> data(ClusterProfile profile) {
        List<String> facts = new ArrayList<>();
        AceResult ace = assessment.ace();
        facts.add(Text.count(ace.jobsSubmitted(), "GPU job") + ", read as " + String.join(" and ", profile.sources())
                + (profile.calendar() && profile.from() != null ? "; times are in " + profile.zone() + "." : "."));
        if (ace.period() != null) {
            facts.add("The period is " + DataPeriod.describe(ace.period()) + ".");
        }
        profile.telemetry()
                .forEach(source -> facts.add((source.basis() == Basis.PEAK ? "Peak" : "Average") + " utilization from "
                        + source.inputPath().label() + " covers " + ReportWords.share(source.coverage())
                        + " of the GPU-hours."));
        if (ace.jobsUnmeasured() > 0) {
            facts.add("Ran, and could not be scored: " + Text.count(ace.jobsUnmeasured(), "job") + ".");
        }
        if (profile.partialGpuJobs() > 0) {
            facts.add("Ran on a MIG slice or another part of a GPU: " + Text.count(profile.partialGpuJobs(), "job")
                    + ".");
        }
        Stream.of("cluster", "partition", "states")
                .forEach(filter -> Optional.ofNullable(ace.settings().get("select." + filter))
                        .filter(value -> !value.equals(List.of()))
                        .ifPresent(value -> facts.add("Only the " + filter + " " + value + ".")));
        if (assessment.pseudonymised()) {
            facts.add(
                    "Users, accounts, job names and job ids are pseudonyms. Clusters, partitions and times are real.");
        }
        return facts;
    }

    private List<String> assumptions() {
        QuotedSettings quoted = QuotedSettings.of(assessment);
        List<String> assumptions = new ArrayList<>(
                List.of(
                        "The five scores, their weights and tables are Plain Theory Labs' (May 2026), unless the settings change them. This report is not their certificate."
                                + " Their table of grid intensities has not been checked against its sources.",
                        "Utilization is the share of time in which a GPU worked. It does not say that the work was efficient or useful. Unmeasured jobs count as allocated, and are neither scored nor flagged."
                                + " A peak or an assumed figure never enters the grade.",
                        "A job is flagged below "
                                + ReportWords.plainPercent(assessment.ace().threshold())
                                + " utilization, and idle below " + ReportWords.plainPercent(quoted.nearZero())
                                + ". Advice aims at "
                                + ReportWords.plainPercent(quoted.targetUtilization())
                                + "; no smaller request is advised above "
                                + ReportWords.plainPercent(quoted.memoryLimit())
                                + " of GPU memory, or for a job name that usually runs well.",
                        "Each gain is found by changing the jobs, or the site's facts, and scoring this period again. Waits are taken as unchanged. Each job name gets one action, and trivial gains are left out."
                                + " In the ranking, an hour that is only an upper bound counts as "
                                + ReportWords.plainPercent(quoted.upperBoundWeight()) + " of a firm one.",
                        "Waits under " + Text.duration(quoted.waitFloorSeconds())
                                + " count as that long in the scheduler's ratios. Small jobs have up to 2 GPUs, and large ones 8 or more;"
                                + " long and short waits are the 90th and the 10th percentile.",
                        "Energy is that of allocated GPUs, without hosts, networks or storage. Where power is not measured, it is modelled as a line from idle to rated watts. Rated watts are nominal, and idle watts are taken as "
                                + ReportWords.plainPercent(quoted.idleShare())
                                + " of them where the settings have no figure.",
                        "Unused time is charged only its idle draw. A freed GPU saves that energy if it is powered down, and its price if other work takes it. Carbon and money are at the site's own rates, and include its PUE if it gives one."));
        if (assessment.flexibility() != null) {
            assumptions.addAll(assessment.flexibility().assumptions());
        }
        if (assessment.simulation() != null) {
            assumptions.addAll(assessment.simulation().assumptions());
        }
        return assumptions;
    }
}
