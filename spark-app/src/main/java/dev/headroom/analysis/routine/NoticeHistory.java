package dev.headroom.analysis.routine;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.Path;

/** When each user was last told of each topic. */
record NoticeHistory(int formatVersion, List<Told> told) {
    static final String FILE = "notices-history.json";
    private static final int FORMAT_VERSION = 1;
    static final Duration KEPT = Duration.ofDays(366);

    /** {@code topic} is {@code usage}, {@code usage MONTH} or {@code idle CLUSTER JOB}. */
    record Told(String user, String topic, Instant time) {
        String digest() {
            return NoticeHistory.digest(user, topic + " " + time.toEpochMilli());
        }
    }

    /** Returns a short hash that is safe in a file name and in a mail's header. */
    static String digest(String user, String text) {
        return DigestUtils.sha256Hex(user + "\n" + text).substring(0, 16);
    }

    static NoticeHistory read(Storage storage, Path file) {
        if (storage.status(file).isEmpty()) {
            return new NoticeHistory(FORMAT_VERSION, List.of());
        }
        try {
            NoticeHistory history = Json.mapper().readValue(storage.readText(file), NoticeHistory.class);
            if (history == null
                    || history.formatVersion != FORMAT_VERSION
                    || history.told == null
                    || history.told.stream()
                            .anyMatch(
                                    one -> one == null || one.user == null || one.topic == null || one.time == null)) {
                throw new InputException(
                        Storage.display(file) + " is not a history of notices in format " + FORMAT_VERSION);
            }
            return history;
        } catch (JsonProcessingException e) {
            throw Json.fault(Storage.display(file), e);
        }
    }

    /** The topics by user. */
    Map<String, Set<String>> within(Duration period, Instant now) {
        return told.stream()
                .filter(one -> !period.isZero() && one.time.isAfter(now.minus(period)))
                .collect(Collectors.groupingBy(Told::user, Collectors.mapping(Told::topic, Collectors.toSet())));
    }

    NoticeHistory with(List<Told> added, Duration quietFor, Instant now) {
        Map<List<String>, Told> latest = new LinkedHashMap<>();
        Stream.concat(told.stream(), added.stream())
                .filter(one -> one.time.isAfter(now.minus(KEPT).minus(quietFor)))
                .forEach(one -> latest.put(List.of(one.user, one.topic), one));
        return new NoticeHistory(FORMAT_VERSION, List.copyOf(latest.values()));
    }
}
