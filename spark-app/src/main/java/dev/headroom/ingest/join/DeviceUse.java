package dev.headroom.ingest.join;

import dev.headroom.core.Numbers;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stretches in which one attempt held one device, summed. */
final class DeviceUse {
    final List<SampleSums> sampleSums;
    final double share;
    final int stepMillis;
    long firstMillis = Long.MAX_VALUE;
    long samples;
    long powerSamples;
    double watts;
    double leastWatts = Double.POSITIVE_INFINITY;
    double peak;

    @Nullable
    String gpuModel;

    @Nullable
    Double peakMemoryMib;

    @Nullable
    Double memoryMib;

    @Nullable
    Double peakWatts;

    private long lastMillis;
    private long scrapes;

    /** The scrapes, the samples and their values, each times the attempt's part of the device. */
    private double heldScrapes;

    private double held;
    private double used;

    /** The step is the median over all the samples; a lone sample takes the usual one. */
    DeviceUse(List<SampleSums> sampleSums, double share, int usualStepMillis) {
        this.sampleSums = sampleSums;
        this.share = share;
        SortedMap<Integer, Long> scrapesByStep = new TreeMap<>();
        for (SampleSums one : sampleSums) {
            add(one);
            if (one.stepMillis() > 0) {
                scrapesByStep.merge(one.stepMillis(), one.scrapes(), Long::sum);
            }
        }
        // With one sample a day or fewer, only the gaps between days are left to tell.
        long gap = Math.min(Series.DAY_MILLIS, (lastMillis - firstMillis) / Math.max(1, sampleSums.size() - 1));
        stepMillis = !scrapesByStep.isEmpty()
                ? SampleSteps.median(scrapesByStep)
                : usualStepMillis > 0 ? usualStepMillis : (int) gap;
    }

    private void add(SampleSums one) {
        gpuModel = gpuModel != null ? gpuModel : one.series().gpuModel();
        firstMillis = Math.min(firstMillis, one.firstMillis());
        lastMillis = Math.max(lastMillis, one.lastMillis());
        scrapes += one.scrapes();
        samples += one.samples();
        heldScrapes += one.held() * (double) one.scrapes();
        held += one.held() * (double) one.samples();
        used += one.work() * one.sum();
        peak = Math.max(peak, one.peak() * one.work() / one.held());
        peakMemoryMib = Numbers.max(peakMemoryMib, one.peakMemoryMib());
        memoryMib = Numbers.max(memoryMib, one.memoryMib());
        powerSamples += one.powerSamples();
        watts += one.watts();
        leastWatts = one.powerSamples() == 0 ? leastWatts : Math.min(leastWatts, one.leastWatts());
        peakWatts = Numbers.max(peakWatts, one.peakWatts());
    }

    /** Whether it is a MIG slice whose size the telemetry gives. */
    boolean sizedSlice() {
        return sampleSums.get(0).series().slice() != null
                && sampleSums.get(0).series().share() > 0;
    }

    Span span() {
        return new Span(firstMillis, lastMillis + stepMillis);
    }

    /** The time that the scrapes stand for. Two exports on different grids cannot make it longer than their span. */
    double seconds() {
        return Math.min((double) scrapes * stepMillis, (double) span().millis()) / 1000;
    }

    /** The attempt's part of a whole GPU, while it held the device. */
    double gpus() {
        return share * heldScrapes / (double) scrapes;
    }

    /** What one sample stands for, if the attempt has the device to itself. */
    double sampleGpuSeconds() {
        return share * seconds() / (double) scrapes;
    }

    /** Those for which the utilization is known. */
    double measuredGpuSeconds() {
        return share * seconds() * held / (double) scrapes;
    }

    double utilization() {
        return used / held;
    }
}
