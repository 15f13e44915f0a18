package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Assembles records from a row group's columns, which it matches by name. A column that the file lacks reads as null. A
 * column that holds only nulls, as most do for any one source, is skipped.
 */
final class ParquetDecoder implements Iterator<Object> {
    private final PageReadStore group;
    private final MessageType stored;
    private final MessageType wanted;
    private final Set<ColumnPath> onlyNulls;
    private final Node root;
    private long left;

    /** Reads one node of the schema. The definition level of its first column says whether the value is null. */
    private abstract static class Node {
        final ColumnDecoder[] columns;
        final ColumnDecoder first;

        Node(Stream<ColumnDecoder> below) {
            columns = below.toArray(ColumnDecoder[]::new);
            first = columns[0];
        }

        abstract @Nullable Object read();

        void advance() {
            for (ColumnDecoder column : columns) {
                column.advance();
            }
        }
    }

    private static final class ValueNode extends Node {
        ValueNode(ColumnDecoder column) {
            super(Stream.of(column));
        }

        @Override
        @Nullable
        Object read() {
            return first.take();
        }
    }

    private record Field(int index, Node node) {}

    private static final class RecordNode extends Node {
        private final RecordCodec codec;
        private final Node[] fields;
        private final int[] indexes;
        private final @Nullable Object[] values;
        private final int definitionLevel;

        RecordNode(RecordCodec codec, List<Field> found, int definitionLevel) {
            super(found.stream().flatMap(field -> Stream.of(field.node.columns)));
            this.codec = codec;
            this.definitionLevel = definitionLevel;
            fields = found.stream().map(Field::node).toArray(Node[]::new);
            indexes = found.stream().mapToInt(Field::index).toArray();
            values = new Object[codec.size()];
        }

        @Override
        @Nullable
        Object read() {
            if (first.definition < definitionLevel) {
                advance();
                return null;
            }
            for (int i = 0; i < fields.length; i++) {
                values[indexes[i]] = fields[i] instanceof ValueNode value ? value.first.take() : fields[i].read();
            }
            return codec.create(values);
        }
    }

    private static final class ListNode extends Node {
        private final Node element;
        private final int definitionLevel;
        private final int repetitionLevel;

        ListNode(Node element, int definitionLevel, int repetitionLevel) {
            super(Stream.of(element.columns));
            this.element = element;
            this.definitionLevel = definitionLevel;
            this.repetitionLevel = repetitionLevel;
            first.watchRepetition();
        }

        @Override
        @Nullable
        Object read() {
            int definition = first.definition;
            if (definition <= definitionLevel) {
                advance();
                return definition < definitionLevel ? null : List.of();
            }
            Object head = requireNonNull(element.read());
            if (first.repetition < repetitionLevel) {
                return List.of(head);
            }
            List<Object> items = new ArrayList<>();
            items.add(head);
            while (first.repetition == repetitionLevel) {
                items.add(requireNonNull(element.read()));
            }
            return Collections.unmodifiableList(items);
        }
    }

    ParquetDecoder(RecordCodec codec, PageReadStore group, MessageType stored, BlockMetaData footer) {
        onlyNulls = footer.getColumns().stream()
                .filter(chunk -> chunk.getStatistics().getNumNulls() == chunk.getValueCount())
                .map(ColumnChunkMetaData::getPath)
                .collect(Collectors.toSet());
        this.group = group;
        this.stored = stored;
        wanted = ParquetEncoder.schema(codec);
        left = group.getRowCount();
        root = requireNonNull(node(codec, new String[0]), "the file has none of the table's columns");
        root.advance();
    }

    /** Returns the stored columns that the record has, without the skipped ones. */
    static MessageType projection(MessageType stored, RecordCodec codec, Set<String> skipped) {
        return new MessageType(stored.getName(), fieldsOf(stored, ParquetEncoder.schema(codec), "", skipped));
    }

    private static List<Type> fieldsOf(GroupType stored, GroupType wanted, String prefix, Set<String> skipped) {
        List<Type> kept = new ArrayList<>();
        for (Type field : stored.getFields()) {
            String name = field.getName();
            if (!wanted.containsField(name) || skipped.contains(prefix + name)) {
                continue;
            }
            if (field.isPrimitive()) {
                kept.add(field);
            } else {
                // The two levels of a Parquet list are no part of a column's name.
                boolean inList = field.isRepetition(Type.Repetition.REPEATED)
                        || stored.getName().equals(ParquetEncoder.LIST);
                List<Type> inner = fieldsOf(
                        field.asGroupType(),
                        wanted.getType(name).asGroupType(),
                        inList ? prefix : prefix + name + ".",
                        skipped);
                if (!inner.isEmpty()) {
                    kept.add(field.asGroupType().withNewFields(inner));
                }
            }
        }
        return kept;
    }

    private @Nullable Node node(ValueCodec codec, String[] path) {
        if (codec instanceof RecordCodec columns) {
            return recordNode(columns, path);
        }
        if (codec instanceof ListCodec list) {
            String[] inner = below(below(path, ParquetEncoder.LIST), ParquetEncoder.ELEMENT);
            Node element = node(list.element(), inner);
            return element == null
                    ? null
                    : new ListNode(element, stored.getMaxDefinitionLevel(path), stored.getMaxRepetitionLevel(inner));
        }
        if (!stored.containsPath(path)) {
            return null;
        }
        ColumnDescriptor column = stored.getColumnDescription(path);
        if (column.getPrimitiveType().getPrimitiveTypeName()
                != wanted.getType(path).asPrimitiveType().getPrimitiveTypeName()) {
            throw new ParquetDecodingException(column + " is of another type than Headroom writes");
        }
        return new ValueNode(new ColumnDecoder(column, group.getPageReader(column), codec));
    }

    private @Nullable Node recordNode(RecordCodec codec, String[] path) {
        List<Field> all = new ArrayList<>();
        for (int i = 0; i < codec.size(); i++) {
            Node node = node(codec.codec(i), below(path, codec.name(i)));
            if (node != null) {
                all.add(new Field(i, node));
            }
        }
        if (all.isEmpty()) {
            return null;
        }
        List<Field> filled = all.stream()
                .filter(field -> !(field.node instanceof ValueNode
                        && onlyNulls.contains(ColumnPath.get(below(path, codec.name(field.index))))))
                .toList();
        return new RecordNode(
                codec,
                filled.isEmpty() ? all.subList(0, 1) : filled,
                path.length == 0 ? 0 : stored.getMaxDefinitionLevel(path));
    }

    private static String[] below(String[] path, String name) {
        return Stream.concat(Stream.of(path), Stream.of(name)).toArray(String[]::new);
    }

    @Override
    public boolean hasNext() {
        return left > 0;
    }

    @Override
    public Object next() {
        left--;
        return requireNonNull(root.read());
    }
}
