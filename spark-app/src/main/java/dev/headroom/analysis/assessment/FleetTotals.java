package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.efficiency.ScoredJob;
import dev.headroom.core.TopList;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.Fleet;
import dev.headroom.fleet.Pool;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.store.CoveredPeriod;
import java.util.HashMap;
import java.util.Map;

/** Gives each selected job to the sums of its pool. */
final class FleetTotals implements Summary<ScoredJob, FleetTotals> {
    private static final long serialVersionUID = 1L;

    final PoolTotals inNoPool = new PoolTotals();

    /** The partitions, or else the GPU models, of some jobs in no pool. */
    final TopList<String> unmatchedNames = TopList.names(Warning.EXAMPLES_KEPT);

    private final Map<String, PoolTotals> byPool = new HashMap<>();
    private final transient Fleet fleet;
    private final transient JobSelection selection;
    private final transient CoveredPeriod period;
    private final transient ImbalanceSettings rules;

    FleetTotals(Fleet fleet, JobSelection selection, CoveredPeriod period, ImbalanceSettings rules) {
        this.fleet = fleet;
        this.selection = selection;
        this.period = period;
        this.rules = rules;
    }

    @Override
    public void add(ScoredJob scored) {
        Job job = scored.job();
        Pool pool = fleet.poolOf(job);
        PoolTotals totals = pool == null ? inNoPool : of(pool.name());
        totals.add(scored, fleet.perGpuHour(job), selection, period);
        if (pool != null) {
            totals.considerMoving(scored.score(), rules);
        } else if (scored.score().gpuHoursAllocated() > 0) {
            unmatchedNames.add(job.partition() != null ? job.partition() : requireNonNullElse(job.gpuModel(), ""));
        }
    }

    PoolTotals of(String pool) {
        return byPool.computeIfAbsent(pool, any -> new PoolTotals());
    }

    PoolTotals all() {
        PoolTotals all = new PoolTotals().merge(inNoPool);
        byPool.values().forEach(all::merge);
        return all;
    }

    @Override
    public void merge(FleetTotals other) {
        inNoPool.merge(other.inNoPool);
        unmatchedNames.merge(other.unmatchedNames);
        other.byPool.forEach((pool, totals) -> of(pool).merge(totals));
    }
}
