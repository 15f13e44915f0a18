package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.efficiency.UsePattern;
import dev.headroom.analysis.routine.IdleJobs.IdleJob;
import dev.headroom.core.InputException;
import dev.headroom.core.Resources;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.model.JobSelection;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Words a notice. The first line is the subject; no value holds a line break, so none can end it. */
public final class NoticeTemplate {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    private final String name;
    private final Template template;

    private NoticeTemplate(String name, String text) {
        this.name = name;
        try {
            template = Mustache.compiler()
                    .escapeHTML(false)
                    .emptyStringIsFalse(true)
                    .compile(text.replace("\r\n", "\n"));
        } catch (MustacheException | UnsupportedOperationException e) {
            throw fault(e);
        }
    }

    public static NoticeTemplate read(Storage storage, NoticeSettings rules) {
        String file = rules.template();
        return file == null
                ? new NoticeTemplate("the built-in template", Resources.text("headroom/notice.mustache"))
                : new NoticeTemplate(file, storage.readText(storage.path(file)));
    }

    /** What all the notices of a run have in common. */
    record Occasion(boolean synthetic, @Nullable Instant dataEnd, AceSettings rules, JobSelection selection) {
        private String time(@Nullable Instant time) {
            return time == null
                    ? ""
                    : TIME.format(time.atZone(selection.zone())) + " " + Times.zoneName(selection.zone());
        }
    }

    String fill(Occasion occasion, String user, List<IdleJob> idle, @Nullable UserFinding usage) {
        Map<String, Object> values = new HashMap<>();
        values.put("user", plain(user));
        values.put("synthetic", occasion.synthetic);
        values.put("data_end", occasion.time(occasion.dataEnd));
        values.put("from", occasion.time(occasion.selection.from()));
        values.put("to", occasion.time(occasion.selection.to()));
        values.put("any_idle", !idle.isEmpty());
        values.put(
                "idle_jobs",
                idle.stream()
                        .map(job -> Map.of(
                                "job_id", plain(job.jobId()),
                                "job_name", plain(job.jobName()),
                                "cluster", plain(job.cluster()),
                                "gpus", Text.gpus(job.gpus()),
                                "idle_time", Text.duration(3600 * job.idleHours()),
                                "idle_gpu_hours", Text.number(job.idleGpuHours())))
                        .toList());
        values.put("usage", usage == null ? List.of() : List.of(usage(usage, occasion.rules)));
        values.put(
                "change",
                idle.isEmpty()
                        ? change(requireNonNull(usage).subject(), occasion.rules)
                        : "If you no longer need "
                                + (idle.size() == 1 ? "the idle job, end it" : "the idle jobs, end them")
                                + ", so that others can have the GPUs.");
        try {
            return template.execute(values);
        } catch (MustacheException | UnsupportedOperationException e) {
            throw fault(e);
        }
    }

    private static Map<String, Object> usage(UserFinding usage, AceSettings rules) {
        boolean peak = usage.subject().basis() == Basis.PEAK;
        List<Map<String, String>> jobs = usage.worst().stream()
                .map(job -> Map.of(
                        "job_id", plain(job.jobId()),
                        "job_name", plain(job.jobName()),
                        "cluster", plain(job.cluster()),
                        "gpus", Text.gpus(job.requestedGpus()),
                        "run_time", Text.duration(job.runSeconds()),
                        "utilization", (peak ? "at most " : "") + Text.percent(requireNonNull(job.utilization())),
                        "finding", UsePattern.of(job, rules).orElseThrow().finding()))
                .toList();
        return Map.of(
                "job_count", Text.count(usage.jobs(), "job"),
                "threshold", Text.percent(rules.threshold()),
                "gpu_hours", Text.number(usage.gpuHours()),
                "unused_gpu_hours", (peak ? "at least " : "") + Text.number(usage.unusedGpuHours()),
                "jobs", jobs);
    }

    private static String change(JobScore job, AceSettings rules) {
        UsePattern pattern = UsePattern.of(job, rules).orElseThrow();
        Integer gpus = pattern == UsePattern.SOME_GPUS_UNUSED ? job.advisedGpus() : null;
        return "For jobs like " + plain(job.jobId()) + (job.jobName() == null ? "" : " (" + plain(job.jobName()) + ")")
                + ": "
                + (gpus == null
                        ? pattern.remedy()
                        : "Request " + Text.count(gpus, "GPU") + ", since the others did no work.");
    }

    private static String plain(@Nullable String text) {
        return text == null ? "" : Text.printable(text);
    }

    private InputException fault(RuntimeException e) {
        return new InputException(name + " is not a usable template: " + e.getMessage(), e);
    }
}
