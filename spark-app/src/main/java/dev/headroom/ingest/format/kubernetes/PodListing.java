package dev.headroom.ingest.format.kubernetes;

import dev.headroom.model.Attempt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Holds back the running pods of one list until its end. kubectl does not say when it made a list, but that was no
 * earlier than the latest time in it.
 */
final class PodListing {
    private final List<Running> running = new ArrayList<>();
    private final Map<String, Instant> deletions = new HashMap<>();
    private Instant latest = Instant.EPOCH;

    private record Running(String identity, Attempt attempt, Instant start) {}

    void see(Instant time) {
        latest = time.isAfter(latest) ? time : latest;
    }

    /** A watch shows a pod as running, and goes on after that pod is gone. */
    void seeDeletion(String identity, Instant time) {
        deletions.put(identity, time);
    }

    void hold(String identity, Attempt attempt, Instant start) {
        running.add(new Running(identity, attempt, start));
    }

    /** The running pods, once the whole list is seen. */
    Stream<Attempt> ended() {
        return running.stream().map(pod -> {
            Instant deleted = deletions.getOrDefault(pod.identity(), latest);
            double seconds = Pod.seconds(pod.start(), deleted.isBefore(latest) ? deleted : latest);
            return pod.attempt().toBuilder().runSeconds(seconds).build();
        });
    }

    /** All that it holds, for {@link CutLists} to put together with the list's other parts. */
    List<PodRow> asPart(int file, long offset, PodRow.Place place) {
        PodRow.Part part = new PodRow.Part(file, offset, place, latest.toString());
        List<PodRow> rows = new ArrayList<>(List.of(new PodRow(null, part, "", null)));
        for (Running pod : running) {
            rows.add(new PodRow(pod.attempt(), part, pod.identity(), pod.start().toString()));
        }
        deletions.forEach((identity, time) -> rows.add(new PodRow(null, part, identity, time.toString())));
        return rows;
    }
}
