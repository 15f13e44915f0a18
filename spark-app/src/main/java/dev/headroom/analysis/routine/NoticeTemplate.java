package dev.headroom.analysis.routine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import dev.headroom.analysis.advice.VerdictWords;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.routine.IdleJobs.IdleJob;
import dev.headroom.core.InputException;
import dev.headroom.core.Resources;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.model.JobSelection;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /**
     * What all the notices of a run have in common.
     *
     * @param selection with the window of low use that the notices state
     * @param recent how far back from the end of the data that window reaches; null where the user chose it
     * @param jobLink the site's address of a job's page; without one, a command that reads {@code input} is given
     */
    record Occasion(
            boolean synthetic,
            @Nullable Instant dataEnd,
            AceSettings rules,
            JobSelection selection,
            @Nullable Duration recent,
            @Nullable String jobLink,
            List<String> input) {

        private String period() {
            String window = (selection.from() == null ? "" : " from " + time(selection.from()))
                    + (selection.to() == null ? "" : " until " + time(selection.to()));
            if (recent == null) {
                return window.isEmpty() ? "all your jobs on record" : "your jobs" + window;
            }
            return "the last "
                    + (recent.toSeconds() % 86_400 == 0
                            ? Text.count(recent.toDays(), "day")
                            : Text.duration((double) recent.toSeconds()))
                    + " of the data,\n" + window.strip();
        }

        private String page(String cluster, String jobId) {
            if (jobLink != null) {
                return plain(jobLink).replace("{job}", inUrl(jobId)).replace("{cluster}", inUrl(cluster));
            }
            return Stream.of(List.of("headroom", "analyze"), input, List.of("--job", jobId, "--output", "job.html"))
                    .flatMap(List::stream)
                    .map(word -> inShell(plain(word)))
                    .collect(Collectors.joining(" "));
        }

        private static String inUrl(String text) {
            return URLEncoder.encode(text, UTF_8).replace("+", "%20");
        }

        private static String inShell(String word) {
            return word.matches("[\\w./:@+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
        }

        private String date(@Nullable Instant time) {
            return time == null
                    ? ""
                    : LocalDate.ofInstant(time, selection.zone()).toString();
        }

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
        values.put("period", occasion.period());
        JobScore example = idle.isEmpty() ? requireNonNull(usage).subject() : null;
        String jobId = example != null ? example.jobId() : idle.get(0).jobId();
        values.put("page_job_id", plain(jobId));
        values.put(
                "page",
                occasion.page(example != null ? example.cluster() : idle.get(0).cluster(), jobId));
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
        values.put("usage", usage == null ? List.of() : List.of(usage(usage, occasion)));
        values.put(
                "change",
                example != null
                        ? change(example)
                        : "If you no longer need "
                                + (idle.size() == 1 ? "the idle job, end it" : "the idle jobs, end them")
                                + ", so that others can have the GPUs.");
        try {
            return template.execute(values);
        } catch (MustacheException | UnsupportedOperationException e) {
            throw fault(e);
        }
    }

    private static Map<String, Object> usage(UserFinding usage, Occasion occasion) {
        boolean peak = usage.subject().basis() == Basis.PEAK;
        List<Map<String, String>> jobs = usage.worst().stream()
                .map(job -> Map.of(
                        "job_id", plain(job.jobId()),
                        "job_name", plain(job.jobName()),
                        "cluster", plain(job.cluster()),
                        "gpus", Text.gpus(job.requestedGpus()),
                        "run_time", Text.duration(job.runSeconds()),
                        "date", occasion.date(job.startTime() != null ? job.startTime() : job.endTime()),
                        "page", occasion.page(job.cluster(), job.jobId()),
                        "utilization", (peak ? "at most " : "") + Text.percent(requireNonNull(job.utilization())),
                        "finding", VerdictWords.finding(requireNonNull(job.pattern()))))
                .toList();
        return Map.of(
                "job_count", Text.count(usage.jobs(), "job"),
                "threshold", Text.percent(occasion.rules.threshold()),
                "gpu_hours", Text.number(usage.gpuHours()),
                "unused_gpu_hours", (peak ? "at least " : "") + Text.number(usage.unusedGpuHours()),
                "jobs", jobs,
                "findings",
                        jobs.stream()
                                .collect(Collectors.groupingBy(
                                        job -> requireNonNull(job.get("finding")),
                                        LinkedHashMap::new,
                                        Collectors.toList()))
                                .entrySet()
                                .stream()
                                .map(alike -> Map.of("finding", alike.getKey(), "jobs", alike.getValue()))
                                .toList());
    }

    private static String change(JobScore job) {
        return "For jobs like " + plain(job.jobId()) + (job.jobName() == null ? "" : " (" + plain(job.jobName()) + ")")
                + ": "
                + VerdictWords.change(job);
    }

    private static String plain(@Nullable String text) {
        return text == null ? "" : Text.printable(text);
    }

    private InputException fault(RuntimeException e) {
        return new InputException(name + " is not a usable template: " + e.getMessage(), e);
    }
}
