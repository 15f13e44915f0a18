package dev.headroom.ingest.join;

import dev.headroom.core.Settings;
import dev.headroom.model.Ingestion;
import dev.headroom.store.Store;
import dev.headroom.store.TraceTables;
import java.util.List;
import java.util.Map;

/** Reads a store under the settings of its last ingest. A store of format 1 or 2 with samples is joined again first. */
public final class LastIngest {
    /** An append reads times and names clusters as the store's earlier ingests did, unless it is told otherwise. */
    private static final List<String> KEPT_BY_APPEND =
            List.of("input.zone", "input.cluster-name", "input.utilization-metric", "input.idle-utilization");

    private LastIngest() {}

    /** Returns the store's tables as today's join gives them. */
    public static TraceTables tables(Store store) {
        return store.lacksUseOverTime() ? StoreJoin.joinedAgain(store, settings(store)) : store;
    }

    public static Settings settings(Store store) {
        return continued(store, Settings.defaults().forApi());
    }

    /** Returns the given settings, with the store's own where they choose none. */
    public static Settings continued(Store store, Settings given) {
        List<Ingestion> ingestions = store.provenance().ingestions();
        Map<String, Object> before = ingestions.get(ingestions.size() - 1).settings();
        Settings continued = given;
        for (String key : KEPT_BY_APPEND) {
            Object value = before.get(key);
            continued = value == null || given.isChosen(key) ? continued : continued.with(key, value);
        }
        return continued;
    }
}
