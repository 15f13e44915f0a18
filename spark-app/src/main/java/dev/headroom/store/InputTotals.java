package dev.headroom.store;

import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The counts that a manifest keeps: those of the largest files one by one, and one sum of the others for each role. */
final class InputTotals {
    /** More than any public trace has files, so that {@code validate} finds each in a store. */
    private static final int FILES_LISTED = 20;

    private final List<InputCounts> listed = new ArrayList<>();
    private final Map<FileRole, InputCounts> others = new EnumMap<>(FileRole.class);

    InputTotals(List<InputCounts> stored) {
        stored.forEach(this::add);
    }

    void add(InputCounts counts) {
        if (counts.isSum()) {
            addToOthers(counts);
            return;
        }
        listed.add(counts);
        if (listed.size() > FILES_LISTED) {
            InputCounts smallest = Collections.min(listed, Comparator.comparingLong(InputCounts::bytes));
            listed.remove(smallest);
            addToOthers(smallest);
        }
    }

    private void addToOthers(InputCounts counts) {
        others.put(
                counts.role(),
                others.getOrDefault(counts.role(), InputCounts.emptySum(counts.role()))
                        .plus(counts));
    }

    void remove(InputCounts counts) {
        if (!listed.removeIf(file -> file.fingerprint().equals(counts.fingerprint()) && file.role() == counts.role())) {
            others.computeIfPresent(counts.role(), (role, sum) -> sum.minus(counts));
        }
    }

    List<InputCounts> toList() {
        return Stream.concat(listed.stream(), others.values().stream()).toList();
    }
}
