package dev.headroom.ingest.format.kubernetes;

import dev.headroom.core.WarningCode;

/** The warnings about lists of pods. */
public enum PodWarning implements WarningCode {
    NO_GPU_PODS(
            "The list has no pod that asks for a GPU by a known name. List the pods of" + " every namespace with:{}"),
    PODS_RUNNING("A pod that was still running counts until its last sample or the latest time"
            + " in the list of pods, whichever is later."),
    KUBECTL_TOP("{examples} {n comes/come} from kubectl top or metrics-server, which measure"
            + " CPU and memory and know nothing of GPUs. Export dcgm-exporter's series from Prometheus:{}"),
    PODS_NOT_JSON("{examples} {n lists/list} pods, but not as JSON. Export them with:{}"),
    NOT_PODS("{examples} {n is/are} neither a list of pods nor DCGM series. Export the pods" + " with:{}"),
    PODS_OF_OTHER_KIND("Items that are laid out as pods but have the kind {examples} ({n}) are left"
            + " out. If they are pods, write Pod."),
    POD_GPUS_UNKNOWN(
            "Pods that {} ({n}) do not show their GPUs, so they count only as far as the" + " telemetry shows them.");

    private final String template;

    PodWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
