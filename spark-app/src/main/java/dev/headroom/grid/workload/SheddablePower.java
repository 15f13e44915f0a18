package dev.headroom.grid.workload;

import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.model.Run;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The kilowatts that pausing a run sheds: its draw less what its devices draw when idle. */
public sealed interface SheddablePower extends Serializable {
    /** How much is known of a run's draw. */
    enum Origin {
        MEASURED,
        MODELLED,
        ASSUMED
    }

    record Shed(double power, Origin origin) {
        private static Shed of(double drawWatts, double idleWatts, @Nullable Double pue, Origin origin) {
            return new Shed(Math.max(0, drawWatts - idleWatts) * (pue == null ? 1 : pue) / 1000, origin);
        }
    }

    Shed shed(@Nullable String gpuModel, Run run, double size);

    @Nullable
    Double pue();

    /** Returns the idle draw of one device. */
    double idleWatts(@Nullable String gpuModel);

    /** With the facility's share, where a PUE is given. */
    default double kilowatts(double watts) {
        return Shed.of(watts, 0, pue(), Origin.ASSUMED).power();
    }

    /**
     * Null where the study is to count power in GPUs.
     *
     * @param measured the mean utilization of the cluster's measured runs
     */
    static @Nullable SheddablePower ofGpus(
            WorkloadSettings.Power power, @Nullable Double pue, PowerModel model, @Nullable Double measured) {
        double assumed = measured == null || power.utilizationChosen() ? power.assumedUtilization() : measured;
        return power.watts() ? new Gpu(model, assumed, pue) : null;
    }

    /** Null where the study is to count power in nodes or CPUs. */
    static @Nullable SheddablePower ofCpus(WorkloadSettings.Power power, @Nullable Double pue) {
        return power.watts() && power.cpuBusyWatts() != null && power.cpuIdleWatts() != null
                ? new Cpu(power.cpuBusyWatts(), power.cpuIdleWatts(), pue)
                : null;
    }

    /** @param assumedUtilization for runs without a measurement */
    record Gpu(
            PowerModel model,
            double assumedUtilization,
            @Nullable Double pue) implements SheddablePower {
        @Override
        public Shed shed(@Nullable String gpuModel, Run run, double size) {
            PowerModel.Rating rating = model.rating(gpuModel);
            PowerModel.Draw draw = model.draw(gpuModel, run);
            double idle = size * rating.idleWatts();
            if (draw == null) {
                return Shed.of(size * rating.wattsAt(assumedUtilization), idle, pue, Origin.ASSUMED);
            }
            Origin origin =
                    draw.measured() ? Origin.MEASURED : rating.model() == null ? Origin.ASSUMED : Origin.MODELLED;
            return Shed.of(draw.meanWatts(), idle, pue, origin);
        }

        @Override
        public double idleWatts(@Nullable String gpuModel) {
            return model.rating(gpuModel).idleWatts();
        }
    }

    /** The scheduler's energy readings are for whole nodes, which jobs may share, so the user's figures stand. */
    record Cpu(double busyWatts, double idleWatts, @Nullable Double pue) implements SheddablePower {
        @Override
        public Shed shed(@Nullable String gpuModel, Run run, double size) {
            return Shed.of(size * busyWatts, size * idleWatts, pue, Origin.ASSUMED);
        }

        @Override
        public double idleWatts(@Nullable String gpuModel) {
            return idleWatts;
        }
    }
}
