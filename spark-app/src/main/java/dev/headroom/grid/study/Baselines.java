package dev.headroom.grid.study;

import dev.headroom.distributed.Records;
import dev.headroom.grid.replay.FifoStarts;
import dev.headroom.grid.replay.ReplayPool;
import dev.headroom.grid.workload.ClusterWorkload;
import dev.headroom.grid.workload.Pausable;
import dev.headroom.grid.workload.RunTiming;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.model.Job;
import dev.headroom.model.Run;
import dev.headroom.result.FlexStudy.Baseline;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Gives every run its place in the baseline: where it was recorded, or where a replay starts it. */
final class Baselines implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<StudySubject> subjects;
    private final Map<ClusterWorkload.Key, StudySubject> subjectByKey = new HashMap<>();
    private final Pausable pausable;

    /** A run that is yet to be placed. */
    record Demand(
            int subject, String jobId, RunTiming timing, double size, SheddablePower.Shed shed, boolean pausable) {
        String queueOrder() {
            return RunTiming.queueOrder(subject, timing.submitMillis(), jobId);
        }
    }

    Baselines(List<StudySubject> subjects, Pausable pausable) {
        this.subjects = subjects;
        this.pausable = pausable;
        subjects.forEach(subject -> subjectByKey.put(subject.key(), subject));
    }

    Records<PlacedRun> place(Records<Job> jobs) {
        return subjects.stream()
                .map(StudySubject::baseline)
                .distinct()
                .map(baseline -> {
                    Records<Demand> demands = jobs.flatMap(Demand.class, job -> demands(job, baseline));
                    return baseline == Baseline.FIFO
                            ? demands.sorted(Demand::queueOrder, PlacedRun.class, this::replayed)
                            : demands.flatMap(PlacedRun.class, this::observed);
                })
                .reduce(Records::union)
                .orElseThrow();
    }

    private List<Demand> demands(Job job, Baseline baseline) {
        StudySubject subject = subjectByKey.get(ClusterWorkload.Key.of(job));
        if (subject == null || subject.baseline() != baseline) {
            return List.of();
        }
        List<Demand> demands = new ArrayList<>();
        for (int index = 0; index < job.runs().size(); index++) {
            Run run = job.runs().get(index);
            RunTiming timing = RunTiming.of(job, index);
            double size = subject.workload().size(run);
            if (timing != null && size > 0) {
                SheddablePower.Shed shed = subject.watts() == null
                        ? new SheddablePower.Shed(size, SheddablePower.Origin.ASSUMED)
                        : subject.watts().shed(subject.pool().gpuModel(job), run, size);
                demands.add(new Demand(subject.index(), job.jobId(), timing, size, shed, pausable.allows(job, run)));
            }
        }
        return demands;
    }

    private List<PlacedRun> observed(Demand demand) {
        Long start = demand.timing().startMillis();
        if (start == null) {
            return List.of();
        }
        boolean oversize = ReplayPool.tooSmallFor(subjects.get(demand.subject()).capacity(), demand.size(), start);
        return List.of(placed(demand, oversize ? OptionalLong.empty() : OptionalLong.of(start)));
    }

    /** A subject's whole queue arrives here, in order. */
    private Iterator<PlacedRun> replayed(Iterator<Demand> queue) {
        Map<Integer, FifoStarts> replays = new HashMap<>();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return queue.hasNext();
            }

            @Override
            public PlacedRun next() {
                Demand demand = queue.next();
                FifoStarts replay = replays.computeIfAbsent(
                        demand.subject(),
                        index -> new FifoStarts(subjects.get(index).capacity()));
                RunTiming timing = demand.timing();
                return placed(demand, replay.start(timing.submitMillis(), timing.runMillis(), demand.size()));
            }
        };
    }

    private PlacedRun placed(Demand demand, OptionalLong start) {
        StepClock clock = subjects.get(demand.subject()).clock();
        long submitMillis = demand.timing().submitMillis();
        long startMillis = start.orElse(submitMillis);
        long endMillis = startMillis + demand.timing().runMillis();
        return new PlacedRun(
                demand.subject(),
                start.isEmpty(),
                clock.nearestStep(submitMillis),
                clock.nearestStep(startMillis),
                clock.nearestStep(endMillis),
                (endMillis - submitMillis) / 60_000.0,
                demand.size(),
                demand.shed().power(),
                demand.shed().origin(),
                demand.pausable());
    }
}
