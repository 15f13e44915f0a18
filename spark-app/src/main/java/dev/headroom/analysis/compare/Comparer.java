package dev.headroom.analysis.compare;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.assessment.Redaction;
import dev.headroom.analysis.compare.ComparedGroups.Pair;
import dev.headroom.analysis.compare.ComparisonLabeller.By;
import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.energy.Meter;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.SiteFile;
import dev.headroom.fleet.survey.FleetSurvey;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.PrivacySettings;
import dev.headroom.model.Provenance;
import dev.headroom.model.Pseudonyms;
import dev.headroom.model.Span;
import dev.headroom.model.TraceWarning;
import dev.headroom.model.TraceWarnings;
import dev.headroom.result.Basis;
import dev.headroom.result.Comparison;
import dev.headroom.result.DataPeriod;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.OutsideTotals;
import dev.headroom.store.TraceTables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what finished jobs cost, over all of them and for each application. */
public final class Comparer {
    private static final int FORMAT_VERSION = 1;
    private static final int LABELS_NAMED = 20;

    /** A trace, with the settings that select its jobs. */
    public record Input(TraceTables tables, Settings settings) {}

    /** One trace's jobs to compare. Its checks add their warnings once the pass has run. */
    private record Side(Records<CostTotals.Entry> entries, Runnable checks) {}

    private record CellKey(String application, String label) {}

    private record Cell(String application, Comparison.Group group) {}

    private final Settings settings;
    private final CompareSettings rules;
    private final PrivacySettings privacy;
    private final Site site;
    private final By by;
    private final Input input;
    private final @Nullable Input baseline;
    private final List<Warning> warnings = new ArrayList<>();
    private final Map<String, @Nullable DataPeriod> periodsByStore = new HashMap<>();

    /** With a {@code baseline}, that trace is before and {@code input} is after. */
    public Comparer(Input input, @Nullable Input baseline) {
        this.input = input;
        this.baseline = baseline;
        settings = input.settings;
        rules = CompareSettings.of(settings);
        privacy = new PrivacySettings(settings);
        site = SiteFile.of(input.tables.jobs().scope().storage(), settings);
        warnings.addAll(privacy.warnings());
        by = requireNonNullElse(rules.by(), baseline == null ? By.RELEASE : By.STORE);
        if ((by == By.STORE) != (baseline != null)) {
            throw new InputException(
                    Message.of("{compare.by} store and {--baseline|a baseline trace} go together: the baseline"
                            + " is before, and the input after"));
        }
        if (by == By.STORE && (rules.before() != null || rules.after() != null)) {
            throw new InputException(Message.of(
                    "{compare.before} and {compare.after} do not go with {--baseline|a baseline" + " trace}"));
        }
        if ((by == By.MONTH || by == By.PERIOD) && input.tables.provenance().relativeTimes()) {
            warnings.add(TraceWarning.RELATIVE_TIMES.of());
        }
    }

    public Comparison compare() {
        Pass pass = new Pass(input.tables.jobs().scope());
        Side current = side(pass, input, ComparisonLabeller.AFTER);
        Side earlier = baseline == null ? null : side(pass, baseline, ComparisonLabeller.BEFORE);
        Records<CostTotals.Entry> entries = earlier == null ? current.entries : earlier.entries.union(current.entries);
        KeyedSummaries<String, CostTotals> byLabel =
                pass.summarizeBy(entries, String.class, CostTotals.Entry::label, CostTotals::new);
        KeyedSummaries<CellKey, CostTotals> byCell = pass.summarizeBy(
                entries.filter(entry -> !entry.application().isEmpty()),
                CellKey.class,
                entry -> new CellKey(entry.application(), entry.label()),
                CostTotals::new);
        WorkloadSavings byWorkload = new WorkloadSavings(pass, entries);
        pass.run("costs");
        current.checks.run();
        if (earlier != null) {
            earlier.checks.run();
        }
        List<Comparison.Group> groups =
                byLabel
                        .flatMap(Comparison.Group.class, (label, totals) -> List.of(totals.group(label)))
                        .collect()
                        .stream()
                        .sorted(
                                by == By.PERIOD || by == By.STORE
                                        ? Comparator.comparing(Comparison.Group::label)
                                                .reversed()
                                        : ComparedGroups.EARLIEST_FIRST)
                        .toList();
        ComparedGroups named = named(groups);
        Pair latest = named.pair("all", groups).orElseThrow(() -> nothingToCompare(groups));
        // Applications have releases of their own, but share the calendar.
        ComparedGroups sides = by == By.RELEASE
                ? named
                : new ComparedGroups(latest.before().label(), latest.after().label());
        List<Pair> applications = applications(byCell, sides);
        boolean inStep = applications.stream()
                .allMatch(pair -> pair.before().label().equals(latest.before().label())
                        && pair.after().label().equals(latest.after().label()));
        if (applications.isEmpty()) {
            warnings.add(CompareWarning.COMPARE_NO_COMMON_NAMES.of());
        }
        Optional<Pseudonyms> names = Redaction.pseudonyms(privacy, input.tables.jobs());
        return result(
                groups,
                inStep ? latest : null,
                applications,
                names.<UnaryOperator<String>>map(known -> known::application).orElse(name -> name),
                byWorkload.result(sides, rules.rows(), names.orElse(null)));
    }

    private Comparison result(
            List<Comparison.Group> groups,
            @Nullable Pair overall,
            List<Pair> applications,
            UnaryOperator<String> rename,
            Comparison.Savings savings) {
        RegressionLimit limit = RegressionLimit.of(rules, groups.stream().anyMatch(group -> group.gpuHours() > 0));
        List<Pair> pairs =
                Stream.concat(Stream.ofNullable(overall), applications.stream()).toList();
        if (limit.rise() != null && pairs.stream().noneMatch(limit::appliesTo)) {
            throw new InputException("the limit cannot be checked: nothing has " + Text.label(limit.metric())
                    + " per job, and at least " + Text.count(limit.leastJobs(), "job") + ", on both sides");
        }
        if (pairs.stream().anyMatch(pair -> differ(pair, Comparison.Group::utilizationBasis))) {
            warnings.add(CompareWarning.COMPARE_BASES_DIFFER.of());
        }
        if (pairs.stream().anyMatch(pair -> differ(pair, Comparison.Group::energyOrigin))) {
            warnings.add(CompareWarning.COMPARE_ENERGY_MODELLED.of());
        }

        List<Comparison.Change> changes = applications.stream()
                .map(pair -> limit.judge(new Pair(rename.apply(pair.name()), pair.before(), pair.after())))
                .sorted(Comparator.comparing(Comparison.Change::exceeded)
                        .thenComparingDouble(change -> change.after().gpuHours())
                        .thenComparingLong(change -> change.after().jobs())
                        .reversed()
                        .thenComparing(Comparison.Change::name))
                .toList();
        long exceeded = changes.stream().filter(Comparison.Change::exceeded).count();
        Comparison.Change whole = overall == null ? null : limit.judge(overall);
        Map<String, Object> used = settings.describe("compare", "select", "energy");
        if (privacy.pseudonymise) {
            used.keySet()
                    .removeAll(Set.of(
                            "compare.application", "compare.release-pattern", "select.users", "select.accounts"));
        }
        boolean synthetic = input.tables.provenance().synthetic()
                || (baseline != null && baseline.tables.provenance().synthetic());
        return new Comparison(
                /* formatVersion= */ FORMAT_VERSION,
                /* by= */ Text.label(by),
                /* metric= */ Text.label(limit.metric()),
                /* limit= */ limit.rise(),
                /* exceeded= */ exceeded > 0 || (whole != null && whole.exceeded()),
                synthetic,
                /* warnings= */ Wording.of(settings.passedOn(privacy.pseudonymise))
                        .of(warnings),
                groups,
                /* overall= */ whole,
                /* applications= */ changes.stream()
                        .limit(exceeded + rules.rows())
                        .toList(),
                /* applicationsCompared= */ changes.size(),
                /* settings= */ used,
                /* period= */ periodsByStore.get(ComparisonLabeller.AFTER),
                /* baselinePeriod= */ periodsByStore.get(ComparisonLabeller.BEFORE),
                /* currency= */ site.prices().currency(),
                savings);
    }

    private static boolean differ(Pair pair, Function<Comparison.Group, @Nullable Object> kind) {
        Object before = kind.apply(pair.before());
        Object after = kind.apply(pair.after());
        return before != null && after != null && !before.equals(after);
    }

    private Side side(Pass pass, Input trace, String store) {
        Provenance provenance = trace.tables.provenance();
        Scorer scorer = new Ace(trace.tables.jobs(), provenance, trace.settings).scorer();
        JobSelection selection = scorer.selection();
        Basis basis = scorer.basis();
        Map<String, Span> periods = by == By.PERIOD ? CompareSettings.periods(settings, selection.zone()) : Map.of();
        ComparisonLabeller labeller = new ComparisonLabeller(by, rules, periods, selection.zone(), store);
        Meter wholeJobs = new Meter(new PowerModel(trace.settings), selection.between(null, null), null);
        String only = rules.application();
        CoveredPeriod period = CoveredPeriod.find(trace.tables.jobs(), selection, trace.tables.provenance());
        Supplier<OutsideTotals> outside = pass.summarize(trace.tables.jobs(), period::outside);
        // A stray date must not make a month of its own, which would be the latest, unless the user names the months.
        JobSelection months = byLatestMonths() ? period.selection().inWholeMonths() : selection;
        Records<Job> jobs = trace.tables
                .jobs()
                .filter(job -> job.ran()
                        && selection.matches(job)
                        && selection.counts(job)
                        && (JobSelection.countedAt(job) == null || months.counts(job))
                        && (only == null || only.equals(labeller.application(job))));
        LongSupplier unfinished = pass.count(jobs.filter(job -> job.state().unfinished()));
        Records<Job> finished = jobs.filter(job -> !job.state().unfinished());
        LongSupplier unlabelled = by == By.PERIOD
                ? () -> 0
                : pass.count(finished.filter(job -> labeller.label(job).isEmpty()));
        Fleet fleet = FleetSurvey.priced(trace.tables, trace.settings, site);
        Double perGpuKwh = site.cost(0, null, 1.0).money();
        LongSupplier unpriced = fleet == null || !fleet.priced()
                ? () -> 0
                : pass.count(finished.filter(job -> job.gpuHours() > 0 && fleet.perGpuHour(job) == null));
        Records<CostTotals.Entry> entries = finished.flatMap(
                CostTotals.Entry.class,
                job -> labeller.label(job).stream()
                        .map(label -> new CostTotals.Entry(
                                labeller.application(job),
                                label,
                                job,
                                period.isStray(job),
                                basis,
                                wholeJobs.of(job),
                                fleet == null ? null : fleet.perGpuHour(job),
                                perGpuKwh))
                        .toList());
        return new Side(entries, () -> {
            warnings.addAll(TraceWarnings.chosen(provenance, JobSelection.of(trace.settings, provenance), List.of()));
            notePeriod(outside.get(), provenance, store);
            if (unfinished.getAsLong() > 0) {
                warnings.add(CompareWarning.COMPARE_UNFINISHED.of().times(unfinished.getAsLong()));
            }
            if (unpriced.getAsLong() > 0) {
                warnings.add(CompareWarning.COMPARE_UNPRICED.of().times(unpriced.getAsLong()));
            }
            if (unlabelled.getAsLong() > 0) {
                warnings.add(
                        CompareWarning.COMPARE_UNLABELLED.of(Text.label(by)).times(unlabelled.getAsLong()));
            }
        });
    }

    private void notePeriod(OutsideTotals outside, Provenance provenance, String store) {
        periodsByStore.put(store, outside.period(provenance));
        String consequence = byLatestMonths()
                ? "Jobs that end in another month are left out."
                : "Each is compared like any other job.";
        warnings.addAll(outside.warnings(provenance, consequence));
    }

    private boolean byLatestMonths() {
        return by == By.MONTH && rules.before() == null && rules.after() == null;
    }

    private ComparedGroups named(List<Comparison.Group> groups) {
        if (by == By.PERIOD || by == By.STORE) {
            return new ComparedGroups(ComparisonLabeller.BEFORE, ComparisonLabeller.AFTER);
        }
        requireAmong(groups, rules.before(), "compare.before");
        requireAmong(groups, rules.after(), "compare.after");
        return new ComparedGroups(rules.before(), rules.after());
    }

    private void requireAmong(List<Comparison.Group> groups, @Nullable String label, String key) {
        if (label != null
                && !groups.isEmpty()
                && groups.stream().noneMatch(group -> group.label().equals(label))) {
            throw settings.invalid(key, "one of " + labels(groups));
        }
    }

    private static List<Pair> applications(KeyedSummaries<CellKey, CostTotals> byCell, ComparedGroups sides) {
        return byCell.flatMap(
                        Cell.class, (key, totals) -> List.of(new Cell(key.application(), totals.group(key.label()))))
                .group(Cell::application, Pair.class, cells -> {
                    List<Comparison.Group> groups =
                            cells.stream().map(Cell::group).toList();
                    return sides.pair(cells.get(0).application, groups).stream().toList();
                })
                .collect();
    }

    private InputException nothingToCompare(List<Comparison.Group> groups) {
        String of = rules.application() == null ? "" : " of " + Text.quote(rules.application());
        String found =
                groups.isEmpty() ? "no finished job" + of + " has one" : "finished jobs are only in " + labels(groups);
        return new InputException(Message.of(
                "cannot compare by {}, which takes two different ones: {}{}",
                Text.label(by),
                found,
                (by == By.RELEASE
                        ? Message.of(
                                "; {compare.release-column} or {compare.release-pattern} says where the release is, and {compare.by} month needs none")
                        : "")));
    }

    private static String labels(List<Comparison.Group> groups) {
        return groups.stream()
                .skip(Math.max(0, groups.size() - LABELS_NAMED))
                .map(group -> Text.quote(group.label()))
                .collect(Collectors.joining(", "));
    }
}
