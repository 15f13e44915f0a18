package dev.headroom.distributed;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * Shreds records into Parquet columns of standard types. parquet-java's writers spend about as long on a null as on a
 * value, and most columns are null for any one source, so this class writes the levels in runs.
 */
final class ParquetEncoder implements RowWriter {
    static final String LIST = "list";
    static final String ELEMENT = "element";
    private static final long ALL = -1;
    private static final int GROUP_ROWS = 1 << 16;
    private static final int GROUP_BYTES = 32 << 20;
    private static final int ROWS_BETWEEN_SIZINGS = 64;

    private final List<ColumnDescriptor> descriptors;
    private final List<ColumnEncoder> columns = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final ParquetOutput file;
    private final Node root;
    private int rows;

    /**
     * One node of the schema: a scalar, a record or a list. Its leaves are its scalar columns. Consecutive rows tend to
     * have the same levels in each leaf, so the node counts them and gives each leaf a whole run at once.
     */
    private final class Node {
        private final ValueCodec codec;
        private final int repetitionLevel;
        private final ColumnEncoder[] leaves;
        private final int[] leafIndexes;
        private final Node[] nested;
        private final int[] nestedIndexes;
        private long nonNullLeaves;
        private int runRepetition;
        private int runDefinition;
        private int slots;

        /** Holds, for each leaf, how many slots have had their levels written. A slot is a value or a null. */
        private final int[] flushedSlots;

        Node(ValueCodec codec, int listsAbove) {
            this.codec = codec;
            repetitionLevel = listsAbove + 1;
            Map<Integer, ColumnEncoder> single = new TreeMap<>();
            Map<Integer, Node> others = new TreeMap<>();
            if (codec instanceof RecordCodec fields) {
                for (int i = 0; i < fields.size(); i++) {
                    ValueCodec field = fields.codec(i);
                    if (field instanceof RecordCodec || field instanceof ListCodec || single.size() == Long.SIZE) {
                        others.put(i, new Node(field, listsAbove));
                    } else {
                        single.put(i, nextColumn(field));
                    }
                }
            } else if (codec instanceof ListCodec list) {
                others.put(0, new Node(list.element(), repetitionLevel));
            } else {
                single.put(0, nextColumn(codec));
            }
            leaves = single.values().toArray(ColumnEncoder[]::new);
            leafIndexes = single.keySet().stream().mapToInt(Integer::intValue).toArray();
            nested = others.values().toArray(Node[]::new);
            nestedIndexes = others.keySet().stream().mapToInt(Integer::intValue).toArray();
            flushedSlots = new int[leaves.length];
            nodes.add(this);
        }

        /** Adds a value whose parent has this definition level. */
        void add(@Nullable Object value, int repetition, int definition) {
            if (value == null) {
                addNulls(repetition, definition);
            } else if (codec instanceof RecordCodec fields) {
                addFields(fields.values(value), repetition, definition + 1);
            } else if (codec instanceof ListCodec) {
                addItems((List<?>) value, repetition, definition + 1);
            } else {
                leaves[0].add(value);
                countSlot(1, repetition, definition);
            }
        }

        private void addNulls(int repetition, int definition) {
            countSlot(0, repetition, definition);
            for (Node node : nested) {
                node.addNulls(repetition, definition);
            }
        }

        private void addFields(@Nullable Object[] values, int repetition, int definition) {
            long nonNull = 0;
            for (int i = 0; i < leaves.length; i++) {
                Object value = values[leafIndexes[i]];
                if (value != null) {
                    nonNull |= 1L << i;
                    leaves[i].add(value);
                }
            }
            countSlot(nonNull, repetition, definition);
            for (int i = 0; i < nested.length; i++) {
                nested[i].add(values[nestedIndexes[i]], repetition, definition);
            }
        }

        private void addItems(List<?> items, int repetition, int definition) {
            if (items.isEmpty()) {
                nested[0].addNulls(repetition, definition);
            }
            for (int i = 0; i < items.size(); i++) {
                nested[0].add(items.get(i), i == 0 ? repetition : repetitionLevel, definition + 1);
            }
        }

        private void countSlot(long nonNull, int repetition, int definition) {
            boolean sameLevels = repetition == runRepetition && definition == runDefinition;
            if (nonNull != nonNullLeaves || !sameLevels) {
                flushLevels(sameLevels ? nonNull ^ nonNullLeaves : ALL);
                nonNullLeaves = nonNull;
                runRepetition = repetition;
                runDefinition = definition;
            }
            slots++;
        }

        void flushLevels(long changed) {
            for (long rest = changed; Long.numberOfTrailingZeros(rest) < leaves.length; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                leaves[i].addSlots(
                        slots - flushedSlots[i], runRepetition, runDefinition + (int) (nonNullLeaves >>> i & 1));
                flushedSlots[i] = slots;
            }
        }
    }

    ParquetEncoder(RecordCodec codec, ParquetOutput file) {
        this.file = file;
        descriptors = schema(codec).getColumns();
        root = new Node(codec, 0);
    }

    private ColumnEncoder nextColumn(ValueCodec codec) {
        ColumnEncoder column = new ColumnEncoder(descriptors.get(columns.size()), codec);
        columns.add(column);
        return column;
    }

    @Override
    public void write(Object item) throws IOException {
        // The root is required, so it adds no definition level.
        root.add(item, 0, -1);
        if (++rows % ROWS_BETWEEN_SIZINGS == 0 && (rows >= GROUP_ROWS || bytes() >= GROUP_BYTES)) {
            writeGroup();
        }
    }

    @Override
    public void finish() throws IOException {
        writeGroup();
        file.finish();
    }

    /** Writes the rows that were added since the last row group. */
    private void writeGroup() throws IOException {
        if (rows > 0) {
            nodes.forEach(node -> node.flushLevels(ALL));
            file.startGroup(rows);
            for (ColumnEncoder column : columns) {
                column.writeTo(file, rows);
            }
            file.endGroup();
            rows = 0;
        }
    }

    private long bytes() {
        long bytes = 0;
        for (ColumnEncoder column : columns) {
            bytes += column.bytes();
        }
        return bytes;
    }

    static MessageType schema(RecordCodec root) {
        return new MessageType("headroom", type(root, "root").asGroupType().getFields());
    }

    private static Type type(ValueCodec codec, String name) {
        if (codec instanceof RecordCodec columns) {
            return Types.optionalGroup()
                    .addFields(IntStream.range(0, columns.size())
                            .mapToObj(i -> type(columns.codec(i), columns.name(i)))
                            .toArray(Type[]::new))
                    .named(name);
        }
        if (codec instanceof ListCodec list) {
            return Types.optionalGroup()
                    .as(LogicalTypeAnnotation.listType())
                    .addField(Types.repeatedGroup()
                            .addField(type(list.element(), ELEMENT))
                            .named(LIST))
                    .named(name);
        }
        return switch (codec instanceof ScalarCodec scalar ? scalar : ScalarCodec.TEXT) {
            case TEXT ->
                Types.optional(PrimitiveTypeName.BINARY)
                        .as(LogicalTypeAnnotation.stringType())
                        .named(name);
            case LONG -> Types.optional(PrimitiveTypeName.INT64).named(name);
            case INT -> Types.optional(PrimitiveTypeName.INT32).named(name);
            case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE).named(name);
            case FLAG -> Types.optional(PrimitiveTypeName.BOOLEAN).named(name);
            case BYTES -> Types.optional(PrimitiveTypeName.BINARY).named(name);
            case INSTANT ->
                Types.optional(PrimitiveTypeName.INT64)
                        .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS))
                        .named(name);
        };
    }
}
