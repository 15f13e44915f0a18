package dev.headroom.ingest.join;

import dev.headroom.core.Numbers;
import dev.headroom.model.Series;
import dev.headroom.model.SeriesKey;
import dev.headroom.model.Span;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds up all the samples of one device that went to one attempt. */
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

    /** The scrapes, the samples and their values are each weighted by the attempt's part of the device. */
    private double heldScrapes;

    private double held;
    private double used;
    private double video;

    /** The step is the median over all the samples. A lone sample takes the telemetry's usual step. */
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
        video += one.video() * (double) one.scrapes();
        peak = Math.max(peak, one.peak() * one.work() / one.held());
        peakMemoryMib = Numbers.max(peakMemoryMib, one.peakMemoryMib());
        memoryMib = Numbers.max(memoryMib, one.memoryMib());
        powerSamples += one.powerSamples();
        watts += one.watts();
        leastWatts = one.powerSamples() == 0 ? leastWatts : Math.min(leastWatts, one.leastWatts());
        peakWatts = Numbers.max(peakWatts, one.peakWatts());
    }

    SeriesKey key() {
        return sampleSums.get(0).series();
    }

    /** Whether it is a MIG slice whose size the telemetry gives. */
    boolean sizedSlice() {
        return key().slice() != null && key().share() > 0;
    }

    Span span() {
        return new Span(firstMillis, lastMillis + stepMillis);
    }

    /** Returns the time that the scrapes stand for. Overlapping exports cannot make it longer than their span. */
    double seconds() {
        return Math.min((double) scrapes * stepMillis, (double) span().millis()) / 1000;
    }

    /** Returns the attempt's mean part of a whole GPU while it held the device. */
    double gpus() {
        return share * heldScrapes / (double) scrapes;
    }

    /** Returns the GPU-seconds of one sample, if the attempt has the device to itself. */
    double sampleGpuSeconds() {
        return share * seconds() / (double) scrapes;
    }

    /** Returns the GPU-seconds whose utilization is known. */
    double measuredGpuSeconds() {
        return share * seconds() * held / (double) scrapes;
    }

    double utilization() {
        return used / held;
    }

    /** Returns the mean use of the busier video engine. */
    double video() {
        return video / (double) scrapes;
    }
}
