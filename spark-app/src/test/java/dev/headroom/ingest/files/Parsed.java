package dev.headroom.ingest.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.model.TraceWarning;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What a parser makes of some bytes, without Spark, so that a test can try thousands of inputs. */
public record Parsed<T extends Record>(
        List<T> records, List<Series> samples, List<Reject> rejects, InputCounts counts) {
    private static final int MAX_LINE_BYTES = 1 << 24;

    /** A file as sources see it. Its path leads nowhere. */
    public static InputFile file(String name, byte[] content) {
        return InputFile.of(name, new org.apache.hadoop.fs.Path(name), content);
    }

    public static <T extends Record> Parsed<T> of(
            String name, String content, Function<InputFile, SplitParser<T>> parserFor) {
        return of(name, content.getBytes(UTF_8), Integer.MAX_VALUE, parserFor);
    }

    /** Parses in splits of this size, if the parser allows. */
    public static <T extends Record> Parsed<T> of(
            String name, byte[] content, int splitBytes, Function<InputFile, SplitParser<T>> parserFor) {
        InputFile file = file(name, content);
        SplitParser<T> parser = parserFor.apply(file);
        List<T> records = new ArrayList<>();
        List<Series> samples = new ArrayList<>();
        List<Reject> rejects = new ArrayList<>();
        SplitCounts total = new SplitCounts();
        List<Split> splits = parser.jsonArrays().isEmpty()
                ? file.whole().inParts(parser.splittable() ? splitBytes : content.length)
                : file.study(in -> JsonCutter.cut(in, parser.jsonArrays(), splitBytes));
        for (Split split : splits) {
            int from = (int) Math.max(0, split.start() - 1);
            SplitInput in = new SplitInput(
                    split, new ByteArrayInputStream(content, from, content.length - from), MAX_LINE_BYTES);
            ParseOutput<T> out = new ParseOutput<>(
                    name,
                    file.fingerprint(),
                    FileRole.JOBS,
                    records::add,
                    samples::add,
                    reject -> rejects.add(SplitCounts.shifted(reject, total.lines)));
            total.append(in.read(opened -> {
                parser.parse(in, out);
                return out.finish(in.lineCount());
            }));
        }
        return new Parsed<>(
                records, samples, rejects, total.of(file.name(), file.fingerprint(), file.length(), FileRole.JOBS));
    }

    /** Each reject as "line: reason". */
    public List<String> faults() {
        return rejects.stream()
                .map(reject -> reject.line() + ": " + reject.reason())
                .toList();
    }

    /** The warnings, with their counts filled in. */
    public List<String> notes() {
        return texts(counts.warnings().stream()
                .filter(warning -> !warning.is(TraceWarning.REJECTED_ROWS) && !warning.is(TraceWarning.DROPPED_VALUES))
                .toList());
    }

    /** Returns the warnings as a command shows them. */
    public static List<String> texts(List<Warning> warnings) {
        return Wording.COMMAND_LINE.of(warnings);
    }
}
