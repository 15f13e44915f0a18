package dev.headroom.grid.workload;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import java.util.ArrayList;
import java.util.List;

/** One cluster that cannot be studied does not stop the others; its reason becomes a warning. */
public final class SkippedClusters {
    private final List<Message> reasons = new ArrayList<>();

    public void attempt(ClusterWorkload.Key key, Runnable preparation) {
        try {
            preparation.run();
        } catch (InputException e) {
            reasons.add(Message.of("{}: {}", key.describe(), e.parts()));
        }
    }

    public void requireAny(List<?> left) {
        if (left.isEmpty()) {
            throw new InputException(Message.of("cannot study {}", Message.join("\nnor ", reasons)));
        }
    }

    public List<Warning> warnings() {
        return reasons.stream().map(WorkloadWarning.CLUSTER_LEFT_OUT::of).toList();
    }
}
