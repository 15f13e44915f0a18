package dev.headroom.result;

import dev.headroom.core.Json;
import java.util.List;

/** What every answer of Headroom's has. */
public interface Result {
    /** Whether it comes from generated data, and so describes no real cluster. */
    boolean synthetic();

    /** The sentences that a reader must see before trusting the figures. */
    List<String> warnings();

    /** The content of its result file. */
    default String toJson() {
        return Json.pretty(this);
    }
}
