package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.energy.EnergyTotals;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Sums;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Pool;
import dev.headroom.fleet.Site;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.Bill;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.JobScore;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of {@code chargeback.csv}, as docs/routine.md defines it. Null is unknown. */
public record Chargeback(
        int formatVersion,
        @Nullable String month,
        @Nullable String account,
        @Nullable String user,
        double gpuHoursHeld,
        @Nullable Double gpuHoursUsed,
        double gpuHoursUnmeasured,
        @Nullable Basis basis,
        @Nullable Double kwh,
        @Nullable Double facilityKwh,
        EnergyUse.@Nullable Origin energyOrigin,
        double gpuHoursWithoutEnergy,
        @Nullable Double gpuCost,
        @Nullable Double energyCost,
        @Nullable Double cost,
        @Nullable String currency,
        boolean synthetic,
        @Nullable String pool,
        @Nullable String gpuModel,
        @Nullable Double perGpuHour) {
    private static final int FORMAT_VERSION = 1;
    private static final int ACCOUNTS_LISTED = 50;
    private static final Comparator<Chargeback> IN_ORDER = Comparator.<Chargeback, String>comparing(
                    row -> requireNonNullElse(row.month, ""))
            .thenComparing(row -> requireNonNullElse(row.account, ""))
            .thenComparing(row -> requireNonNullElse(row.user, ""))
            .thenComparing(row -> requireNonNullElse(row.pool, ""))
            .thenComparing(row -> requireNonNullElse(row.gpuModel, ""))
            .thenComparing(row -> requireNonNullElse(row.perGpuHour, -1.0));

    private record Payer(
            @Nullable String month,
            @Nullable String account,
            @Nullable String user,
            @Nullable String pool,
            @Nullable String gpuModel,
            @Nullable Double perGpuHour) {}

    /** What one run held within one month. */
    private record Charge(Payer payer, JobScore score, EnergyTotals.Part energy) {}

    private static final class Totals implements Summary<Charge, Totals> {
        private static final long serialVersionUID = 1L;

        private enum Hours {
            HELD,
            SCORED,
            USED,
            UNMEASURED
        }

        private final Sums<Hours> hours = new Sums<>(Hours.class);
        private final EnergyTotals energy = new EnergyTotals();

        @Override
        public void add(Charge charge) {
            JobScore score = charge.score();
            hours.add(Hours.HELD, score.gpuHoursAllocated());
            hours.add(Hours.SCORED, score.gpuHoursRequested());
            hours.add(Hours.USED, requireNonNullElse(score.gpuHoursUsed(), 0.0));
            hours.add(
                    Hours.UNMEASURED,
                    score.basis() == null || score.basis() == Basis.ASSUMED ? score.gpuHoursAllocated() : 0);
            energy.add(charge.energy());
        }

        @Override
        public void merge(Totals other) {
            hours.merge(other.hours);
            energy.merge(other.energy);
        }
    }

    /** {@code basis} is that of the report's headline. */
    static Supplier<List<Chargeback>> of(
            Pass pass,
            Records<Job> jobs,
            Provenance provenance,
            @Nullable Basis basis,
            Settings settings,
            Site site,
            Fleet fleet) {
        Scorer scorer = new Scorer(AceSettings.of(settings), JobSelection.of(settings, provenance), basis, Set.of());
        PowerModel model = new PowerModel(settings);
        boolean dated = !provenance.relativeTimes();
        boolean synthetic = provenance.synthetic();
        Double pue = site.cooling().pue();

        Double perKwh = site.prices().perKwh();
        String currency = site.prices().currency();
        Records<Charge> charges = jobs.filter(
                        job -> job.gpuJob() && scorer.selection().matches(job))
                .flatMap(Charge.class, job -> charges(job, scorer, model, fleet, dated));
        KeyedSummaries<Payer, Totals> byPayer = pass.summarizeBy(charges, Payer.class, Charge::payer, Totals::new);
        return () -> inOrder(byPayer.flatMap(Chargeback.class, (payer, totals) -> {
            EnergyUse energy = totals.energy.figures("", pue);
            double held = totals.hours.of(Totals.Hours.HELD);
            Double used = totals.hours.ifAny(Totals.Hours.SCORED, Totals.Hours.USED);
            Double gpuCost = toCents(Numbers.product(held, payer.perGpuHour()));
            Double energyCost = toCents(Numbers.product(pue == null ? energy.kwh() : energy.facilityKwh(), perKwh));
            double unpowered = energy.gpuHours() - energy.gpuHoursMeasured() - energy.gpuHoursModelled();
            return List.of(new Chargeback(
                    FORMAT_VERSION,
                    payer.month(),
                    payer.account(),
                    payer.user(),
                    held,
                    used,
                    totals.hours.of(Totals.Hours.UNMEASURED),
                    used == null ? null : scorer.basis(),
                    energy.kwh(),
                    energy.facilityKwh(),
                    energy.origin(),
                    Math.max(0, Numbers.tidy(unpowered)),
                    gpuCost,
                    energyCost,
                    toCents(Site.sumOfKnown(Stream.of(gpuCost, energyCost))),
                    currency,
                    synthetic,
                    payer.pool(),
                    payer.gpuModel(),
                    payer.perGpuHour()));
        }));
    }

    private static List<Chargeback> inOrder(Records<Chargeback> rows) {
        return rows.collect().stream().sorted(IN_ORDER).toList();
    }

    private static @Nullable Double toCents(@Nullable Double money) {
        return money == null ? null : Math.floor(Numbers.tidy(100 * money + 0.5)) / 100;
    }

    /** Adds up the rounded rows, so that the report and the file agree to the cent. */
    static Bill byAccount(List<Chargeback> rows) {
        Map<Optional<String>, List<Chargeback>> byAccount =
                rows.stream().collect(Collectors.groupingBy(row -> Optional.ofNullable(row.account)));
        List<Bill.Line> listed = byAccount.entrySet().stream()
                .map(own -> sum(own.getKey().orElse(null), own.getValue()))
                .sorted(Comparator.comparingDouble((Bill.Line line) -> -requireNonNullElse(line.cost(), 0.0))
                        .thenComparingDouble(line -> -line.gpuHoursHeld())
                        .thenComparing(line -> requireNonNullElse(line.account(), "")))
                .limit(ACCOUNTS_LISTED)
                .toList();
        Set<Optional<String>> named =
                listed.stream().map(line -> Optional.ofNullable(line.account())).collect(Collectors.toSet());
        List<Chargeback> rest = rows.stream()
                .filter(row -> !named.contains(Optional.ofNullable(row.account)))
                .toList();
        return new Bill(listed, rest.isEmpty() ? null : sum(null, rest), sum(null, rows));
    }

    private static Bill.Line sum(@Nullable String account, List<Chargeback> rows) {
        return new Bill.Line(
                account,
                rows.stream().mapToDouble(Chargeback::gpuHoursHeld).sum(),
                rows.stream()
                        .filter(row -> row.gpuCost == null)
                        .mapToDouble(Chargeback::gpuHoursHeld)
                        .sum(),
                toCents(Site.sumOfKnown(rows.stream().map(Chargeback::gpuCost))),
                toCents(Site.sumOfKnown(rows.stream().map(Chargeback::energyCost))),
                toCents(Site.sumOfKnown(rows.stream().map(Chargeback::cost))));
    }

    private static List<Charge> charges(Job job, Scorer scorer, PowerModel model, Fleet fleet, boolean dated) {
        Pool pool = fleet.poolOf(job);
        String poolName = pool == null ? null : pool.name();
        // The pool's name for the model comes first, since schedulers and exporters spell it differently.
        String gpuModel = pool == null || pool.gpuModel() == null ? job.gpuModel() : pool.gpuModel();
        Double price = fleet.perGpuHour(job);
        List<Charge> charges = new ArrayList<>();
        JobSelection whole = scorer.selection();
        for (Run run : job.runs()) {
            Job part = job.withRuns(List.of(run));
            BiConsumer<@Nullable String, JobSelection> charge = (month, window) -> {
                if (run.gpuHours() * window.share(run) > 0) {
                    charges.add(new Charge(
                            new Payer(month, job.account(), job.user(), poolName, gpuModel, price),
                            new Scorer(scorer.rules(), window, scorer.basis(), Set.of()).score(part),
                            new EnergyTotals.Part(part, model, window)));
                }
            };
            Instant start = JobSelection.startOf(run);
            Instant end = JobSelection.endOf(run);
            if (!dated || start == null || end == null) {
                charge.accept(null, whole);
                continue;
            }
            YearMonth last = YearMonth.from((end.isBefore(start) ? start : end).atZone(whole.zone()));
            for (YearMonth month = YearMonth.from(start.atZone(whole.zone()));
                    !month.isAfter(last);
                    month = month.plusMonths(1)) {
                charge.accept(month.toString(), whole.within(month));
            }
        }
        return charges;
    }
}
