package dev.headroom.ingest.join;

import dev.headroom.model.JobTag;
import dev.headroom.model.Metric;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import dev.headroom.model.UseOverTime;
import dev.headroom.result.InputPath;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up one owner's samples on one host and day, and becomes a {@link PartialUse}. */
final class UseSums {
    private static final int DAY_WORDS = 24 * 60 / Long.SIZE + 2;

    private final NodeTimeline.Owner owner;
    private final InputPath inputPath;
    private final Allocation.MatchedBy matchedBy;
    private final double idleUtilization;
    private final List<SampleSums> sampleSums = new ArrayList<>();
    private final long[] observed = new long[DAY_WORDS];
    private final long[] busy = new long[DAY_WORDS];
    private final TimeBins work;
    private final TimeBins power;
    private @Nullable JobTag tag;
    private long midnight;
    private double workHours;

    /**
     * An owner's part of a device's series.
     *
     * @param whole the series with the whole device's memory use
     * @param held the owner's part of the device
     * @param work the owner's part of each value
     */
    record Share(DeviceSeries track, DeviceSeries whole, Allocation.MatchedBy matchedBy, double held, double work) {}

    UseSums(NodeTimeline.Owner owner, InputPath inputPath, Allocation.MatchedBy matchedBy, double idleUtilization) {
        this.owner = owner;
        this.inputPath = inputPath;
        this.matchedBy = matchedBy;
        this.idleUtilization = idleUtilization;
        Span run = owner.attemptDay == null ? null : owner.attemptDay.recorded();
        work = new TimeBins(TimeBins.widthFor(run == null ? 0 : run.millis()));
        power = new TimeBins(work.binMillis());
    }

    /** Adds the samples in a span, which must have some. */
    void add(Share share, Span span, @Nullable JobTag label) {
        DeviceSeries track = share.track();
        int from = track.indexAt(span.from());
        int end = track.indexAt(span.to());
        tag = tag != null ? tag : label;
        midnight = track.midnightMillis();
        DeviceSeries.Values utilization = addUtilization(track, from, end, share.work());
        if (matchedBy.exclusive()) {
            workHours += share.work() * track.workHours(span, utilization.sum());
        }
        double video = track.video(span);
        if (video > 0) {
            track.forEachBusyVideoSample(
                    span, idleUtilization, millisOfDay -> mark(busy, millisOfDay / PartialUse.MINUTE_MILLIS, 1));
        }
        DeviceSeries.Values watts = track.values(Metric.POWER_WATTS, span);
        if (watts.count() > 0) {
            track.addTo(power, Metric.POWER_WATTS, span, share.held());
        }
        sampleSums.add(new SampleSums(
                track.key(),
                track.stepMillis(),
                track.time(from),
                track.time(end - 1),
                end - from,
                utilization.count(),
                share.held(),
                share.work(),
                utilization.sum(),
                utilization.most(),
                video,
                track.values(Metric.MEMORY_USED_MIB, span).peak(),
                track.memoryMib(share.whole(), span),
                watts.count(),
                watts.sum(),
                watts.least(),
                watts.peak()));
    }

    /** Fills the totals, the minutes' bits and the time bins in one pass, since this is the join's inner loop. */
    private DeviceSeries.Values addUtilization(DeviceSeries track, int from, int end, double part) {
        Series series = track.leading();
        Metric metric = series.key().metric();
        int idleUnits = metric.toUnits(idleUtilization);
        int binMillis = work.binMillis();
        int firstBin = work.binOf(midnight);
        boolean spread = track.spansBins(binMillis);
        double weight = track.sampleGpuSeconds();
        double perUnit = part * weight * metric.fromUnits(1);
        work.reserve(track.binnedTime(from, end, binMillis));
        int samples = 0;
        int peak = 0;
        long total = 0;
        for (int i = from; i < end; ) {
            int start = track.millisOfDay(i);
            int bin = start / binMillis;
            int binStart = bin * binMillis;
            int until = spread ? start + 1 : binStart + binMillis;
            int count = 0;
            long sum = 0;
            int observedBits = 0;
            int busyBits = 0;
            for (; i < end && track.millisOfDay(i) < until; i++) {
                int units = series.units(i);
                if (units != Series.MISSING) {
                    count++;
                    sum += units;
                    peak = Math.max(peak, units);
                    int minute = 1 << ((track.millisOfDay(i) - binStart) / PartialUse.MINUTE_MILLIS);
                    observedBits |= minute;
                    // The sign bit marks a busy sample without a branch, which noisy data would make slow.
                    busyBits |= minute & ((idleUnits - units) >> 31);
                }
            }
            mark(observed, binStart / PartialUse.MINUTE_MILLIS, observedBits);
            mark(busy, binStart / PartialUse.MINUTE_MILLIS, busyBits);
            if (spread) {
                long time = midnight + start;
                work.spread(time, time + track.stepMillis(), perUnit * (double) sum, weight * count);
            } else {
                work.add(firstBin + bin, perUnit * (double) sum, weight * count);
            }
            samples += count;
            total += sum;
        }
        return new DeviceSeries.Values(samples, metric.fromUnits((double) total), 0, metric.fromUnits(peak));
    }

    /** Sets the bits of some minutes, counted from {@code firstMinute}. They may cross into the next word. */
    private static void mark(long[] day, int firstMinute, long bits) {
        int shift = firstMinute % Long.SIZE;
        day[firstMinute / Long.SIZE] |= bits << shift;
        day[firstMinute / Long.SIZE + 1] |= (bits >>> 1) >>> (Long.SIZE - 1 - shift);
    }

    double workHours() {
        return workHours;
    }

    TimeBins work() {
        return work;
    }

    /** {@code counted} is the share of this work that no other source of telemetry has seen. */
    PartialUse toPartial(double counted) {
        return new PartialUse(
                owner.cluster,
                owner.jobId,
                owner.attemptDay == null ? null : owner.attemptDay.attemptId(),
                inputPath,
                matchedBy,
                tag,
                midnight,
                counted * workHours,
                sampleSums,
                BitSet.valueOf(observed).toByteArray(),
                BitSet.valueOf(busy).toByteArray(),
                work.pack(UseOverTime.UNITS_PER_UTILIZATION),
                power.pack(UseOverTime.UNITS_PER_WATT));
    }
}
