package dev.headroom.analysis.assessment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/** Adds the fields that a {@code simulation.json} lacks if its release knew no pools and no limit on late jobs. */
final class EarlierSimulation {
    private static final double MAX_LATE_SHARE = 0.05;

    private EarlierSimulation() {}

    static void complete(ObjectNode result) {
        if (result.has("pools")) {
            return;
        }
        add(result, List.of("pool_origin", "currency"), "pools", "alternatives");
        add(result.path("baseline"), List.of(), "waits_by_pool");
        for (JsonNode whatIf : result.path("what_ifs")) {
            add(whatIf.path("outcome"), List.of(), "waits_by_pool");
            add(
                    whatIf,
                    List.of(
                            "pool",
                            "wait_hours_saved",
                            "purchase_cost",
                            "cost_per_wait_hour_saved",
                            "hours_freed",
                            "hours_freed_value",
                            "killed_jobs",
                            "work_killed_gpu_hours",
                            "upper_bound"),
                    "unfit_pools");
        }
        if (result.path("offer") instanceof ObjectNode offer) {
            offer.put("max_late_share", MAX_LATE_SHARE);
            offer.put(
                    "holds",
                    offer.at("/tested/share").asDouble()
                                    >= offer.path("reliability").asDouble()
                            && offer.at("/cost/late_share").asDouble() <= MAX_LATE_SHARE);
            add(offer, List.of("largest_held", "single_node"));
            add(offer.path("money"), List.of("lost_hours_cost", "break_even_hour_price"));
            offer.path("ladder").forEach(rung -> add(rung, List.of("later_late_share")));
        }
    }

    private static void add(JsonNode node, List<String> unknown, String... emptyLists) {
        if (node instanceof ObjectNode object) {
            unknown.forEach(object::putNull);
            Stream.of(emptyLists).forEach(object::putArray);
        }
    }
}
