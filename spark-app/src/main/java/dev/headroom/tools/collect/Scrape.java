package dev.headroom.tools.collect;

import dev.headroom.ingest.format.dcgm.ExpositionLine;
import dev.headroom.ingest.text.BadRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One sample of a scrape, on its way into a package. */
record Scrape(String metric, Map<String, String> labels, String value) {
    private static final Pattern AFTER_NAME = Pattern.compile("[{\\s]");

    /** The samples whose metric's name is wanted. A page of another kind has none. */
    static List<Scrape> of(Endpoint endpoint, Predicate<String> wanted, String kind) throws Unavailable {
        List<Scrape> samples = new ArrayList<>();
        for (String text : endpoint.scrape().lines().toList()) {
            if (wanted.test(AFTER_NAME.split(text, 2)[0])) {
                try {
                    ExpositionLine.parse(text)
                            .ifPresent(line -> samples.add(new Scrape(line.name(), line.labels(), line.value())));
                } catch (BadRow e) {
                    throw new Unavailable(endpoint + " sent a line that is no sample");
                }
            }
        }
        if (samples.isEmpty()) {
            throw new Unavailable(Unavailable.Kind.ABSENT, endpoint + " has no " + kind + " metrics");
        }
        return samples;
    }

    Scrape with(String label, String labelValue) {
        Map<String, String> more = new LinkedHashMap<>(labels);
        more.put(label, labelValue);
        return new Scrape(metric, more, value);
    }

    /** As exposition text with a timestamp. */
    String line(Instant time, Privacy privacy) {
        return privacy.labels(metric, labels).entrySet().stream()
                .map(label -> label.getKey() + "=\""
                        + label.getValue()
                                .replace("\\", "\\\\")
                                .replace("\"", "\\\"")
                                .replace("\n", "\\n") + '"')
                .collect(Collectors.joining(",", metric + "{", "} " + value + " " + time.toEpochMilli() + "\n"));
    }
}
