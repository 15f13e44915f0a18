package dev.headroom.ingest.format.pbs;

import dev.headroom.core.Times;
import dev.headroom.ingest.format.RunTime;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.Durations;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.JobState;
import dev.headroom.model.Placement;
import dev.headroom.model.SeriesKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What one record says of a job, under the accounting log's keys. */
record PbsJob(String id, Map<String, String> values, PbsSettings rules) {
    static final String WALLTIME = "resources_used.walltime";
    private static final String NODES = "Resource_List.nodes";
    private static final Pattern JOB = Pattern.compile("\\d+(\\[\\d+])?([.@]\\S+)?");
    private static final Pattern ARRAY = Pattern.compile("\\d+\\[[\\d,:%-]*]([.@]\\S+)?");
    private static final Pattern CHUNKS = Pattern.compile("(?<=\\))\\+");
    private static final int SIGNALLED = 256;
    private static final int SIGKILL = 9;
    private static final int SIGTERM = 15;
    private static final double MOST_UNITS = 1e9;

    /** A job or a subjob, not an array or a reservation. */
    static boolean isJob(String id) {
        return JOB.matcher(id).matches();
    }

    static boolean isArray(String id) {
        return !isJob(id) && ARRAY.matcher(id).matches();
    }

    /** Empty where there is none. */
    String get(String key) {
        return values.getOrDefault(key, "");
    }

    /** PBS writes 0 for a time that has not come. */
    @Nullable
    Instant time(String key) {
        return Cells.isMissing(get(key)) || get(key).equals("0")
                ? null
                : rules.times().require(key, get(key));
    }

    @Nullable
    Double seconds(String key) {
        String text = get(key);
        if (Durations.isNone(text)) {
            return null;
        }
        // Some versions of Torque write plain seconds.
        double seconds = StringUtils.isNumeric(text) ? Cells.number(text) : Durations.seconds(text);
        if (Double.isNaN(seconds)) {
            throw BadRow.value(key, text, "a duration such as 36:00:00");
        }
        return seconds;
    }

    /** The job as it waits. */
    AttemptBuilder waiting() {
        Instant submit = time("ctime");
        Double limit = seconds("Resource_List.walltime");
        String project = get("project").equals("_pbs_project_default") ? "" : get("project");
        return Attempt.of(rules.cluster(), id, "submitted " + submit)
                .idReusable()
                .rawId(id.split("[.@]", 2)[0])
                .state(JobState.PENDING)
                .user(get("user"))
                .account(get("account").isBlank() ? project : get("account"))
                .partition(get("queue"))
                .jobName(get("jobname"))
                .submitTime(submit)
                .eligibleTime(time("etime"))
                .limitSeconds(limit == null || limit == 0 ? null : limit)
                .gpus(gpus())
                .cpus(cpus() > 0 ? cpus() : null);
    }

    /** The attempt that began at {@code start}; {@code end} is null while it runs. */
    AttemptBuilder started(@Nullable Instant start, @Nullable Instant end) {
        Double span = RunTime.seconds(start, end);
        Double seconds = seconds(WALLTIME);
        // After a restart from a checkpoint, the walltime includes that of the earlier attempts.
        if (seconds == null || (span != null && seconds > span && Cells.number(get("run_count")) > 1)) {
            seconds = span;
        }
        List<String> hosts = hosts();
        double nodes = Set.copyOf(hosts).size();
        AttemptBuilder attempt = waiting()
                .startTime(start)
                .endTime(start != null && span == null ? null : end)
                .runSeconds(seconds)
                .suspendedSeconds(RunTime.suspended(span, seconds))
                .nodes(hosts.isEmpty() ? null : nodes)
                .placements(gpus() > 0 ? placements(hosts) : List.of());
        return start == null ? attempt : attempt.attemptId(Long.toString(start.getEpochSecond()));
    }

    /** How far the walltime reaches from the start, for an end that is not given. */
    @Nullable
    Instant endOfWalltime(@Nullable Instant start) {
        Double seconds = seconds(WALLTIME);
        return start == null || seconds == null ? null : Times.plusSeconds(start, seconds);
    }

    /** Torque's records have no chunks, and name the job's owner or the nodes that it asked for. */
    private boolean ofTorque() {
        return Stream.of("Resource_List.select", "exec_vnode").noneMatch(values::containsKey)
                && Stream.of("owner", NODES, "Resource_List.neednodes").anyMatch(values::containsKey);
    }

    private double gpus() {
        double gpus = total(rules.gpuResource());
        if (gpus > 0 || !ofTorque()) {
            return gpus;
        }
        double given = givenGpus().size();
        double onNodes = onNodes("gpus");
        return given > 0 ? given : onNodes > 0 ? onNodes : total("gpus");
    }

    /** Torque lists them as {@code g01-gpu/0+g01-gpu/1}. */
    private List<String> givenGpus() {
        return List.of(StringUtils.split(get("exec_gpus"), '+'));
    }

    private double cpus() {
        double cpus = total("ncpus");
        return cpus == 0 && ofTorque() ? onNodes("ppn") : cpus;
    }

    /** Torque's request is for each node, as in {@code 2:ppn=8:gpus=4+g07:gpus=1#shared}. */
    private double onNodes(String resource) {
        String key = values.containsKey(NODES) ? NODES : "Resource_List.neednodes";
        return sum(key, StringUtils.substringBefore(get(key), "#"), resource);
    }

    /** From Exit_status, whose negative values are listed in PBS's job.h and Torque's pbs_job.h. */
    JobState outcome() {
        String text = get("Exit_status");
        if (Cells.isMissing(text)) {
            return JobState.UNKNOWN;
        }
        double status = Cells.number(text);
        if (status != Math.rint(status)) {
            throw BadRow.value("Exit_status", text, "a whole number");
        }
        if (status < 0 && ofTorque()) {
            return status == -10
                    ? JobState.OUT_OF_MEMORY
                    : status == -11 || status == -12 ? JobState.TIMEOUT : JobState.FAILED;
        }
        return switch ((int) status) {
            case 0 -> JobState.COMPLETED;
            case -28, -29 -> JobState.TIMEOUT;
            case -26, -27 -> JobState.OUT_OF_MEMORY;
            case -14, -20 -> JobState.NODE_FAIL;
            case -11, -12, -15, -18 -> JobState.REQUEUED;
            // Version 20.0 has no status of its own for a job that it ends at its limit.
            case SIGNALLED + SIGTERM -> reachedLimit() ? JobState.TIMEOUT : JobState.CANCELLED;
            case SIGNALLED + SIGKILL -> reachedLimit() ? JobState.TIMEOUT : JobState.FAILED;
            default -> JobState.FAILED;
        };
    }

    private boolean reachedLimit() {
        Double used = seconds(WALLTIME);
        Double limit = seconds("Resource_List.walltime");
        return used != null && limit != null && limit > 0 && used >= limit;
    }

    /** PBS adds up only consumable resources for the job; others show in its chunks alone. */
    private double total(String resource) {
        String key = "Resource_List." + resource;
        double total = Cells.isMissing(get(key)) ? 0 : count(key, get(key));
        if (total == 0) {
            total = sum("Resource_List.select", get("Resource_List.select"), resource);
        }
        return total > 0 ? total : sum("exec_vnode", get("exec_vnode"), resource);
    }

    /** Over chunks such as {@code 3:ncpus=8:ngpus=2+ncpus=1} or {@code (g01:ngpus=2)+(g02[0]:ngpus=1+g02[1]:ngpus=1)}. */
    private static double sum(String key, String chunks, String resource) {
        if (!chunks.contains(resource)) {
            return 0;
        }
        double sum = 0;
        for (String chunk : chunks.replace("(", "").replace(")", "").split("\\+", -1)) {
            String[] parts = chunk.split(":", -1);
            double copies = !key.equals("exec_vnode") && parts[0].matches("\\d+") ? count(key, parts[0]) : 1;
            for (String part : parts) {
                if (part.startsWith(resource + "=")) {
                    sum += copies * count(key, part.substring(resource.length() + 1));
                }
            }
        }
        return sum;
    }

    private static double count(String key, String text) {
        double count = Cells.number(text);
        if (!(count >= 0 && count < MOST_UNITS)) {
            throw BadRow.value(key, text, "a count");
        }
        return count;
    }

    /** One for each chunk. */
    private List<String> hosts() {
        Stream<String> chunks = get("exec_host").isEmpty()
                ? CHUNKS.splitAsStream(get("exec_vnode"))
                : Stream.of(get("exec_host").split("\\+", -1));
        return chunks.map(chunk -> chunk.replace("(", "").split("[/:\\[)]", 2)[0])
                .filter(host -> !host.isBlank())
                .toList();
    }

    /** Only the hosts on which it has GPUs, where its chunks tell. */
    private List<Placement> placements(List<String> hosts) {
        List<String> chunks = CHUNKS.splitAsStream(get("exec_vnode")).toList();
        List<String> holding = IntStream.range(0, chunks.size() == hosts.size() ? hosts.size() : 0)
                .filter(index -> sum("exec_vnode", chunks.get(index), rules.gpuResource()) > 0)
                .mapToObj(hosts::get)
                .toList();
        List<String> listed = givenGpus().stream()
                .map(gpu -> StringUtils.substringBefore(gpu, "-gpu/"))
                .toList();
        Stream<String> names = (!listed.isEmpty() ? listed : holding.isEmpty() ? hosts : holding)
                .stream().map(SeriesKey::hostName);
        return names.distinct().map(host -> new Placement(host, List.of())).toList();
    }
}
