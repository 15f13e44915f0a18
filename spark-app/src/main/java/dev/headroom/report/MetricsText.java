package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.routine.IdleJobs;
import dev.headroom.analysis.routine.Round;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.EnergyUse;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The main figures in Prometheus' text format, in its base units. An unknown figure has no series. */
public final class MetricsText {
    /** Every file starts so. */
    public static final String OPENING = "# HELP headroom_";

    private final StringBuilder text = new StringBuilder();

    private MetricsText() {}

    public static String of(AceResult ace) {
        return new MetricsText().add(ace).text.toString();
    }

    public static String of(Assessment assessment) {
        EnergyUse energy = assessment.energy().total();
        return new MetricsText()
                .add(assessment.ace())
                .gauge(
                        "gpu_energy_joules",
                        "Energy of the allocated GPUs, where known.",
                        Numbers.product(energy.kwh(), 3.6e6),
                        energy.origin() == null
                                ? Map.of()
                                : Map.of("origin", energy.origin().label()))
                .text
                .toString();
    }

    public static String of(IdleJobs idle) {
        MetricsText metrics = new MetricsText()
                .gauge("idle_synthetic", "1 if the data is generated.", idle.synthetic() ? 1 : 0)
                .gauge(
                        "idle_data_end_timestamp_seconds",
                        "When the data ends.",
                        idle.dataEnd() == null ? null : idle.dataEnd().getEpochSecond())
                .gauge("idle_running_jobs", "Running GPU jobs.", idle.jobsRunning())
                .gauge(
                        "idle_unmeasured_jobs",
                        "Running jobs of which a GPU has no recent sample.",
                        idle.jobsUnmeasured())
                .gauge(
                        "idle_jobs",
                        "Running jobs whose GPUs were all seen idle for long enough.",
                        idle.jobs().size())
                .gauge(
                        "idle_gpus",
                        "GPUs of those jobs.",
                        idle.jobs().stream().mapToDouble(IdleJobs.IdleJob::gpus).sum());
        if (!idle.jobs().isEmpty()) {
            metrics.family("idle_job_seconds", "How long a job has been idle.");
        }
        for (IdleJobs.IdleJob job : idle.jobs()) {
            Map<String, String> labels =
                    Map.of("cluster", job.cluster(), "job_id", job.jobId(), "user", requireNonNullElse(job.user(), ""));
            metrics.sample("idle_job_seconds", 3600 * job.idleHours(), labels);
        }
        return metrics.text.toString();
    }

    public static String of(Round round) {
        MetricsText metrics = new MetricsText()
                .gauge(
                        "routine_last_run_timestamp_seconds",
                        "When the last round ended.",
                        round.ended().getEpochSecond())
                .gauge(
                        "routine_last_success_timestamp_seconds",
                        "When the last round without a fault ended.",
                        round.lastSuccess() == null ? null : round.lastSuccess().getEpochSecond())
                .gauge(
                        "routine_faults",
                        "Steps that failed in the last round.",
                        round.faults().size())
                .gauge("routine_set_aside_inputs", "Raw files and folders that could not be read.", round.setAside());
        String collected = "routine_collected_until_timestamp_seconds";
        if (!round.collectedUntil().isEmpty()) {
            metrics.family(collected, "The time up to which the store holds a source's data.");
        }
        round.collectedUntil()
                .forEach((source, time) -> metrics.sample(collected, time.getEpochSecond(), Map.of("source", source)));
        return metrics.text.toString();
    }

    private MetricsText add(AceResult ace) {
        Basis basis = ace.utilizationBasis();
        Map<String, String> on = basis == null ? Map.of() : Map.of("basis", basis.label());
        gauge("synthetic", "1 if the data is generated.", ace.synthetic() ? 1 : 0);
        DataPeriod period = ace.period();
        if (period != null && period.calendar()) {
            gauge(
                    "period_start_timestamp_seconds",
                    "When the period starts.",
                    period.from().getEpochSecond());
            gauge(
                    "period_end_timestamp_seconds",
                    "When the period ends.",
                    period.to().getEpochSecond());
        }
        return gauge("efficiency_score_ratio", "The jobs' mean utilization.", ace.gpuEfficiencyScore(), on)
                .gauge("efficiency_rate_ratio", "GPU time used over GPU time scored.", ace.gpuEfficiencyRate(), on)
                .gauge(
                        "measurement_coverage_ratio",
                        "The share of allocated GPU time that is measured.",
                        ace.measurementCoverage())
                .gauge("gpu_allocated_seconds", "GPU time held.", 3600 * ace.gpuHoursAllocated())
                .gauge(
                        "gpu_scored_seconds",
                        "GPU time held by the jobs with a utilization.",
                        3600 * ace.gpuHoursRequested())
                .gauge(
                        "gpu_used_seconds",
                        "GPU time used by those jobs.",
                        basis == null ? null : 3600 * ace.gpuHoursUsed(),
                        on)
                .gauge("submitted_jobs", "GPU jobs.", ace.jobsSubmitted())
                .gauge("analyzed_jobs", "GPU jobs with a utilization.", ace.jobsAnalyzed())
                .gauge(
                        "flagged_jobs",
                        "GPU jobs below the threshold.",
                        ace.flaggedJobsPct() == null ? null : ace.flaggedJobsCount());
    }

    private MetricsText gauge(String name, String help, @Nullable Number value) {
        return gauge(name, help, value, Map.of());
    }

    private MetricsText gauge(String name, String help, @Nullable Number value, Map<String, String> labels) {
        if (value != null) {
            family(name, help);
            sample(name, value, labels);
        }
        return this;
    }

    private void family(String name, String help) {
        text.append(OPENING + name + " " + help + "\n# TYPE headroom_" + name + " gauge\n");
    }

    private void sample(String name, Number value, Map<String, String> labels) {
        StringJoiner pairs = new StringJoiner(",", "{", "}").setEmptyValue("");
        new TreeMap<>(labels)
                .forEach((label, words) -> pairs.add(label + "=\""
                        + Text.printable(words).replace("\\", "\\\\").replace("\"", "\\\"") + "\""));
        text.append("headroom_" + name + pairs + " " + value + "\n");
    }
}
