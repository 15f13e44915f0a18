package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Numbers;
import dev.headroom.result.Basis;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.JobScore;
import java.io.Serializable;

/** The sums behind {@link GroupFigures}. */
final class GroupTotals implements Serializable {
    private static final long serialVersionUID = 1L;

    private final UtilizationSum use = new UtilizationSum();
    private final ExactSum allocated = new ExactSum();
    private final ExactSum measured = new ExactSum();
    private final ExactSum saving = new ExactSum();
    private long submitted;
    private long flagged;

    void add(JobScore job) {
        allocated.add(job.gpuHoursAllocated());
        measured.add(job.basis() == Basis.ASSUMED ? 0 : job.gpuHoursRequested());
        use.add(
                job.counted() ? job.utilization() : null,
                job.gpuHoursRequested(),
                requireNonNullElse(job.gpuHoursUsed(), 0.0));
        if (job.savingGpuHours() != null) {
            saving.add(job.savingGpuHours());
        }
        submitted += job.counted() ? 1 : 0;
        flagged += job.flagged() ? 1 : 0;
    }

    GroupTotals merge(GroupTotals other) {
        use.merge(other.use);
        allocated.add(other.allocated);
        measured.add(other.measured);
        saving.add(other.saving);
        submitted += other.submitted;
        flagged += other.flagged;
        return this;
    }

    GroupFigures figures(String name) {
        UtilizationSum.Figures sum = use.figures();
        return new GroupFigures(
                name,
                submitted,
                sum.jobsAnalyzed(),
                flagged,
                sum.gpuEfficiencyScore(),
                sum.gpuEfficiencyRate(),
                Numbers.ratio(measured.value(), allocated.value()),
                allocated.value(),
                sum.gpuHoursRequested(),
                sum.gpuHoursUsed(),
                sum.gpuHoursRequested() - sum.gpuHoursUsed(),
                saving.value());
    }
}
