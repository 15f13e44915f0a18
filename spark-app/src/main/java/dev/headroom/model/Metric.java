package dev.headroom.model;

/** What a series measures. Values are stored as whole multiples of a small unit, so that sums are exact. */
public enum Metric {
    /** The share of time in which a kernel ran, 0 to 1. */
    GPU_UTIL(1e6, 1),
    /** The share of time in which the graphics engine was active, 0 to 1. */
    GR_ENGINE_ACTIVE(1e6, 1),
    /** The share of multiprocessors that were active, 0 to 1. */
    SM_ACTIVE(1e6, 1),
    MEMORY_USED_MIB(1, 4 << 20),
    MEMORY_FREE_MIB(1, 4 << 20),
    MEMORY_TOTAL_MIB(1, 4 << 20),
    POWER_WATTS(1e3, 5000),
    /** From a job-to-GPU map: the part of the device that the series' job holds, above 0 and up to 1. */
    HELD(1e6, 1),
    /** No measurement: the series' labels name a device that other series know only by its UUID. */
    DEVICE_INFO(1, 1),
    /** The share of time in which the video encoder worked, 0 to 1. No measure of utilization includes it. */
    ENCODER_UTIL(1e6, 1),
    /** The same for the video decoder. */
    DECODER_UTIL(1e6, 1);

    private final double unitsPerValue;
    private final double most;

    Metric(double unitsPerValue, double most) {
        this.unitsPerValue = unitsPerValue;
        this.most = most;
    }

    public boolean possible(double value) {
        return value >= 0 && value <= most;
    }

    public boolean isUtilization() {
        return this == GPU_UTIL || this == GR_ENGINE_ACTIVE || this == SM_ACTIVE;
    }

    public boolean isVideo() {
        return this == ENCODER_UTIL || this == DECODER_UTIL;
    }

    /** {@link Series#MISSING} for an impossible value, and for NaN. */
    public int toUnits(double value) {
        return possible(value) ? (int) (value * unitsPerValue + 0.5) : Series.MISSING;
    }

    public double fromUnits(double units) {
        return units / unitsPerValue;
    }
}
