package dev.headroom.result;

import java.io.Serializable;

/**
 * The GPU work in the telemetry of the window, whatever the other filters, and how much of it went to jobs. Work is utilization
 * times GPU-hours, and each sample counts once, however many jobs or exporters report it.
 */
public record Reconciliation(double gpuHoursSeen, double gpuHoursAttributed, double gpuHoursNotAttributed)
        implements Serializable {}
