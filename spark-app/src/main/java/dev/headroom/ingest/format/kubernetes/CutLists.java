package dev.headroom.ingest.format.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.headroom.distributed.Records;
import dev.headroom.distributed.ShuffleKeys;
import dev.headroom.distributed.Summary;
import dev.headroom.ingest.format.kubernetes.PodRow.Part;
import dev.headroom.ingest.format.kubernetes.PodRow.Place;
import dev.headroom.model.Attempt;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts together the lists that splits have cut. The driver sees only their parts, of which a split has three at most. */
final class CutLists implements Summary<PodRow, CutLists> {
    private static final long serialVersionUID = 1L;
    private static final Comparator<Part> FILE_ORDER =
            Comparator.comparingInt(Part::file).thenComparingLong(Part::offset).thenComparing(Part::place);

    private final Set<Part> parts = new HashSet<>();
    private boolean anyGpuJob;

    @Override
    public void add(PodRow row) {
        anyGpuJob |= row.attempt() != null && row.attempt().gpuJob();
        if (row.part() != null) {
            parts.add(row.part());
        }
    }

    @Override
    public void merge(CutLists other) {
        anyGpuJob |= other.anyGpuJob;
        parts.addAll(other.parts);
    }

    boolean anyGpuJob() {
        return anyGpuJob;
    }

    /** The attempts in the rows that this summarizes. */
    Records<Attempt> attempts(Records<PodRow> rows) {
        Records<Attempt> complete =
                rows.filter(row -> row.part() == null).map(Attempt.class, row -> requireNonNull(row.attempt()));
        if (parts.isEmpty()) {
            return complete;
        }
        Map<Part, String> listOf = lists();
        Map<String, Instant> latest = new HashMap<>();
        listOf.forEach((part, list) ->
                latest.merge(list, Instant.parse(part.latest()), (one, other) -> one.isAfter(other) ? one : other));
        return complete.union(rows.filter(row -> row.time() != null)
                .group(
                        row -> ShuffleKeys.of(requireNonNull(listOf.get(row.part())), row.pod()),
                        Attempt.class,
                        ofPod -> ended(
                                ofPod,
                                requireNonNull(
                                        latest.get(listOf.get(ofPod.get(0).part()))))));
    }

    /** A name for each part's list. */
    private Map<Part, String> lists() {
        Map<Part, String> listOf = new HashMap<>();
        long opened = 0;
        for (Part part : parts.stream().sorted(FILE_ORDER).toList()) {
            opened = part.place() == Place.OPENED ? part.offset() : opened;
            listOf.put(part, part.file() + (part.place() == Place.LOOSE ? " loose" : " from " + opened));
        }
        return listOf;
    }

    /** Takes one pod's rows in the file's order, since its last deletion holds. */
    private static List<Attempt> ended(List<PodRow> ofPod, Instant latest) {
        PodListing listing = new PodListing();
        listing.see(latest);
        Comparator<PodRow> order = Comparator.comparing(row -> requireNonNull(row.part()), FILE_ORDER);
        for (PodRow row : ofPod.stream().sorted(order).toList()) {
            Instant time = Instant.parse(requireNonNull(row.time()));
            if (row.attempt() == null) {
                listing.seeDeletion(row.pod(), time);
            } else {
                listing.hold(row.pod(), row.attempt(), time);
            }
        }
        return listing.ended().toList();
    }
}
