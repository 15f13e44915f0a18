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
 * Writes records in the standard types that every Parquet reader knows. The library's own writer spends as long on a
 * null as on a value, and most columns are null for any one source.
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
     * A value, a record or a list. Its leaves are the single values in it. Rows tend to have the same of these null,
     * so it counts such rows and tells the columns once.
     */
    private final class Node {
        private final ValueCodec form;
        private final int repeated;
        private final ColumnEncoder[] leaves;
        private final int[] leafPlaces;
        private final Node[] nested;
        private final int[] nestedPlaces;
        private long present;
        private int runRepetition;
        private int runDefinition;
        private int slots;

        /** For each leaf, how many of the slots its column has been told of. */
        private final int[] told;

        Node(ValueCodec form, int listsAbove) {
            this.form = form;
            repeated = listsAbove + 1;
            Map<Integer, ColumnEncoder> single = new TreeMap<>();
            Map<Integer, Node> others = new TreeMap<>();
            if (form instanceof RecordCodec fields) {
                for (int i = 0; i < fields.size(); i++) {
                    ValueCodec field = fields.form(i);
                    if (field instanceof RecordCodec || field instanceof ListCodec || single.size() == Long.SIZE) {
                        others.put(i, new Node(field, listsAbove));
                    } else {
                        single.put(i, nextColumn(field));
                    }
                }
            } else if (form instanceof ListCodec list) {
                others.put(0, new Node(list.element(), repeated));
            } else {
                single.put(0, nextColumn(form));
            }
            leaves = single.values().toArray(ColumnEncoder[]::new);
            leafPlaces = single.keySet().stream().mapToInt(Integer::intValue).toArray();
            nested = others.values().toArray(Node[]::new);
            nestedPlaces = others.keySet().stream().mapToInt(Integer::intValue).toArray();
            told = new int[leaves.length];
            nodes.add(this);
        }

        /** {@code definition} is the level of what holds the value. */
        void add(@Nullable Object value, int repetition, int definition) {
            if (value == null) {
                addNulls(repetition, definition);
            } else if (form instanceof RecordCodec fields) {
                addFields(fields.values(value), repetition, definition + 1);
            } else if (form instanceof ListCodec) {
                addItems((List<?>) value, repetition, definition + 1);
            } else {
                leaves[0].add(value);
                count(1, repetition, definition);
            }
        }

        private void addNulls(int repetition, int definition) {
            count(0, repetition, definition);
            for (Node node : nested) {
                node.addNulls(repetition, definition);
            }
        }

        private void addFields(@Nullable Object[] values, int repetition, int definition) {
            long there = 0;
            for (int i = 0; i < leaves.length; i++) {
                Object value = values[leafPlaces[i]];
                if (value != null) {
                    there |= 1L << i;
                    leaves[i].add(value);
                }
            }
            count(there, repetition, definition);
            for (int i = 0; i < nested.length; i++) {
                nested[i].add(values[nestedPlaces[i]], repetition, definition);
            }
        }

        private void addItems(List<?> items, int repetition, int definition) {
            if (items.isEmpty()) {
                nested[0].addNulls(repetition, definition);
            }
            for (int i = 0; i < items.size(); i++) {
                nested[0].add(items.get(i), i == 0 ? repetition : repeated, definition + 1);
            }
        }

        private void count(long there, int repetition, int definition) {
            boolean sameLevels = repetition == runRepetition && definition == runDefinition;
            if (there != present || !sameLevels) {
                tell(sameLevels ? there ^ present : ALL);
                present = there;
                runRepetition = repetition;
                runDefinition = definition;
            }
            slots++;
        }

        void tell(long changed) {
            for (long rest = changed; Long.numberOfTrailingZeros(rest) < leaves.length; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                leaves[i].addSlots(slots - told[i], runRepetition, runDefinition + (int) (present >>> i & 1));
                told[i] = slots;
            }
        }
    }

    ParquetEncoder(RecordCodec form, ParquetOutput file) {
        this.file = file;
        descriptors = schema(form).getColumns();
        root = new Node(form, 0);
    }

    private ColumnEncoder nextColumn(ValueCodec form) {
        ColumnEncoder column = new ColumnEncoder(descriptors.get(columns.size()), form);
        columns.add(column);
        return column;
    }

    @Override
    public void write(Object item) throws IOException {
        // A row is always there, which takes no level to say.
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
            nodes.forEach(node -> node.tell(ALL));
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

    private static Type type(ValueCodec form, String name) {
        if (form instanceof RecordCodec columns) {
            return Types.optionalGroup()
                    .addFields(IntStream.range(0, columns.size())
                            .mapToObj(i -> type(columns.form(i), columns.name(i)))
                            .toArray(Type[]::new))
                    .named(name);
        }
        if (form instanceof ListCodec list) {
            return Types.optionalGroup()
                    .as(LogicalTypeAnnotation.listType())
                    .addField(Types.repeatedGroup()
                            .addField(type(list.element(), ELEMENT))
                            .named(LIST))
                    .named(name);
        }
        return switch (form instanceof ScalarCodec scalar ? scalar : ScalarCodec.TEXT) {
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
