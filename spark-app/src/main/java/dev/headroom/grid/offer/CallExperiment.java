package dev.headroom.grid.offer;

import dev.headroom.core.Numbers;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.grid.replay.policy.Throttle;
import dev.headroom.model.Span;
import dev.headroom.result.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * One draw of calls, answered at one commitment.
 *
 * @param counted the cost is that of the jobs submitted in it, and of the losses that begin in it
 * @param singleNode whether jobs that span nodes are left alone
 */
record CallExperiment(
        ReplayTerms terms, List<Span> calls, double commitment, Span counted, long untilMillis, boolean singleNode)
        implements RunQueue.Experiment<CallExperiment.Outcome> {
    private static final long LATE_MILLIS = Duration.ofMinutes(15).toMillis();
    private static final double LATE_SHARE = 0.05;

    /** @param met 1 or 0 for each call, of which tasks return up to millions */
    record Outcome(byte[] met, double meanWaitSeconds, PricedHours lost, List<Cell> cells) {}

    /** The jobs of one size class and one length class. */
    record Cell(int size, int length, long jobs, long late) {}

    @Override
    public RunQueue.Feed<Outcome> start() {
        Tally tally = new Tally();
        return new RunQueue.Feed<>(terms.replay(calls, commitment, tally), this::job, tally::outcome);
    }

    private SimulatedJob job(QueuedRun.Placed placed) {
        return singleNode && placed.run().spansNodes() ? terms.job(placed).leftAlone() : terms.job(placed);
    }

    /** Returns the mean over the draws. */
    static PricedHours lost(List<Outcome> draws) {
        return draws.stream()
                .map(Outcome::lost)
                .reduce(PricedHours.NONE, PricedHours::plus)
                .times(1.0 / draws.size());
    }

    /** As a mean over the draws. */
    static Simulation.UserCost cost(List<Outcome> draws) {
        List<Cell> cells = draws.stream().flatMap(draw -> draw.cells.stream()).toList();
        return new Simulation.UserCost(
                lost(draws).hours(),
                Numbers.ratio((double) sum(cells, Cell::late), (double) sum(cells, Cell::jobs)),
                late(cells, draws.size(), JobClasses.SIZES, Cell::size),
                late(cells, draws.size(), JobClasses.LENGTHS, Cell::length));
    }

    private static List<Simulation.Late> late(List<Cell> cells, int draws, JobClasses classes, ToIntFunction<Cell> of) {
        List<Simulation.Late> groups = new ArrayList<>();
        for (int index = 0; index < classes.count(); index++) {
            int wanted = index;
            List<Cell> own =
                    cells.stream().filter(cell -> of.applyAsInt(cell) == wanted).toList();
            long jobs = sum(own, Cell::jobs);
            if (jobs > 0) {
                groups.add(new Simulation.Late(
                        classes.names().get(index), jobs / draws, (double) sum(own, Cell::late) / jobs));
            }
        }
        return groups;
    }

    private static long sum(List<Cell> cells, ToLongFunction<Cell> figure) {
        return cells.stream().mapToLong(figure).sum();
    }

    private final class Tally implements ReplayListener<SimulatedJob> {
        private final byte[] met = new byte[calls.size()];
        private final long[][] jobs = new long[JobClasses.SIZES.count()][JobClasses.LENGTHS.count()];
        private final long[][] late = new long[JobClasses.SIZES.count()][JobClasses.LENGTHS.count()];
        private int answered;
        private double waitMillis;
        private long waits;
        private PricedHours lost = PricedHours.NONE;

        @Override
        public void ended(SimulatedJob job, long start, long end) {
            Long quietStart = job.placed().quietStartMillis();
            if (job.submitMillis() < counted.from()) {
                return;
            }
            waitMillis += start - job.submitMillis();
            waits++;
            // A later start without calls depends on submissions that this replay does not see.
            if (quietStart != null && job.submitMillis() <= counted.to() && quietStart <= untilMillis) {
                long quietEnd = quietStart + job.workMillis();
                int size = JobClasses.SIZES.of(job.size());
                int length = JobClasses.LENGTHS.of((double) job.workMillis());
                jobs[size][length]++;
                if (end - quietEnd > Math.max((double) LATE_MILLIS, LATE_SHARE * (quietEnd - job.submitMillis()))) {
                    late[size][length]++;
                }
            }
        }

        @Override
        public void heldBack(SimulatedJob job, Throttle throttle, Span span) {
            if (span.from() >= counted.from()) {
                lost = lost.plus(
                        job.size() * terms.lostMillis(throttle, span) / 3.6e6,
                        job.run().perGpuHour());
            }
        }

        @Override
        public void answered(Span call, double loadBefore, double highestLoad) {
            met[answered++] = (byte) (ReplayTerms.meets(commitment, loadBefore, highestLoad) ? 1 : 0);
        }

        Outcome outcome() {
            List<Cell> cells = new ArrayList<>();
            for (int size = 0; size < jobs.length; size++) {
                for (int length = 0; length < jobs[size].length; length++) {
                    cells.add(new Cell(size, length, jobs[size][length], late[size][length]));
                }
            }
            return new Outcome(met, waitMillis / 1000 / Math.max(1, waits), lost, cells);
        }
    }
}
