package dev.headroom.ingest.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.headroom.core.InputException;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.files.SplitParser;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/** Damages a sound input in seeded ways, to show that a parser neither crashes nor hangs nor loses a row. */
public final class Mutations {
    /** Only a parser that hangs comes near this. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final List<String> INSERTS = List.of(
            "\"",
            "\"\"",
            ",",
            ";",
            "|",
            "\t",
            " ",
            "\n",
            "\r\n",
            "\r",
            "\0",
            "\u00FF",
            "\u00C3",
            "-",
            "-1",
            ".",
            "#",
            ":",
            "=",
            "/",
            "e999",
            "1e308",
            "NaN",
            "Infinity",
            "99999999999999999999",
            "null",
            "{",
            "}",
            "[",
            "]",
            "\\");

    private Mutations() {}

    /** Runs a check on damaged copies. It may refuse one with an {@link InputException}, but not all of them. */
    public static void check(String sound, int copies, Consumer<byte[]> check) {
        assertTimeoutPreemptively(PATIENCE, () -> {
            int refused = 0;
            for (int seed = 0; seed < copies; seed++) {
                byte[] damaged = damage(sound.getBytes(UTF_8), new Random(31L * seed * seed + seed));
                try {
                    check.accept(damaged);
                } catch (InputException e) {
                    refused++;
                } catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("copy " + seed + ", " + e + ":\n" + new String(damaged, ISO_8859_1), e);
                }
            }
            assertThat(refused).as("copies refused").isLessThan(copies);
        });
    }

    /** For a format with one row a line: each line is read, rejected or skipped, and splits change nothing. */
    public static <T extends Record> void checkLines(
            String name, String sound, Function<InputFile, SplitParser<T>> parserFor) {
        checkLines(name, sound, parserFor, records -> records);
    }

    /** The same for a parser that emits totals for each split, which {@code total} adds up. */
    public static <T extends Record> void checkLines(
            String name, String sound, Function<InputFile, SplitParser<T>> parserFor, Function<List<T>, Object> total) {
        check(sound, 200, damaged -> {
            Parsed<T> whole = Parsed.of(name, damaged, Integer.MAX_VALUE, parserFor);
            Parsed<T> split = Parsed.of(name, damaged, 1 + damaged.length / 3, parserFor);
            assertThat(total.apply(split.records())).isEqualTo(total.apply(whole.records()));
            assertThat(split.rejects()).isEqualTo(whole.rejects());
            String text = new String(damaged, ISO_8859_1);
            long lines = text.chars().filter(c -> c == '\n').count() + (text.isEmpty() || text.endsWith("\n") ? 0 : 1);
            // Each pair of quotes may join lines.
            if (text.indexOf('"') == text.lastIndexOf('"')
                    || parserFor.apply(Parsed.file(name, damaged)).splittable()) {
                assertThat(whole.counts().rows()).isEqualTo(lines);
            }
        });
    }

    private static byte[] damage(byte[] sound, Random random) {
        StringBuilder text = new StringBuilder(new String(sound, ISO_8859_1));
        for (int edits = 1 + random.nextInt(4); edits > 0 && text.length() > 0; edits--) {
            int at = random.nextInt(text.length());
            int end = Math.min(text.length(), at + 1 + random.nextInt(12));
            String insert = INSERTS.get(random.nextInt(INSERTS.size()));
            switch (random.nextInt(10)) {
                case 0 -> text.setLength(at);
                case 1, 2 -> text.delete(at, end);
                case 3 -> text.setCharAt(at, (char) random.nextInt(256));
                case 4 -> text.insert(random.nextInt(text.length()), text.substring(at, end));
                case 5, 6 -> text.replace(at, end, insert);
                default -> text.insert(at, insert);
            }
        }
        return text.toString().getBytes(ISO_8859_1);
    }
}
