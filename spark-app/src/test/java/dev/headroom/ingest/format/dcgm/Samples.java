package dev.headroom.ingest.format.dcgm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.model.Sample;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Parses telemetry without Spark. */
final class Samples {
    /** 2026-03-02 08:00 UTC. */
    static final long START = 1_772_438_400;

    private Samples() {}

    static Parsed<Sighting> parse(String content) {
        return parse("export", content, Settings.defaults());
    }

    static Parsed<Sighting> parse(String name, String content, Settings settings) {
        return Parsed.of(name, content, file -> DcgmSource.parser(file, settings, null, UnitCheck.NONE));
    }

    static Parsed<Sighting> parse(byte[] content, int splitBytes) {
        return Parsed.of(
                "g01.txt",
                content,
                splitBytes,
                file -> DcgmSource.parser(file, Settings.defaults(), null, UnitCheck.NONE));
    }

    static Map<String, Long> total(List<Sighting> sightings) {
        return sightings.stream()
                .collect(Collectors.toMap(
                        one -> one.kind() + " " + one.name() + " " + one.host(), Sighting::count, Long::sum));
    }

    static boolean recognised(String content) {
        return new DcgmSource().recognises(Parsed.file("export", content.getBytes(UTF_8)), Settings.defaults());
    }

    /** Each as "host:gpu job metric +seconds value", sorted. */
    static List<String> of(Parsed<?> parsed) {
        return parsed.samples().stream()
                .flatMap(series -> Sample.unpack(series).stream())
                .map(sample -> sample.host() + ":" + sample.gpu() + " " + sample.job() + " " + sample.metric() + " +"
                        + (sample.time().getEpochSecond() - START) + " " + sample.value())
                .sorted()
                .toList();
    }
}
