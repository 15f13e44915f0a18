package dev.headroom.analysis.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.analysis.assessment.Redaction;
import dev.headroom.analysis.energy.Meter;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.SiteFile;
import dev.headroom.fleet.survey.FleetSurvey;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.NameStem;
import dev.headroom.model.PrivacySettings;
import dev.headroom.model.Pseudonyms;
import dev.headroom.result.Action;
import dev.headroom.result.Basis;
import dev.headroom.result.Comparison;
import dev.headroom.store.TraceTables;
import java.io.Serializable;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What became of one of last month's changes to jobs. A side is null where none of its jobs finished.
 *
 * @param gpuHoursSaved at this month's number of jobs; null unless both sides have some
 */
public record FollowUp(
        String title,
        Outcome outcome,
        Comparison.@Nullable Group before,
        Comparison.@Nullable Group after,
        @Nullable Double gpuHoursSaved,
        @Nullable Double moneySaved) {
    /** A smaller change in the share of GPU time used, or of jobs failed, counts as none. */
    public static final double LEAST_CHANGE = 0.05;

    /** How the jobs of an action differ from last month's. */
    public enum Outcome {
        IMPROVED,
        UNCHANGED,
        WORSE,
        DID_NOT_RUN,
        UNKNOWN
    }

    /** An action as a report of any release has it. Those of the first have no user. */
    private record Advised(
            String title,
            boolean onFailures,
            String type,
            String subject,
            @Nullable String user) implements Serializable {

        boolean covers(Job job, @Nullable String workload, String stem) {
            return (user == null || user.equals(job.user()))
                    && switch (type) {
                        case "job_name" ->
                            stem.equals(workload) || subject.equals(workload) || subject.equals(job.jobName());
                        case "user" -> workload == null && subject.equals(job.user());
                        case "account" -> workload == null && job.user() == null && subject.equals(job.account());
                        default -> false;
                    };
        }
    }

    private record Side(String key, Comparison.Group group) {}

    /**
     * Follows the changes to jobs in last month's {@code assessment.json} into a month.
     *
     * @param settings without a window
     * @param basis that of the month's own assessment
     */
    public static List<FollowUp> of(
            JsonNode lastMonth, TraceTables tables, Settings settings, YearMonth month, @Nullable Basis basis) {
        PrivacySettings privacy = new PrivacySettings(settings);
        List<Advised> actions = advised(lastMonth);
        // Pseudonyms match from month to month only under a key, and real names must not enter a report that has none.
        if (actions.isEmpty()
                || lastMonth.path("pseudonymised").asBoolean() != privacy.pseudonymise
                || (privacy.pseudonymise
                        && privacy.key.filter(key -> !key.isBlank()).isEmpty())) {
            return List.of();
        }
        Map<String, Comparison.Group> sides = sides(
                actions,
                tables,
                settings,
                month,
                basis,
                Redaction.pseudonyms(privacy, tables.jobs()).orElse(null));
        return IntStream.range(0, actions.size())
                .mapToObj(i -> of(
                        actions.get(i),
                        sides.get(i + ComparisonLabeller.BEFORE),
                        sides.get(i + ComparisonLabeller.AFTER)))
                .toList();
    }

    private static List<Advised> advised(JsonNode assessment) {
        List<Advised> actions = new ArrayList<>();
        for (JsonNode action : assessment.path("actions")) {
            Stream.of(Action.Kind.values())
                    .filter(kind -> kind.stage() == Action.Stage.JOBS
                            && kind.label().equals(action.path("kind").asText()))
                    .forEach(kind -> actions.add(new Advised(
                            action.path("title").asText(),
                            kind == Action.Kind.FAILED_RUNS || kind == Action.Kind.EARLY_FAILURES,
                            action.path("subject_type").asText(),
                            action.path("subject").asText(),
                            action.path("user").textValue())));
        }
        return actions;
    }

    private static Map<String, Comparison.Group> sides(
            List<Advised> actions,
            TraceTables tables,
            Settings settings,
            YearMonth month,
            @Nullable Basis basis,
            @Nullable Pseudonyms names) {
        JobSelection all = JobSelection.of(settings, tables.provenance());
        JobSelection before = all.within(month.minusMonths(1));
        JobSelection after = all.within(month);
        Site site = SiteFile.of(tables.jobs().scope().storage(), settings);
        Fleet fleet = FleetSurvey.priced(tables, settings, site);
        Double perGpuKwh = site.cost(0, null, 1.0).money();
        Meter meter = new Meter(new PowerModel(settings), all, null);
        List<String> stems =
                actions.stream().map(action -> NameStem.of(action.subject)).toList();
        Records<CostTotals.Entry> entries = tables.jobs()
                .filter(job -> job.ran()
                        && !job.state().unfinished()
                        && all.matches(job)
                        && (before.counts(job) || after.counts(job)))
                .flatMap(CostTotals.Entry.class, job -> {
                    Job known = names == null ? job : names.apply(job);
                    String workload = known.workload();
                    return IntStream.range(0, actions.size())
                            .filter(i -> actions.get(i).covers(known, workload, stems.get(i)))
                            .mapToObj(i -> new CostTotals.Entry(
                                    Integer.toString(i),
                                    after.counts(job) ? ComparisonLabeller.AFTER : ComparisonLabeller.BEFORE,
                                    job,
                                    /* stray= */ false,
                                    basis,
                                    meter.of(job),
                                    fleet == null ? null : fleet.perGpuHour(job),
                                    perGpuKwh))
                            .toList();
                });
        Pass pass = new Pass(entries.scope());
        KeyedSummaries<String, CostTotals> totals =
                pass.summarizeBy(entries, String.class, entry -> entry.application() + entry.label(), CostTotals::new);
        pass.run("last month's actions");
        return totals.flatMap(Side.class, (key, sums) -> List.of(new Side(key, sums.group(key)))).collect().stream()
                .collect(Collectors.toMap(Side::key, Side::group));
    }

    private static FollowUp of(Advised action, Comparison.@Nullable Group before, Comparison.@Nullable Group after) {
        if (before == null || after == null) {
            return new FollowUp(
                    action.title, before == null ? Outcome.UNKNOWN : Outcome.DID_NOT_RUN, before, after, null, null);
        }
        return new FollowUp(
                action.title,
                outcome(action, before, after),
                before,
                after,
                WorkloadSavings.gpuHoursSaved(before, after),
                WorkloadSavings.moneySaved(before, after));
    }

    private static Outcome outcome(Advised action, Comparison.Group before, Comparison.Group after) {
        if (!action.onFailures && after.gpuHours() == 0) {
            return Outcome.IMPROVED;
        }
        Double earlier = action.onFailures ? before.failureRate() : before.gpuEfficiencyRate();
        Double later = action.onFailures ? after.failureRate() : after.gpuEfficiencyRate();
        if (earlier == null || later == null) {
            return Outcome.UNKNOWN;
        }
        double gain = action.onFailures ? earlier - later : later - earlier;
        return Numbers.below(Math.abs(gain), LEAST_CHANGE)
                ? Outcome.UNCHANGED
                : gain > 0 ? Outcome.IMPROVED : Outcome.WORSE;
    }
}
