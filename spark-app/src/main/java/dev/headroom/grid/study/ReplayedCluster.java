package dev.headroom.grid.study;

import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Records;
import dev.headroom.grid.workload.Pausable;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Run;
import dev.headroom.model.Span;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.FlexStudy.Unit;
import dev.headroom.store.CoveredPeriod;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The one cluster that a simulation replays, with its runs timed, sized and powered as the study has them.
 *
 * @param runs all of them, including those that cannot be replayed
 * @param submissions from the first to the last
 * @param gaps in its records
 * @param watts null where a job's power is unknown
 */
public record ReplayedCluster(
        String name,
        Unit unit,
        long runs,
        Span submissions,
        List<Span> gaps,
        CapacityCurve capacity,
        @Nullable SheddablePower watts,
        Pausable pausable,
        List<Warning> warnings)
        implements Serializable {

    /** From the jobs that the selection matches. */
    public static ReplayedCluster of(
            FlexSettings rules,
            PowerModel model,
            JobSelection selection,
            CoveredPeriod period,
            Records<Job> jobs,
            List<Capacity> stated) {
        GivenCapacity given = GivenCapacity.of(rules, jobs.scope().storage(), selection.zone());
        RunStatistics totals = jobs.summarize(() -> new RunStatistics(period));
        // A replay needs no horizon, so no trace is too short for it.
        FlexSettings anyLength = new FlexSettings(
                /* jobs= */ rules.jobs(),
                /* cpuUnit= */ rules.cpuUnit(),
                /* baseline= */ FlexStudy.Baseline.FIFO,
                /* capacity= */ rules.capacity(),
                /* maxDelay= */ rules.maxDelay(),
                /* gpuPreemptionMinutes= */ rules.gpuPreemptionMinutes(),
                /* cpuPreemptionMinutes= */ rules.cpuPreemptionMinutes(),
                /* stepMinutes= */ rules.stepMinutes(),
                /* effort= */ rules.effort(),
                /* seed= */ rules.seed(),
                /* queueEffect= */ rules.queueEffect(),
                /* horizons= */ new FlexSettings.Horizons(0, 1, 0, 0),
                /* calls= */ rules.calls(),
                /* power= */ rules.power(),
                /* pausable= */ rules.pausable(),
                /* firm= */ rules.firm(),
                /* sweeps= */ rules.sweeps(),
                /* mergedJobsADay= */ rules.mergedJobsADay(),
                /* dateOrder= */ rules.dateOrder());
        JobSelection anyTime = selection.between(null, null);
        SkippedClusters skipped = new SkippedClusters();
        List<StudySubject> subjects =
                new StudySubjects(anyLength, model, anyTime, period, stated, given).of(totals, skipped);
        if (subjects.size() > 1) {
            throw new InputException(Message.of(
                    "a simulation replays one queue, and there are {}; choose with {select.cluster}"
                            + " and {flex.jobs}",
                    subjects.stream()
                            .limit(3)
                            .map(subject -> subject.key().describe())
                            .collect(Collectors.joining(" and "))));
        }
        StudySubject subject = subjects.get(0);
        RunStatistics.Group group = totals.groups().stream()
                .filter(found -> found.key.equals(subject.key()))
                .findFirst()
                .orElseThrow();
        return new ReplayedCluster(
                subject.key().cluster(),
                subject.unit(),
                subject.runs(),
                new Span(group.firstSubmitMillis, group.lastSubmitMillis),
                subject.gaps(),
                subject.capacity(),
                subject.watts(),
                rules.pausable(),
                Stream.concat(skipped.warnings().stream(), given.checkUse(subjects).stream())
                        .toList());
    }

    /** Refuses a faulty capacity file before any trace is read, and tells which file it is, if any. */
    public static Optional<Path> checkCapacity(FlexSettings rules, Storage storage, ZoneId zone) {
        GivenCapacity.of(rules, storage, zone);
        return GivenCapacity.file(rules, storage);
    }

    public boolean holds(Job job) {
        return is(job.cluster(), job.gpuJob());
    }

    public boolean is(String cluster, boolean gpu) {
        return cluster.equals(name) && gpu == (unit == Unit.GPUS);
    }

    /** 0 where it is not known. */
    public double size(Run run) {
        return RunStatistics.size(run, unit);
    }
}
