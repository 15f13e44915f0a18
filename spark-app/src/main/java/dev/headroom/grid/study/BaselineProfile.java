package dev.headroom.grid.study;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Sums;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.fleet.Load;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One subject's baseline step by step, and the counts of its jobs. It grows with the period, not with the jobs. */
final class BaselineProfile implements Serializable {
    private static final long serialVersionUID = 1L;

    long placed;
    long studied;
    long tooShort;
    long oversize;
    private long waitSteps;
    private final int steps;
    private final Load load;
    private final Load power;
    private final ExactSum pausableWork = new ExactSum();
    private final Sums<SheddablePower.Origin> workByOrigin = new Sums<>(SheddablePower.Origin.class);

    private BaselineProfile(int steps) {
        this.steps = steps;
        // Time is counted in steps here.
        load = new Load(new Span(0, steps), 1);
        power = new Load(new Span(0, steps), 1);
    }

    /** One for each subject, in one Spark job. */
    static List<BaselineProfile> of(Records<PlacedRun> jobs, List<StudySubject> subjects) {
        int[] steps = subjects.stream().mapToInt(StudySubject::steps).toArray();
        return jobs.summarize(() -> new All(
                        Arrays.stream(steps).mapToObj(BaselineProfile::new).toList()))
                .profiles();
    }

    private record All(List<BaselineProfile> profiles) implements Summary<PlacedRun, All> {
        @Override
        public void add(PlacedRun job) {
            profiles.get(job.subject()).add(job);
        }

        @Override
        public void merge(All other) {
            for (int subject = 0; subject < profiles.size(); subject++) {
                profiles.get(subject).merge(other.profiles.get(subject));
            }
        }
    }

    private void add(PlacedRun job) {
        placed++;

        if (job.end() < 0 || job.submit() > steps + 1) {
            return;
        }
        if (job.oversize()) {
            oversize++;
        } else if (!job.studied()) {
            tooShort++;
        } else {
            studied++;
            waitSteps += job.start() - job.submit();
            int from = (int) Math.max(0, Math.min(steps, job.start()));
            int to = (int) Math.min(steps, job.end());
            load.add(new Span(from, to), job.size());
            power.add(new Span(from, to), job.power());
            double work = job.size() * (to - from);
            workByOrigin.add(job.origin(), work);
            pausableWork.add(job.pausable() ? work : 0);
        }
    }

    private void merge(BaselineProfile other) {
        placed += other.placed;
        studied += other.studied;
        tooShort += other.tooShort;
        oversize += other.oversize;
        waitSteps += other.waitSteps;
        load.merge(other.load);
        power.merge(other.power);
        pausableWork.add(other.pausableWork);
        workByOrigin.merge(other.workByOrigin);
    }

    double[] load() {
        return levels(load);
    }

    double[] power() {
        return levels(power);
    }

    private double[] levels(Load sum) {
        return LongStream.range(0, steps).mapToDouble(sum.curve()::at).toArray();
    }

    /** Size times steps, over the period. */
    double work() {
        return Stream.of(SheddablePower.Origin.values())
                .mapToDouble(workByOrigin::of)
                .sum();
    }

    double share(SheddablePower.Origin origin) {
        return workByOrigin.of(origin) / work();
    }

    double pausableShare() {
        return Math.min(1, pausableWork.value() / work());
    }

    double meanWaitSteps() {
        return (double) waitSteps / studied;
    }
}
