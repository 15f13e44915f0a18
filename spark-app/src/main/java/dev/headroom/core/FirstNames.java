package dev.headroom.core;

import java.io.Serializable;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The first few of some names in alphabetical order, which are the same on any partitioning. */
public final class FirstNames implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TreeSet<String> names = new TreeSet<>();
    private final int most;

    public FirstNames(int most) {
        this.most = most;
    }

    public void add(@Nullable String name) {
        if (name != null && names.add(name) && names.size() > most) {
            names.pollLast();
        }
    }

    public void merge(FirstNames other) {
        other.names.forEach(this::add);
    }

    public List<String> toList() {
        return List.copyOf(names);
    }
}
