package dev.headroom.ingest.format.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.Times;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.TimeReader;
import dev.headroom.model.Attempt;
import dev.headroom.model.AttemptBuilder;
import dev.headroom.model.GpuAccess;
import dev.headroom.model.JobState;
import dev.headroom.model.JobTag;
import dev.headroom.model.Placement;
import dev.headroom.model.SeriesKey;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pod as kubectl prints it. */
record Pod(JsonNode metadata, JsonNode spec, JsonNode status) {
    static final String PRODUCT_LABEL = "nvidia.com/gpu.product";
    static final String QUEUE_LABEL = "kueue.x-k8s.io/queue-name";

    /** The kubelet begins the status message of every pod that it refuses to admit with this. */
    static final String REJECTED = "Pod was rejected";

    /** The kubelet's reasons that only a refusal has. Older kubelets word the message differently. */
    private static final Pattern REFUSALS = Pattern.compile("OutOf.*|NodeAffinity|NodePorts|NodeName|TaintToleration"
            + "|Unexpected(AdmissionError|PredicateFailureType)|TopologyAffinityError|SMTAlignmentError|SysctlForbidden"
            + "|AppArmor|PodOS.*|InvalidNodeInfo|VolumeAttachmentLimitExceeded");

    static final List<String> NAME_LABELS = List.of(
            "training.kubeflow.org/job-name",
            "batch.kubernetes.io/job-name",
            "job-name",
            "app.kubernetes.io/name",
            "app");
    private static final List<String> TIME_FIELDS =
            List.of("startTime", "startedAt", "finishedAt", "lastTransitionTime");

    static Pod of(JsonNode item) {
        return new Pod(item.path("metadata"), item.path("spec"), item.path("status"));
    }

    /** Whether it claims devices by dynamic resource allocation, of which the pod does not show the kind or number. */
    boolean hasDeviceClaims() {
        return !spec.path("resourceClaims").isEmpty();
    }

    GpuRequest request() {
        return new GpuRequest(metadata, spec, requireNonNullElse(gpuModel(), ""));
    }

    private @Nullable String gpuModel() {
        return text(spec.path("nodeSelector").path(PRODUCT_LABEL));
    }

    /** Whether it is a node of Slurm, whose jobs are Slurm's. */
    boolean runsSlurmd() {
        for (JsonNode container : spec.path("containers")) {
            if (isSlurmd(container)) {
                return true;
            }
        }
        return false;
    }

    static boolean isSlurmd(JsonNode container) {
        return container.path("name").asText().equals("slurmd");
    }

    /** A pod that the kubelet refused has a start time, but never held a GPU. */
    boolean rejected() {
        return status.path("message").asText().startsWith(REJECTED)
                || REFUSALS.matcher(reason()).matches();
    }

    /** Tells apart pods of one name. */
    private String uid() {
        return requireNonNullElse(text(metadata.path("uid")), String.valueOf(time(metadata.path("creationTimestamp"))));
    }

    /** The same in every record of this pod. */
    String identity() {
        return metadata.path("namespace").asText() + "/" + metadata.path("name").asText() + "/" + uid();
    }

    /** When it is to be gone, if its deletion was asked for. */
    Optional<Instant> deletion() {
        return Optional.ofNullable(time(metadata.path("deletionTimestamp")));
    }

    /** The latest moment in its past that it mentions. */
    Instant lastChange() {
        return Stream.concat(
                        TIME_FIELDS.stream().flatMap(this::times),
                        Stream.ofNullable(time(metadata.path("creationTimestamp"))))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    /** A pod that still runs has no run time yet: only the whole list can tell how late it is. */
    AttemptBuilder attempt(String cluster, GpuRequest request) {
        String name = text(metadata.path("name"));
        if (name == null) {
            throw new BadRow("the pod has no metadata.name");
        }
        JobTag tag = JobTag.ofPod(text(metadata.path("namespace")), name);

        Instant start = start();
        String node = text(spec.path("nodeName"));
        JsonNode deadline = spec.path("activeDeadlineSeconds");
        AttemptBuilder attempt = Attempt.of(cluster, tag.id(), uid())
                .rawId(tag.id())
                .idReusable()
                .account(tag.account())
                .jobName(workload(name))
                .partition(text(metadata.path("labels").path(QUEUE_LABEL)))
                .gpuModel(gpuModel())
                .state(state())
                .submitTime(time(metadata.path("creationTimestamp")))
                .startTime(start)
                .limitSeconds(deadline.asDouble() > 0 ? Double.valueOf(deadline.asDouble()) : null);
        if (GpuAccess.reserves(tag.id()) || runsSlurmd()) {
            attempt.access(request.asStandIn());
        } else {
            attempt.gpus(request.gpus()).access(request.access());
            if (request.byMemory()) {
                attempt.gpuJob();
            }
        }
        if (start != null && node != null) {
            attempt.nodes(1.0).placements(List.of(new Placement(SeriesKey.hostName(node), List.of())));
        }
        if (start != null && !state().unfinished()) {
            Instant end = end(start);
            attempt.endTime(end).runSeconds(seconds(start, end));
        }
        return attempt;
    }

    static double seconds(Instant from, Instant to) {
        return Math.max(0, Times.secondsBetween(from, to));
    }

    /** The kubelet assigns the devices when it admits the pod, before it pulls images. */
    @Nullable
    Instant start() {
        if (state() == JobState.PENDING || rejected()) {
            return null;
        }
        Instant admitted = time(status.path("startTime"));
        return admitted != null
                ? admitted
                : times("startedAt").min(Comparator.naturalOrder()).orElse(null);
    }

    /** An evicted pod may have lost its containers' times; those of init containers and earlier restarts are no end. */
    private Instant end(Instant start) {
        Instant end = Instant.MIN;
        for (JsonNode container : status.path("containerStatuses")) {
            Instant finished = time(container.at("/state/terminated/finishedAt"));
            if (finished == null) {
                return lastChange();
            }
            end = finished.isAfter(end) ? finished : end;
        }
        return end.isBefore(start) ? lastChange() : end;
    }

    private Stream<Instant> times(String field) {
        return status.findValues(field).stream().map(Pod::time).filter(Objects::nonNull);
    }

    JobState state() {
        String phase = status.path("phase").asText("");
        JobState unfinished = lostNode() ? JobState.NODE_FAIL : JobState.RUNNING;
        return switch (phase.toLowerCase(Locale.ROOT)) {
            case "pending", "" -> admitted() ? unfinished : JobState.PENDING;
            case "running", "unknown" -> unfinished;
            case "succeeded" -> JobState.COMPLETED;
            case "failed" -> failure();
            default -> throw BadRow.value("status.phase", phase, "a phase of a pod");
        };
    }

    /** A pending pod that has its node holds its GPUs while it pulls images and runs init containers. */
    private boolean admitted() {
        return text(spec.path("nodeName")) != null && time(status.path("startTime")) != null;
    }

    /** The garbage collector says so in a condition, and leaves the pod's own reason empty. */
    private boolean lostNode() {
        for (JsonNode condition : status.path("conditions")) {
            if (condition.path("reason").asText().equals("DeletionByPodGC")
                    && !condition.path("status").asText().equalsIgnoreCase("False")) {
                return true;
            }
        }
        return false;
    }

    private JobState failure() {
        if (rejected()) {
            return JobState.FAILED;
        }
        if (lostNode()) {
            return JobState.NODE_FAIL;
        }
        List<String> reasons = status.findValuesAsText("reason");
        return switch (reason()) {
            case "DeadlineExceeded" -> JobState.TIMEOUT;
            case "Evicted", "Preempting" -> JobState.PREEMPTED;
            case "NodeLost", "Shutdown", "NodeShutdown", "Terminated" -> JobState.NODE_FAIL;
            default ->
                reasons.contains("PreemptionByScheduler") || reasons.contains("EvictionByEvictionAPI")
                        ? JobState.PREEMPTED
                        : reasons.contains("OOMKilled") ? JobState.OUT_OF_MEMORY : JobState.FAILED;
        };
    }

    private String reason() {
        return status.path("reason").asText("");
    }

    /** The name that the pods of one workload share. */
    private String workload(String podName) {
        return Stream.concat(
                        NAME_LABELS.stream().map(metadata.path("labels")::path),
                        Stream.of(metadata.path("ownerReferences").path(0).path("name")))
                .map(Pod::text)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(podName);
    }

    private static @Nullable String text(JsonNode node) {
        String text = node.asText("").strip();
        return text.isEmpty() ? null : text;
    }

    /** Kubernetes writes a time that it does not know as null, or as the year 1 or 1970. */
    private static @Nullable Instant time(JsonNode node) {
        String text = text(node);
        if (text == null) {
            return null;
        }
        Instant time = TimeReader.UTC.require("a time", text);
        return time.isAfter(Instant.EPOCH) ? time : null;
    }
}
