package dev.headroom.ingest.format.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.model.Attempt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** An export as the reader sees it, without Spark. */
record Export(Parsed<SacctEntry> parsed, List<Attempt> attempts, List<String> warnings) {
    private static final Settings DEFAULTS = Settings.defaults();

    static Export of(String text) {
        return of(text, DEFAULTS);
    }

    static Export of(String text, Settings settings) {
        return of(text.getBytes(UTF_8), Integer.MAX_VALUE, settings);
    }

    static Export of(byte[] content, int splitBytes) {
        return of(content, splitBytes, DEFAULTS);
    }

    static Export of(byte[] content, int splitBytes, Settings settings) {
        List<Warning> warnings = new ArrayList<>();
        Parsed<SacctEntry> parsed = Parsed.of(
                "sacct.txt", content, splitBytes, file -> SacctSource.parser(file, 0, settings, warnings::add));

        ExportDiagnosis findings = new ExportDiagnosis();
        parsed.records().forEach(findings::add);
        warnings.addAll(findings.aboutRunaways());
        SacctSettings rules = SacctSettings.of(settings);
        StepJoiner joiner = new StepJoiner(
                rules.maxArrayTasks(), findings.edges(), rules.times().zone());
        List<Attempt> attempts = parsed.records().stream()
                .collect(Collectors.groupingBy(SacctEntry::key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(group -> joiner.join(group, warnings::add).stream())
                .toList();
        return new Export(
                parsed,
                attempts,
                Stream.concat(Parsed.texts(warnings).stream(), parsed.notes().stream())
                        .toList());
    }

    /** The attempts of an export in which every row can be read. */
    List<Attempt> sound() {
        assertThat(parsed.faults()).isEmpty();
        return attempts;
    }

    Attempt only() {
        assertThat(sound()).hasSize(1);
        return attempts.get(0);
    }

    static String jobstats(String json) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(json.replace('\'', '"').getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "JS1:" + Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
