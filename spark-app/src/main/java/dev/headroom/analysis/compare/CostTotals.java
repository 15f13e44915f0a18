package dev.headroom.analysis.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.UtilizationSum;
import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.Site;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.JobState;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.Comparison;
import dev.headroom.result.EnergyUse;
import java.time.Instant;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sums behind a {@link Comparison.Group}. A job counts whole, wherever its hours fell. */
final class CostTotals implements Summary<CostTotals.Entry, CostTotals> {
    private static final long serialVersionUID = 1L;

    /** A finished job under its labels; {@code basis} is that of its trace's score. */
    record Entry(
            String application,
            String label,
            Job job,
            boolean stray,
            @Nullable Basis basis,
            EnergyUse energy,
            @Nullable Double perGpuHour,
            @Nullable Double perGpuKwh) {}

    private enum Figure {
        JOBS,
        STATE_KNOWN,
        FAILED,
        GPU_JOBS,
        GPU_HOURS,
        CPU_JOBS,
        CPU_HOURS,
        ENERGY_JOBS,
        KWH,
        MEASURED_HOURS,
        MODELLED_HOURS,
        PRICED_JOBS,
        GPU_COST,
        PRICED_ENERGY_JOBS,
        ENERGY_COST
    }

    private final Sums<Figure> sums = new Sums<>(Figure.class);
    private final UtilizationSum use = new UtilizationSum();
    private final TreeSet<Basis> bases = new TreeSet<>();
    private long firstEndMillis = Long.MAX_VALUE;
    /** Counts only for a group that has no other, so that one stray date cannot reorder the releases. */
    private long firstStrayEndMillis = Long.MAX_VALUE;

    @Override
    public void add(Entry entry) {
        Job job = entry.job;
        sums.add(Figure.JOBS, 1);
        sums.add(Figure.STATE_KNOWN, job.state() == JobState.UNKNOWN ? 0 : 1);
        sums.add(Figure.FAILED, job.state().failure() ? 1 : 0);
        sums.add(Figure.GPU_JOBS, job.gpuHours() > 0 ? 1 : 0);
        sums.add(Figure.GPU_HOURS, job.gpuHours());
        if (job.runs().stream().allMatch(run -> run.cpus() != null)) {
            sums.add(Figure.CPU_JOBS, 1);
            job.runs().forEach(run -> sums.add(Figure.CPU_HOURS, requireNonNull(run.cpus()) * run.seconds() / 3600));
        }
        if (entry.perGpuHour != null && job.gpuHours() > 0) {
            sums.add(Figure.PRICED_JOBS, 1);
            sums.add(Figure.GPU_COST, entry.perGpuHour * job.gpuHours());
        }
        EnergyUse energy = entry.energy;
        if (energy.kwh() != null
                && !Numbers.below(energy.gpuHoursMeasured() + energy.gpuHoursModelled(), energy.gpuHours())) {
            sums.add(Figure.ENERGY_JOBS, 1);
            sums.add(Figure.KWH, energy.kwh());
            sums.add(Figure.PRICED_ENERGY_JOBS, entry.perGpuKwh == null ? 0 : 1);
            sums.add(Figure.ENERGY_COST, energy.kwh() * requireNonNullElse(entry.perGpuKwh, 0.0));
            sums.add(Figure.MEASURED_HOURS, energy.gpuHoursMeasured());
            sums.add(Figure.MODELLED_HOURS, energy.gpuHoursModelled());
        }
        Double utilization = entry.basis == null ? null : Run.utilization(job.runs(), entry.basis);
        if (entry.basis != null && utilization != null) {
            double requested = job.measuredGpuHours(entry.basis);
            bases.add(entry.basis);
            use.add(utilization, requested, requested * utilization);
        }
        Instant end = JobSelection.countedAt(job);
        if (end != null && entry.stray) {
            firstStrayEndMillis = Math.min(firstStrayEndMillis, end.toEpochMilli());
        } else if (end != null) {
            firstEndMillis = Math.min(firstEndMillis, end.toEpochMilli());
        }
    }

    @Override
    public void merge(CostTotals other) {
        sums.merge(other.sums);
        use.merge(other.use);
        bases.addAll(other.bases);
        firstEndMillis = Math.min(firstEndMillis, other.firstEndMillis);
        firstStrayEndMillis = Math.min(firstStrayEndMillis, other.firstStrayEndMillis);
    }

    Comparison.Group group(String label) {
        UtilizationSum.Figures sum = use.figures();
        long first = firstEndMillis == Long.MAX_VALUE ? firstStrayEndMillis : firstEndMillis;
        return new Comparison.Group(
                label,
                sums.count(Figure.JOBS),
                first == Long.MAX_VALUE ? null : Instant.ofEpochMilli(first),
                sums.ratio(Figure.FAILED, Figure.STATE_KNOWN),
                sums.of(Figure.GPU_HOURS),
                sums.ratio(Figure.GPU_HOURS, Figure.GPU_JOBS),
                sums.ratio(Figure.CPU_HOURS, Figure.CPU_JOBS),
                sums.ratio(Figure.KWH, Figure.ENERGY_JOBS),
                sums.count(Figure.ENERGY_JOBS),
                EnergyUse.Origin.of(sums.of(Figure.MEASURED_HOURS), sums.of(Figure.MODELLED_HOURS)),
                sum.gpuEfficiencyScore(),
                sum.gpuEfficiencyRate(),
                Numbers.ratio(sum.gpuHoursRequested(), sums.of(Figure.GPU_HOURS)),
                bases.isEmpty() ? null : bases.first(),
                Site.sumOfKnown(Stream.of(
                        sums.ratio(Figure.GPU_COST, Figure.PRICED_JOBS),
                        sums.ratio(Figure.ENERGY_COST, Figure.PRICED_ENERGY_JOBS))));
    }
}
