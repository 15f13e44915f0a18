package dev.headroom.ingest.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Decoding;
import dev.headroom.store.OfferedFile;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A file ready to parse: not packed, not empty, not UTF-16, with lines that end in LF or CRLF. */
public final class InputFile {
    public static final int HEAD_BYTES = 256 << 10;
    private static final Pattern PACKED_SUFFIX = Pattern.compile("(?i)\\.(gz|bz2|xz|zstd?)$");

    private final String name;
    private final Path path;
    private final long length;
    private final String fingerprint;
    private final boolean named;
    private final Supplier<InputStream> content;
    private final int maxLineBytes;
    private @Nullable ParquetInput parquet;

    /** The heads of thousands of files would fill the driver's heap. */
    private SoftReference<String> head = new SoftReference<>(null);

    public InputFile(
            String name,
            Path path,
            long length,
            String fingerprint,
            Supplier<InputStream> content,
            int maxLineBytes,
            boolean named) {
        this.name = name;
        this.path = path;
        this.length = length;
        this.fingerprint = fingerprint;
        this.content = content;
        this.maxLineBytes = maxLineBytes;
        this.named = named;
    }

    /** A file that is held in memory; no task can read it. */
    public static InputFile of(String name, Path path, byte[] content) {
        return new InputFile(name, path, content.length, name, () -> new ByteArrayInputStream(content), 1 << 30, true);
    }

    /** A Parquet file that is to be read as a DataFrame. As text it shows only the names of its columns. */
    static InputFile ofParquet(String name, Path path, long length, String fingerprint, ParquetInput columns) {
        byte[] header = (String.join(",", columns.names()) + "\n").getBytes(UTF_8);
        InputFile file =
                new InputFile(name, path, length, fingerprint, () -> new ByteArrayInputStream(header), 1 << 30, true);
        file.parquet = columns;
        return file;
    }

    /** Null for a file of text. */
    public @Nullable ParquetInput parquet() {
        return parquet;
    }

    /** Reads the file on the driver, for what its parser must know first and its head cannot tell. No row is counted. */
    public <R> R study(SplitInput.Study<R> study) {
        return new SplitInput(whole(), content.get(), maxLineBytes).read(study);
    }

    /** Studies only the rows that start within the file's head. */
    public <R> R studyHead(SplitInput.Study<R> study) {
        return new SplitInput(
                        new Split(name, path.toString(), 0, Math.min(length, HEAD_BYTES)), content.get(), maxLineBytes)
                .read(study);
    }

    Split whole() {
        return new Split(name, path.toString(), 0, length);
    }

    /** Each content once, as where an archive lies beside what was unpacked from it. */
    public static List<InputFile> distinct(List<InputFile> files) {
        Map<String, InputFile> byContent = new LinkedHashMap<>();
        files.forEach(file -> byContent.putIfAbsent(file.fingerprint(), file));
        return List.copyOf(byContent.values());
    }

    /** The same file, of whose lines only those that start before this byte are parsed. */
    public InputFile upTo(long end) {
        return new InputFile(name, path, end, fingerprint, content, maxLineBytes, named);
    }

    /** For messages: the user's path, with {@code !member} for a file from an archive. */
    public String name() {
        return name;
    }

    /** Where tasks read it. */
    public Path path() {
        return path;
    }

    public long length() {
        return length;
    }

    /** The file as a store is asked about it. */
    public OfferedFile offered() {
        return new OfferedFile(name, path, length, fingerprint);
    }

    String fingerprint() {
        return fingerprint;
    }

    /** Whether the user named this file, not a folder, glob or archive that holds it. */
    public boolean named() {
        return named;
    }

    /** The first 256 KiB as text, without a byte-order mark; its last line may be cut. */
    public String head() {
        String text = head.get();
        if (text == null) {
            byte[] bytes = study(in -> in.stream().readNBytes(HEAD_BYTES));
            // Line by line, as tasks decode it.
            text = Stream.of(new String(bytes, ISO_8859_1).split("\n", -1))
                    .map(line -> Decoding.text(line.getBytes(ISO_8859_1), 0, line.length()))
                    .collect(Collectors.joining("\n"))
                    .replaceFirst("^\uFEFF", "");
            head = new SoftReference<>(text);
        }
        return text;
    }

    /** The last part of the name, without a suffix such as {@code .gz}. */
    public String fileName() {
        return fileName(name);
    }

    public static String fileName(String name) {
        return PACKED_SUFFIX
                .matcher(name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf("!")) + 1))
                .replaceFirst("");
    }

    /** The name of the folder that holds the file, on disk or in its archive; empty at an archive's root. */
    public String folderName() {
        String[] parts = name.substring(name.lastIndexOf('!') + 1).split("/");
        return parts.length < 2 ? "" : parts[parts.length - 2];
    }

    /** The first line that is not blank. */
    public String firstLine() {
        return head().lines().filter(line -> !line.isBlank()).findFirst().orElse("");
    }

    /** The first lines of the head, without their ends. */
    public List<String> firstLines(int count) {
        return Stream.of(head().split("\n", count + 1))
                .limit(count)
                .map(line -> StringUtils.stripEnd(line, "\r"))
                .toList();
    }
}
