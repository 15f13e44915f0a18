package dev.headroom.distributed;

import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Flat-maps an iterator. Spark's own {@code flatMap} wraps every result in a Scala iterator, which is slower. */
public final class FlatIterator<T, U> implements Iterator<U> {
    private final Iterator<T> items;
    private final TaskFunction<T, ? extends Iterable<U>> function;
    private Iterator<U> results = Collections.emptyIterator();
    private boolean ready;

    public FlatIterator(Iterator<T> items, TaskFunction<T, ? extends Iterable<U>> function) {
        this.items = items;
        this.function = function;
    }

    @Override
    public boolean hasNext() {
        while (!ready) {
            ready = results.hasNext();
            if (!ready) {
                if (!items.hasNext()) {
                    return false;
                }
                results = function.apply(items.next()).iterator();
            }
        }
        return true;
    }

    @Override
    public U next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        ready = false;
        return results.next();
    }
}
