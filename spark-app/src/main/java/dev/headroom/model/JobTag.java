package dev.headroom.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The job that a series is labelled with. The rest serves where no accounting describes the job.
 *
 * @param id matches {@link Attempt#rawId()}
 */
public record JobTag(
        String id,
        @Nullable String jobName,
        @Nullable String user,
        @Nullable String account) implements Serializable {

    /** A pod is known by namespace/name, and its namespace stands for the account. */
    public static JobTag ofPod(@Nullable String namespace, String name) {
        return new JobTag((namespace == null ? "default" : namespace) + "/" + name, null, null, namespace);
    }

    /** No scheduler's job id holds a slash. */
    public static boolean namesPod(String id) {
        return id.indexOf('/') >= 0;
    }

    /** Returns namespace/name of the DaemonSet that a pod would belong to: the pod's name less its random suffix. */
    public static String daemonSetOf(String pod) {
        int suffix = pod.lastIndexOf('-');
        return suffix > pod.indexOf('/') ? pod.substring(0, suffix) : pod;
    }

    public boolean pod() {
        return namesPod(id);
    }
}
