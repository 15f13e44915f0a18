package dev.headroom.distributed;

import java.time.Instant;

/** Encodes the types that take one Parquet column. */
enum ScalarCodec implements ValueCodec {
    TEXT,
    LONG,
    INT,
    DOUBLE,
    FLAG,
    BYTES,
    /** Keeps microseconds, as Parquet does, so that a stored time equals the one just parsed. */
    INSTANT;

    static ScalarCodec of(Class<?> type) {
        return switch (type.getSimpleName()) {
            case "String" -> TEXT;
            case "long", "Long" -> LONG;
            case "int", "Integer" -> INT;
            case "double", "Double" -> DOUBLE;
            case "boolean", "Boolean" -> FLAG;
            case "byte[]" -> BYTES;
            case "Instant" -> INSTANT;
            default -> throw new IllegalArgumentException("a table cannot hold " + type);
        };
    }

    static long toMicros(Instant time) {
        return 1_000_000 * time.getEpochSecond() + time.getNano() / 1000;
    }

    static Instant fromMicros(long micros) {
        return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
    }

    @Override
    public void write(Object value, CodecBuffer out) {
        switch (this) {
            case TEXT -> out.writeText((String) value);
            case LONG, INT -> out.writeLong(((Number) value).longValue());
            case DOUBLE -> out.writeDouble((Double) value);
            case FLAG -> out.writeFlag((Boolean) value);
            case BYTES -> out.writeBytes((byte[]) value);
            case INSTANT -> out.writeLong(toMicros((Instant) value));
        }
    }

    @Override
    public int compare(CodecBuffer first, CodecBuffer second) {
        return this == TEXT || this == BYTES ? first.compareBytes(second) : first.compareNumbers(second);
    }

    @Override
    public Object read(CodecBuffer in) {
        return switch (this) {
            case TEXT -> in.readText();
            case LONG -> in.readLong();
            case INT -> (int) in.readLong();
            case DOUBLE -> in.readDouble();
            case FLAG -> in.readFlag();
            case BYTES -> in.readBytes();
            case INSTANT -> fromMicros(in.readLong());
        };
    }
}
