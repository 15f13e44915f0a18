package dev.headroom.ingest.join;

import static java.util.Objects.requireNonNull;

import dev.headroom.distributed.RecordBatches;
import dev.headroom.distributed.Records;
import dev.headroom.store.JoinNote;
import dev.headroom.store.JoinNote.Kind;
import dev.headroom.store.RowKey;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Packs the join's intermediate results, so that a store can keep them and a pass unpacks only those that it needs. */
final class JoinNotes {
    private static final int MOST_ROWS = 2000;

    private JoinNotes() {}

    static String jobKey(PartialUse partial) {
        return RowKey.of(partial.cluster(), partial.jobId());
    }

    /** Packs rows, which must come one date at a time. */
    static Records<JoinNote> of(Records<DayRow> rows) {
        return new Records<>(
                rows.scope(),
                JoinNote.class,
                rows.rdd().mapPartitions(Batches::new).flatMap(List::iterator));
    }

    private static final class Batches implements Iterator<List<JoinNote>> {
        private final Iterator<DayRow> rows;
        private @Nullable DayRow ahead;

        Batches(Iterator<DayRow> rows) {
            this.rows = rows;
            ahead = rows.hasNext() ? rows.next() : null;
        }

        @Override
        public boolean hasNext() {
            return ahead != null;
        }

        @Override
        public List<JoinNote> next() {
            String date = requireNonNull(ahead).date();
            Map<Kind, List<DayRow>> byKind = new EnumMap<>(Kind.class);
            for (int i = 0; i < MOST_ROWS && ahead != null && ahead.date().equals(date); i++) {
                PartialUse partial = ahead.partial();
                Kind kind = partial == null
                        ? Kind.HOST_REPORTS
                        : partial.attemptId() == null ? Kind.UNCLAIMED_USE : Kind.CLAIMED_USE;
                byKind.computeIfAbsent(kind, unused -> new ArrayList<>()).add(ahead);
                ahead = rows.hasNext() ? rows.next() : null;
            }
            List<JoinNote> notes = new ArrayList<>();
            byKind.forEach((kind, some) -> notes.add(new JoinNote(
                    date,
                    kind,
                    some.stream()
                            .flatMap(row -> Stream.ofNullable(row.partial()))
                            .map(partial -> jobKey(partial).hashCode())
                            .distinct()
                            .toList(),
                    packed(DayRow.class, some))));
            return notes;
        }
    }

    static List<JoinNote> of(JobHistory.@Nullable Problems problems) {
        return problems == null
                ? List.of()
                : List.of(new JoinNote(
                        RowKey.of(problems.cluster(), problems.jobId()),
                        Kind.DOUBTS,
                        List.of(),
                        packed(JobHistory.Problems.class, List.of(problems))));
    }

    static <T extends Record> byte[] packed(Class<T> type, List<T> items) {
        RecordBatches<T> batches = new RecordBatches<>(type);
        items.forEach(batches::add);
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        batches.drain().forEach(all::writeBytes);
        return all.toByteArray();
    }

    static <T extends Record> Records<T> unpacked(Records<JoinNote> notes, Kind kind, Class<T> type) {
        return notes.flatMap(type, note -> note.kind() == kind ? RecordBatches.unpack(type, note.rows()) : List.of());
    }

    static Records<PartialUse> partials(Records<JoinNote> notes) {
        return notes.filter(note -> !note.jobs().isEmpty())
                .flatMap(DayRow.class, note -> RecordBatches.unpack(DayRow.class, note.rows()))
                .map(PartialUse.class, row -> requireNonNull(row.partial()));
    }

    /** Returns the partial sums of the jobs with these keys. */
    static Records<PartialUse> partials(Records<JoinNote> notes, Set<String> keys) {
        Set<Integer> hashes = keys.stream().map(String::hashCode).collect(Collectors.toSet());
        return partials(notes.filter(note -> note.jobs().stream().anyMatch(hashes::contains)))
                .filter(partial -> keys.contains(jobKey(partial)));
    }
}
