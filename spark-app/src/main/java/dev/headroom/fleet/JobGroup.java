package dev.headroom.fleet;

import dev.headroom.model.Span;
import java.util.Map;

/**
 * The runs of one cluster that name the same partition and GPU model. An empty string stands for no name.
 *
 * @param hosts the nodes that they ran on, each with the time from its first run to its last
 */
public record JobGroup(String cluster, String partition, String model, Map<String, Span> hosts) {}
