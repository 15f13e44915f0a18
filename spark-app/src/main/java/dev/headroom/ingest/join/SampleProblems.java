package dev.headroom.ingest.join;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.Summary;
import dev.headroom.model.DailyWork;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import dev.headroom.model.UseOverTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds up the problems of all jobs' samples. */
final class SampleProblems implements Summary<JobHistory.Problems, SampleProblems> {
    private static final long serialVersionUID = 1L;

    /** Sums over time are kept as whole numbers of this unit, so that their order does not matter. */
    private static final double HOURS_PER_UNIT = 1e-12;

    /** The work that no attempt took. */
    final ExactSum leftOutHours = new ExactSum();

    /** The labels of that work, and the hosts on which it has no label. */
    final Examples leftOut = new Examples();

    final Map<String, ExactSum> leftOutByHost = new TreeMap<>();
    final Months leftOutMonths = new Months();
    /** By the day's midnight, for each five minutes from then on. */
    private final Map<Long, long[]> leftOutByDay = new HashMap<>();

    private final WarningTally warnings = new WarningTally();

    @Override
    public void add(JobHistory.Problems problems) {
        double labelled = 0;
        for (JobHistory.LeftOut work : problems.leftOut()) {
            leftOutHours.add(work.hours());
            leftOutMonths.add(new Span(work.midnightMillis(), work.midnightMillis() + Series.DAY_MILLIS));
            addOverTime(work);
            if (work.labelled()) {
                labelled += work.hours();
            } else {
                leftOutByHost
                        .computeIfAbsent(work.host(), host -> new ExactSum())
                        .add(work.hours());
            }
        }
        if (labelled > 0) {
            leftOut.add(problems.jobId(), labelled);
        }
        for (JoinWarning kind : problems.warnings()) {
            // The hosts' reports give the same warning of shared nodes, without examples.
            Warning warning = kind == JoinWarning.SHARED_NODE
                    ? kind.of()
                    : kind.of().example(Message.job(problems.jobId())).in(problems.cluster());
            warnings.add(problems.days().dating(warning));
        }
    }

    private void addOverTime(JobHistory.LeftOut work) {
        TimeBins bins = new TimeBins(TimeBins.FINE_MILLIS);
        bins.addAsTotal(TimeBins.unpack(work.workBins(), UseOverTime.UNITS_PER_UTILIZATION), work.hours());
        int first = bins.binOf(work.midnightMillis());
        long[] units = new long[bins.binOf(bins.span().to()) - first];
        Arrays.setAll(units, i -> Math.round(bins.sum(first + i) / HOURS_PER_UNIT));
        leftOutByDay.merge(work.midnightMillis(), units, SampleProblems::added);
    }

    private static long[] added(long[] first, long[] second) {
        long[] sums = Arrays.copyOf(first, Math.max(first.length, second.length));
        for (int i = 0; i < second.length; i++) {
            sums[i] += second[i];
        }
        return sums;
    }

    /** Moves the work that no attempt took from a day's attributed work to the rest. */
    DailyWork corrected(DailyWork day) {
        long[] units = leftOutByDay.get(day.span().from());
        if (units == null) {
            return day;
        }
        List<Double> attributed = new ArrayList<>(day.attributed());
        List<Double> rest = new ArrayList<>(day.notAttributed());
        for (int i = 0; i < Math.min(units.length, rest.size()); i++) {
            attributed.set(i, attributed.get(i) - HOURS_PER_UNIT * (double) units[i]);
            rest.set(i, rest.get(i) + HOURS_PER_UNIT * (double) units[i]);
        }
        return new DailyWork(day.date(), attributed, rest);
    }

    @Override
    public void merge(SampleProblems other) {
        leftOutHours.add(other.leftOutHours);
        leftOut.merge(other.leftOut);
        other.leftOutByHost.forEach((host, hours) ->
                leftOutByHost.computeIfAbsent(host, any -> new ExactSum()).add(hours));
        other.leftOutByDay.forEach((day, units) -> leftOutByDay.merge(day, units, SampleProblems::added));
        leftOutMonths.merge(other.leftOutMonths);
        warnings.merge(other.warnings);
    }

    List<Warning> warnings() {
        return warnings.toList();
    }
}
