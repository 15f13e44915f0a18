package dev.headroom.analysis.energy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.result.EnergyUse;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The energy of GPU jobs within a window.
 *
 * @param pue the facility's, where it is known
 */
public record Meter(
        PowerModel model, JobSelection selection, @Nullable Double pue) implements Serializable {
    private static final Comparator<EnergyUse> MOST_ENERGY_FIRST = Comparator.<EnergyUse>comparingDouble(
                    use -> requireNonNullElse(use.kwh(), -1.0))
            .thenComparingDouble(EnergyUse::gpuHours)
            .reversed()
            .thenComparing(EnergyUse::name);

    public EnergyUse of(Job job) {
        EnergyTotals totals = new EnergyTotals();
        totals.add(part(job));
        return totals.figures(job.jobId(), pue);
    }

    public Records<JobEnergy> byJob(Records<Job> jobs) {
        return jobs.filter(Job::ran).map(JobEnergy.class, job -> JobEnergy.of(job, of(job)));
    }

    public Supplier<EnergyUse> total(Pass pass, Records<Job> jobs) {
        Supplier<EnergyTotals> totals =
                pass.summarize(jobs.map(EnergyTotals.Part.class, this::part), EnergyTotals::new);
        return () -> totals.get().figures("all", pue);
    }

    /** The job names with the most energy, then those with the most hours. */
    public Supplier<List<EnergyUse>> byApplication(Pass pass, Records<Job> jobs, int count) {
        KeyedSummaries<String, EnergyTotals> byName = pass.summarizeBy(
                jobs.filter(job -> job.ran() && job.jobName() != null).map(EnergyTotals.Part.class, this::part),
                String.class,
                part -> requireNonNull(part.job().jobName()),
                EnergyTotals::new);
        return () -> byName.flatMap(EnergyUse.class, (name, totals) -> List.of(totals.figures(name, pue)))
                .first(count, (first, second) -> MOST_ENERGY_FIRST.compare(first, second));
    }

    private EnergyTotals.Part part(Job job) {
        return new EnergyTotals.Part(job, model, selection);
    }
}
