package dev.headroom.model;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's size from a time until the next entry in the same unit.
 *
 * @param since null where one size holds throughout
 * @param pools how it is divided, such as among virtual clusters; null where the input does not say
 */
public record Capacity(
        String cluster,
        Unit unit,
        @Nullable Instant since,
        double amount,
        @Nullable List<PoolSize> pools) implements Serializable {
    /** The part that the jobs of one partition queue for. */
    public record PoolSize(String pool, double amount) implements Serializable {}

    public Capacity(String cluster, Unit unit, @Nullable Instant since, double amount) {
        this(cluster, unit, since, amount, null);
    }
    /** What is counted: {@link Attempt#gpus()}, {@link Attempt#nodes()} or {@link Attempt#cpus()}. */
    public enum Unit {
        GPUS,
        NODES,
        CPUS
    }
}
