package dev.headroom.distributed;

/**
 * A shuffle key that records can be sorted by in advance. Keys of one name must compute the same strings.
 *
 * @see SparkScope#presorted
 */
public record NamedKey<T>(String name, TaskFunction<T, String> function) implements TaskFunction<T, String> {
    @Override
    public String apply(T item) {
        return function.apply(item);
    }
}
