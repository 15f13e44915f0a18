package dev.headroom.distributed;

import dev.headroom.core.Text;
import java.util.List;

/** Encodes an enum by its ordinal in shuffles. Files and DataFrames hold its label. */
record EnumCodec(List<?> constants, List<String> labels) implements ValueCodec {
    static EnumCodec of(Class<?> type) {
        List<?> constants = List.of(type.getEnumConstants());
        return new EnumCodec(
                constants,
                constants.stream()
                        .map(constant -> Text.label((Enum<?>) constant))
                        .toList());
    }

    String label(Object constant) {
        return labels.get(((Enum<?>) constant).ordinal());
    }

    Object constant(String label) {
        return constants.get(labels.indexOf(label));
    }

    @Override
    public void write(Object value, CodecBuffer out) {
        out.writeLong(((Enum<?>) value).ordinal());
    }

    @Override
    public Object read(CodecBuffer in) {
        return constants.get((int) in.readLong());
    }
}
