package dev.headroom.analysis.energy;

import dev.headroom.core.Numbers;
import dev.headroom.core.Sums;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.EnergyUse;
import org.jspecify.annotations.Nullable;

/** The sums behind {@link EnergyUse}. */
public final class EnergyTotals implements Summary<EnergyTotals.Part, EnergyTotals> {
    private static final long serialVersionUID = 1L;
    private static final double JOULES_PER_KWH = 3.6e6;

    /** The part of a job that lies in a window. */
    public record Part(Job job, PowerModel model, JobSelection window) {}

    /** Power is summed as watt-hours, beside the hours that it is known for. */
    private enum Figure {
        JOBS,
        GPU_HOURS,
        MEASURED,
        MODELLED,
        DEFAULT_RATING,
        HOURS,
        RESERVED_WH,
        DRAWN_HOURS,
        DRAWN_WH,
        TRAPPED_WH,
        PEAK_HOURS,
        TRAPPED_AT_PEAK_WH,
        WASTE_HOURS,
        WASTED_WH,
        NODE_HOURS,
        NODE_KWH
    }

    private final Sums<Figure> sums = new Sums<>(Figure.class);

    @Override
    public void add(Part part) {
        sums.add(Figure.JOBS, part.job.ran() ? 1 : 0);
        for (Run whole : part.job.runs()) {
            double share = part.window.share(whole);
            Run run = part.window.measuredInside(whole);
            if (run.nodeEnergyJoules() != null) {
                sums.add(Figure.NODE_HOURS, share * run.seconds() / 3600);
                sums.add(Figure.NODE_KWH, share * run.nodeEnergyJoules() / JOULES_PER_KWH);
            }
            if (run.gpus() > 0) {
                PowerModel.Rating rating = part.model.rating(part.job.gpuModel());
                add(run, share * run.seconds() / 3600, rating, part.model.draw(part.job.gpuModel(), run));
            }
        }
    }

    private void add(Run run, double hours, PowerModel.Rating rating, PowerModel.@Nullable Draw draw) {
        double gpuHours = run.gpus() * hours;
        double reserved = run.gpus() * rating.ratedWatts();
        sums.add(Figure.GPU_HOURS, gpuHours);
        sums.add(Figure.DEFAULT_RATING, rating.model() == null ? gpuHours : 0);
        sums.add(Figure.HOURS, hours);
        sums.add(Figure.RESERVED_WH, reserved * hours);
        if (draw == null) {
            return;
        }
        sums.add(draw.measured() ? Figure.MEASURED : Figure.MODELLED, gpuHours);
        sums.add(Figure.DRAWN_HOURS, hours);
        sums.add(Figure.DRAWN_WH, draw.meanWatts() * hours);
        sums.add(Figure.TRAPPED_WH, (reserved - draw.meanWatts()) * hours);
        Measurement mean = run.mean();
        Double peak = Numbers.max(
                mean == null ? null : mean.peakWatts(),
                run.peak() == null ? null : run.peak().peakWatts());
        if (peak != null) {
            sums.add(Figure.PEAK_HOURS, hours);
            sums.add(Figure.TRAPPED_AT_PEAK_WH, (reserved - peak) * hours);
        }
        if (mean != null) {
            sums.add(Figure.WASTE_HOURS, hours);
            sums.add(
                    Figure.WASTED_WH,
                    rating.idleWattsWithin(draw.meanWatts() / run.gpus()) * gpuHours * (1 - mean.utilization()));
        }
    }

    @Override
    public void merge(EnergyTotals other) {
        sums.merge(other.sums);
    }

    public EnergyUse figures(String name, @Nullable Double pue) {
        Double kwh = Numbers.product(sums.ifAny(Figure.DRAWN_HOURS, Figure.DRAWN_WH), 1e-3);
        return new EnergyUse(
                name,
                sums.count(Figure.JOBS),
                sums.of(Figure.GPU_HOURS),
                sums.of(Figure.MEASURED),
                sums.of(Figure.MODELLED),
                sums.of(Figure.DEFAULT_RATING),
                EnergyUse.Origin.of(sums.of(Figure.MEASURED), sums.of(Figure.MODELLED)),
                kwh,
                Numbers.product(kwh, pue),
                Numbers.product(sums.ifAny(Figure.WASTE_HOURS, Figure.WASTED_WH), 1e-3),
                sums.ifAny(Figure.NODE_HOURS, Figure.NODE_KWH),
                sums.ratio(Figure.RESERVED_WH, Figure.HOURS),
                sums.ratio(Figure.DRAWN_WH, Figure.DRAWN_HOURS),
                sums.ratio(Figure.TRAPPED_WH, Figure.DRAWN_HOURS),
                sums.ratio(Figure.TRAPPED_AT_PEAK_WH, Figure.PEAK_HOURS));
    }
}
