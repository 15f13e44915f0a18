package dev.headroom.ingest.format.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.ingest.format.MigProfile;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.model.GpuAccess;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The GPUs that the scheduler sets aside for a pod. */
final class GpuRequest {
    /** Each resource that counts cards, with the one that gives a percentage of each. */
    private static final Map<String, String> CARDS = Map.of(
            "nvidia.com/gpu", "nvidia.com/gpucores",
            "nvidia.com/gpu.shared", "nvidia.com/gpucores",
            "amd.com/gpu", "",
            "deviceclass.resource.kubernetes.io/gpu.nvidia.com", "",
            "volcano.sh/vgpu-number", "volcano.sh/vgpu-cores");

    private static final Pattern MAYBE_GPUS = Pattern.compile("^(nvidia|amd)\\.com/|^deviceclass\\.|gpu");
    static final List<String> ANNOTATIONS = List.of("gpu-fraction", "gpu-memory", "gpu-fraction-num-devices");
    private static final String MIG_PREFIX = "nvidia.com/mig-";
    private static final String GROUP_LABEL = "runai-gpu-group";
    private static final double MOST_UNITS = 1e6;

    private final JsonNode metadata;
    private final String model;
    private final Set<String> unknownResources = new TreeSet<>();
    private Amount amount;
    private @Nullable Double memoryMib;
    private boolean sliced;

    private record Amount(double gpus, double devices) {
        static final Amount NONE = new Amount(0, 0);

        Amount plus(Amount other) {
            return new Amount(gpus + other.gpus, devices + other.devices);
        }

        Amount orLarger(Amount other) {
            return other.gpus > gpus ? other : this;
        }
    }

    /** Init containers run one by one before the others, except sidecars, which keep running. */
    GpuRequest(JsonNode metadata, JsonNode spec, String model) {
        this.metadata = metadata;
        this.model = model;
        Amount sidecars = Amount.NONE;
        Amount most = Amount.NONE;
        for (JsonNode container : spec.path("initContainers")) {
            Amount withIt = sidecars.plus(ofContainer(container));
            most = most.orLarger(withIt);
            sidecars = container.path("restartPolicy").asText().equals("Always") ? withIt : sidecars;
        }
        Amount running = sidecars;
        for (JsonNode container : spec.path("containers")) {
            running = running.plus(ofContainer(container));
        }
        amount = running.orLarger(most);
        if (amount.gpus() == 0) {
            readAnnotations(metadata.path("annotations"));
        }
    }

    /** A limit stands for the request where there is none. */
    private Amount ofContainer(JsonNode container) {
        Map<String, String> resources = new TreeMap<>();
        for (String kind : List.of("/resources/limits", "/resources/requests")) {
            for (Map.Entry<String, JsonNode> entry : container.at(kind).properties()) {
                resources.put(entry.getKey(), entry.getValue().asText());
            }
        }
        Amount all = Amount.NONE;
        for (Map.Entry<String, String> resource : resources.entrySet()) {
            String name = resource.getKey();
            String percentage = CARDS.get(name);
            double each;
            if (percentage != null) {
                double percent = quantity(percentage, resources.getOrDefault(percentage, "0"));
                each = percent > 0 ? Math.min(1, percent / 100) : 1;
                // Under the device plugin's single strategy, the product's name ends in the profile.
                OptionalDouble slice = MigProfile.share(model, "");
                each *= slice.orElse(1);
                sliced |= slice.isPresent();
            } else if (name.startsWith(MIG_PREFIX)) {
                each = MigProfile.share(name, model)
                        .orElseThrow(() -> BadRow.value("a resource", name, "a MIG profile such as 3g.20gb"));
                sliced = true;
            } else {
                if (MAYBE_GPUS.matcher(name).find() && !resource.getValue().equals("0")) {
                    unknownResources.add(name);
                }
                continue;
            }
            double devices = quantity(name, resource.getValue());
            all = all.plus(new Amount(devices * each, devices));
        }
        return all;
    }

    /** KAI's pods ask for part of a GPU by annotation, as a fraction or as memory. */
    private void readAnnotations(JsonNode annotations) {
        double fraction = annotation(annotations, "gpu-fraction", "0");
        double memory = annotation(annotations, "gpu-memory", "0");
        if (fraction > 1) {
            throw BadRow.value("gpu-fraction", annotations.path("gpu-fraction").asText(), "a part of one GPU");
        }
        if (fraction > 0 || memory > 0) {
            double devices = annotation(annotations, "gpu-fraction-num-devices", "1");
            amount = new Amount(fraction * devices, devices);
            memoryMib = fraction > 0 ? null : Double.valueOf(memory);
        }
    }

    private static double annotation(JsonNode annotations, String name, String absent) {
        return quantity(name, annotations.path(name).asText(absent));
    }

    private static double quantity(String resource, String text) {
        double scale = text.endsWith("m") ? 1e-3 : text.endsWith("k") ? 1e3 : 1;
        double value = scale * Cells.number(scale == 1 ? text : text.substring(0, text.length() - 1));
        if (!(value >= 0 && value <= MOST_UNITS)) {
            throw BadRow.value(resource, text, "a quantity");
        }
        return value;
    }

    /** 0 also where only the telemetry can tell. */
    double gpus() {
        return amount.gpus();
    }

    /** Whether it asks for GPUs by their memory, which leaves their number unknown. */
    boolean byMemory() {
        return memoryMib != null && amount.devices() > 0;
    }

    /** Those that may be GPUs under a name of the site's own. */
    Set<String> unknownResources() {
        return unknownResources;
    }

    /** Null for whole GPUs, and for none. */
    @Nullable
    GpuAccess access() {
        if (amount.devices() == 0 || (!sliced && amount.gpus() == amount.devices() && groups().isEmpty())) {
            return null;
        }
        return new GpuAccess(
                sliced ? GpuAccess.Kind.SLICES : GpuAccess.Kind.FRACTION, amount.devices(), groups(), memoryMib);
    }

    /** For a pod that keeps the GPUs for others. */
    GpuAccess asStandIn() {
        return new GpuAccess(GpuAccess.Kind.STAND_IN, amount.devices(), groups(), null);
    }

    static boolean namesGroup(String label) {
        return label.equals(GROUP_LABEL) || label.startsWith(GROUP_LABEL + "/");
    }

    /** A pod on several GPUs has a label for each. */
    private List<String> groups() {
        Set<String> groups = new TreeSet<>();
        metadata.path("labels").fields().forEachRemaining(label -> {
            if (namesGroup(label.getKey())) {
                groups.add(label.getValue().asText());
            }
        });
        return List.copyOf(groups);
    }
}
