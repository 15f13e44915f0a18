package dev.headroom.ingest.format.slurm;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningCondition;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.Summary;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.model.Attempt;
import dev.headroom.model.ExportWindow;
import dev.headroom.model.JobState;
import dev.headroom.model.StepPeaks;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;

/** What the exports hold as a whole, and so what to tell the user to export instead. */
final class ExportDiagnosis implements Summary<SacctEntry, ExportDiagnosis> {
    private static final long serialVersionUID = 1L;
    private static final Message TIME_AVERAGES = Message.of(
            "For time averages, add DCGM's measurements with {input.telemetry}, or run"
                    + " this on the cluster:\n  headroom collect --output claw --since 30d --prometheus http://YOUR-SERVER:9090");
    private static final double LONG_RUN_SECONDS = 30 * 86_400;

    private final Set<Sight> seen = EnumSet.noneOf(Sight.class);
    private final Map<SacctEntry.Part, ExportEdges> edges = new HashMap<>();
    private final Map<SacctEntry.Part, WarningTally> stillRunning = new HashMap<>();

    private enum Sight {
        JOB,
        GPU_JOB,
        GPU_RUN,
        MEAN,
        STEP,
        PEAK,
        PEAK_ABOVE_ZERO,
        LOCAL_TIME,
        FIXED_TIME
    }

    @Override
    public void add(SacctEntry entry) {
        SacctEntry.Job job = entry.job();
        StepPeaks.Step step = entry.step();
        edges.computeIfAbsent(entry.part(), part -> new ExportEdges()).add(entry);
        if (job != null) {
            Attempt attempt = job.attempt();
            seen.add(Sight.JOB);
            see(Sight.GPU_JOB, attempt.gpuJob());
            see(Sight.GPU_RUN, attempt.gpuJob() && attempt.ran());
            see(Sight.MEAN, !attempt.measurements().isEmpty());
            see(job.localTimes() ? Sight.LOCAL_TIME : Sight.FIXED_TIME, attempt.startTime() != null);
            if (job.runaway()) {
                stillRuns(entry, SacctWarning.SACCT_RUNAWAYS, attempt);
            } else if (attempt.gpuJob()
                    && attempt.state() == JobState.RUNNING
                    && attempt.limitSeconds() == null
                    && attempt.runSeconds() != null
                    && attempt.runSeconds() > LONG_RUN_SECONDS) {
                stillRuns(entry, SacctWarning.SACCT_LONG_RUNS, attempt);
            }
        } else if (step != null) {
            seen.add(Sight.STEP);
            see(Sight.PEAK, step.peakPercent() != null);
            see(Sight.PEAK_ABOVE_ZERO, step.peakPercent() != null && step.peakPercent() > 0);
        }
    }

    private void stillRuns(SacctEntry entry, SacctWarning doubt, Attempt attempt) {
        tally(entry.part()).add(doubt.of().example(Message.job(attempt.jobId())));
    }

    private WarningTally tally(SacctEntry.Part part) {
        return stillRunning.computeIfAbsent(part, absent -> new WarningTally());
    }

    private void see(Sight sight, boolean present) {
        if (present) {
            seen.add(sight);
        }
    }

    @Override
    public void merge(ExportDiagnosis other) {
        seen.addAll(other.seen);
        other.edges.forEach((part, more) -> edges.merge(part, more, ExportEdges::plus));
        other.stillRunning.forEach((part, theirs) -> tally(part).merge(theirs));
    }

    Map<SacctEntry.Part, ExportEdges> edges() {
        return edges;
    }

    /** One for each cluster of each export. */
    List<ExportWindow> windows() {
        return edges.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparing(SacctEntry.Part::export).thenComparing(SacctEntry.Part::cluster)))
                .flatMap(part -> part.getValue().window(part.getKey().cluster()).stream())
                .toList();
    }

    /** A job without an end is in every export, so the latest export tells whether it was mended. */
    List<Warning> aboutRunaways() {
        WarningTally warnings = new WarningTally();
        Map<String, Instant> latest = new HashMap<>();
        windows().forEach(window -> latest.merge(window.cluster(), window.to(), ObjectUtils::max));
        stillRunning.forEach((part, tally) -> {
            Instant reach = requireNonNull(edges.get(part))
                    .window(part.cluster())
                    .map(ExportWindow::to)
                    .orElse(null);
            if (Objects.equals(reach, latest.get(part.cluster()))) {
                tally.toList()
                        .forEach(doubt -> warnings.addAgain(
                                doubt.in(part.cluster()).during(null, reach).only(WarningCondition.UNTIL_NEXT_EXPORT)));
            }
        });
        return warnings.toList();
    }

    boolean onlySteps() {
        return seen.contains(Sight.STEP) && !seen.contains(Sight.JOB);
    }

    List<Warning> aboutZone() {
        return seen.contains(Sight.LOCAL_TIME)
                ? FormatWarning.aboutZone("The export's", seen.contains(Sight.FIXED_TIME))
                : List.of();
    }

    /**
     * Warns of the first thing that the exports lack on the way to time averages. They refute the warnings before it,
     * which a poorer export in the same store may have given.
     */
    void aboutContent(boolean hasUsageColumn, Consumer<Warning> warn, Consumer<SacctWarning> refute) {
        Map<SacctWarning, Boolean> steps = new LinkedHashMap<>();
        steps.put(SacctWarning.SACCT_NO_JOBS, seen.contains(Sight.JOB));
        steps.put(SacctWarning.SACCT_NO_GPU_JOBS, seen.contains(Sight.GPU_JOB));
        boolean means = seen.contains(Sight.MEAN);
        steps.put(
                SacctWarning.SACCT_NO_USAGE,
                means || seen.contains(Sight.PEAK) || (hasUsageColumn && seen.contains(Sight.STEP)));
        steps.put(SacctWarning.SACCT_NO_GPUUTIL, means || seen.contains(Sight.PEAK));
        steps.put(SacctWarning.SACCT_GPUUTIL_ZERO, means || seen.contains(Sight.PEAK_ABOVE_ZERO));
        steps.put(SacctWarning.SACCT_PEAKS_ONLY, means);
        for (Map.Entry<SacctWarning, Boolean> step : steps.entrySet()) {
            if (!step.getValue()) {
                lack(step.getKey(), hasUsageColumn).forEach(warn);
                return;
            }
            refute.accept(step.getKey());
        }
    }

    private List<Warning> lack(SacctWarning code, boolean hasUsageColumn) {
        if (code == SacctWarning.SACCT_NO_JOBS) {
            return List.of(code.of(SacctExport.ADVICE));
        }
        if (code == SacctWarning.SACCT_NO_GPU_JOBS) {
            return List.of(
                    code.of("").only(WarningCondition.WITHOUT_TELEMETRY),
                    code.of(", and only jobs that the telemetry names are known to have had any")
                            .only(WarningCondition.WITH_TELEMETRY));
        }
        Warning use = code == SacctWarning.SACCT_NO_USAGE
                ? code.of(
                        hasUsageColumn ? "no step rows, which sacct -X leaves out" : "no TRESUsageInTot column",
                        SacctExport.ADVICE)
                : code.of(TIME_AVERAGES);
        return seen.contains(Sight.GPU_RUN) ? List.of(use.only(WarningCondition.WITHOUT_TELEMETRY)) : List.of();
    }
}
