package dev.headroom.analysis.compare;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.core.TopList;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.Site;
import dev.headroom.model.NameStem;
import dev.headroom.model.Pseudonyms;
import dev.headroom.result.Comparison;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each user's workloads save: the later side's jobs at the earlier cost per job, less what they did cost. */
final class WorkloadSavings {
    private static final Comparator<Comparison.WorkloadSaving> LARGEST_WORKLOAD_FIRST = Comparator.comparingDouble(
                    (Comparison.WorkloadSaving one) -> -Math.abs(one.gpuHours()))
            .thenComparing(one -> requireNonNullElse(one.user(), ""))
            .thenComparing(one -> requireNonNullElse(one.workload(), ""));

    private static final Comparator<Comparison.UserSaving> LARGEST_USER_FIRST = Comparator.comparingDouble(
                    (Comparison.UserSaving one) -> -Math.abs(one.gpuHours()))
            .thenComparing(Comparison.UserSaving::user);

    /** A name that the records lack is empty. */
    private record Key(String user, String workload, String label) {}

    private record Cell(String user, String workload, Comparison.Group group) {}

    private final KeyedSummaries<Key, CostTotals> cells;

    /** Adds the sums by user and workload to a pass. */
    WorkloadSavings(Pass pass, Records<CostTotals.Entry> entries) {
        cells = pass.summarizeBy(
                entries.filter(entry ->
                        entry.job().user() != null || !entry.application().isEmpty()),
                Key.class,
                entry -> new Key(
                        requireNonNullElse(entry.job().user(), ""), NameStem.of(entry.application()), entry.label()),
                CostTotals::new);
    }

    /** Returns the savings once the pass has run, with the {@code rows} largest changes in each list. */
    Comparison.Savings result(ComparedGroups sides, int rows, @Nullable Pseudonyms names) {
        Records<Comparison.WorkloadSaving> workloads = cells.flatMap(
                        Cell.class, (key, totals) -> List.of(new Cell(key.user, key.workload, totals.group(key.label))))
                .group(
                        cell -> ShuffleKeys.of(cell.user, cell.workload),
                        Comparison.WorkloadSaving.class,
                        own -> saving(own, sides, names));
        Totals totals = workloads
                .group(one -> requireNonNullElse(one.user(), ""), Comparison.UserSaving.class, own -> List.of(sum(own)))
                .summarize(() -> new Totals(rows));
        return new Comparison.Savings(
                totals.sums.of(Figure.GPU_HOURS),
                totals.sums.ifAny(Figure.PRICED, Figure.MONEY),
                totals.sums.count(Figure.WORKLOADS),
                totals.sums.count(Figure.USERS),
                totals.sums.count(Figure.IMPROVED),
                totals.largest.toList().stream()
                        .sorted(Comparator.comparingDouble(one -> -one.gpuHours()))
                        .toList(),
                workloads.first(rows, (first, second) -> LARGEST_WORKLOAD_FIRST.compare(first, second)).stream()
                        .sorted(Comparator.comparingDouble(one -> -one.gpuHours()))
                        .toList());
    }

    private static List<Comparison.WorkloadSaving> saving(
            List<Cell> own, ComparedGroups sides, @Nullable Pseudonyms names) {
        Cell cell = own.get(0);
        return sides.pair(cell.workload, own.stream().map(Cell::group).toList()).stream()
                .filter(pair -> pair.before().gpuHours() + pair.after().gpuHours() > 0)
                .map(pair -> new Comparison.WorkloadSaving(
                        cell.user.isEmpty() ? null : names == null ? cell.user : names.user(cell.user),
                        cell.workload.isEmpty()
                                ? null
                                : names == null ? cell.workload : names.application(cell.workload),
                        pair.before(),
                        pair.after(),
                        gpuHoursSaved(pair.before(), pair.after()),
                        moneySaved(pair.before(), pair.after())))
                .toList();
    }

    /** The means are over all jobs, so that a workload which moved off the GPUs saves all their hours. */
    static double gpuHoursSaved(Comparison.Group before, Comparison.Group after) {
        return Numbers.tidy(before.gpuHours() * (double) after.jobs() / (double) before.jobs() - after.gpuHours());
    }

    static @Nullable Double moneySaved(Comparison.Group before, Comparison.Group after) {
        Double earlier = cost(before);
        Double later = cost(after);
        return earlier == null || later == null
                ? null
                : Double.valueOf(Numbers.tidy(earlier * (double) after.jobs() / (double) before.jobs() - later));
    }

    private static @Nullable Double cost(Comparison.Group group) {
        Double gpuJobs = Numbers.ratio(group.gpuHours(), requireNonNullElse(group.gpuHoursPerJob(), 0.0));
        return gpuJobs == null ? Double.valueOf(0) : Numbers.product(group.costPerJob(), gpuJobs);
    }

    private static Comparison.UserSaving sum(List<Comparison.WorkloadSaving> own) {
        return new Comparison.UserSaving(
                requireNonNullElse(own.get(0).user(), ""),
                own.size(),
                own.stream().mapToLong(one -> one.after().jobs()).sum(),
                Numbers.tidy(own.stream()
                        .mapToDouble(Comparison.WorkloadSaving::gpuHours)
                        .sum()),
                Site.sumOfKnown(own.stream().map(Comparison.WorkloadSaving::money)));
    }

    private enum Figure {
        GPU_HOURS,
        PRICED,
        MONEY,
        WORKLOADS,
        USERS,
        IMPROVED
    }

    private static final class Totals implements Summary<Comparison.UserSaving, Totals> {
        private static final long serialVersionUID = 1L;

        private final Sums<Figure> sums = new Sums<>(Figure.class);
        private final TopList<Comparison.UserSaving> largest;

        Totals(int rows) {
            largest = new TopList<>(rows, (first, second) -> LARGEST_USER_FIRST.compare(first, second));
        }

        @Override
        public void add(Comparison.UserSaving user) {
            sums.add(Figure.GPU_HOURS, user.gpuHours());
            sums.add(Figure.PRICED, user.money() == null ? 0 : 1);
            sums.add(Figure.MONEY, requireNonNullElse(user.money(), 0.0));
            sums.add(Figure.WORKLOADS, (double) user.workloads());
            if (!user.user().isEmpty()) {
                sums.add(Figure.USERS, 1);
                sums.add(Figure.IMPROVED, Numbers.below(0, user.gpuHours()) ? 1 : 0);
                largest.add(user);
            }
        }

        @Override
        public void merge(Totals other) {
            sums.merge(other.sums);
            largest.merge(other.largest);
        }
    }
}
