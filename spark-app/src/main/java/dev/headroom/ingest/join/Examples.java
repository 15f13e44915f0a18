package dev.headroom.ingest.join;

import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.core.TopList;
import dev.headroom.distributed.Summary;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/** Counts the jobs or hosts that a warning is about, and keeps the worst few. */
final class Examples implements Summary<Examples.Example, Examples> {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN = 3;

    private final TopList<Example> worst = new TopList<>(SHOWN, Example::worstFirst);
    private long count;

    /** A job or host, and how much it is concerned. */
    record Example(String name, double weight) implements Serializable {
        private int worstFirst(Example other) {
            int order = Double.compare(other.weight, weight);
            return order != 0 ? order : name.compareTo(other.name);
        }
    }

    @Override
    public void add(Example example) {
        count++;
        worst.add(example);
    }

    void add(String name, double weight) {
        add(new Example(name, weight));
    }

    @Override
    public void merge(Examples other) {
        count += other.count;
        worst.merge(other.worst);
    }

    boolean any() {
        return count > 0;
    }

    /** Returns words such as "5 jobs ('7', '8', '9', ...)". */
    Message named(String noun, Function<String, Message> kind) {
        return Message.of("{} ({})", Text.count(count, noun), names(kind));
    }

    Message names(Function<String, Message> kind) {
        List<Message> names =
                worst.toList().stream().map(Example::name).map(kind).toList();
        return Message.of(count > SHOWN ? "{}, ..." : "{}", Message.join(", ", names));
    }
}
