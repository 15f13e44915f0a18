package dev.headroom.distributed;

import java.util.List;

/** Encodes a list as its size and then its elements. */
record ListCodec(ValueCodec element) implements ValueCodec {
    @Override
    public void write(Object value, CodecBuffer out) {
        List<?> items = (List<?>) value;
        out.writeLong(items.size());
        if (items.isEmpty()) {
            return;
        }
        for (Object item : items) {
            element.write(item, out);
        }
    }

    @Override
    public int compare(CodecBuffer first, CodecBuffer second) {
        long size = first.peekLong();
        int order = first.compareNumbers(second);
        for (int i = 0; order == 0 && i < size; i++) {
            order = element.compare(first, second);
        }
        return order;
    }

    @Override
    public Object read(CodecBuffer in) {
        int size = (int) in.readLong();
        if (size <= 1) {
            return size == 0 ? List.of() : List.of(element.read(in));
        }
        Object[] items = new Object[size];
        for (int i = 0; i < items.length; i++) {
            items[i] = element.read(in);
        }
        return List.of(items);
    }
}
