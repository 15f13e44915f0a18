package dev.headroom.source;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * A file ready to parse: not packed, not empty, not UTF-16, with lines that end in LF or CRLF.
 *
 * @param name for messages: the user's path, with {@code !member} for a file from an archive
 * @param path where tasks read it
 * @param head the first 256 KiB as text, without a byte-order mark; its last line may be cut
 * @param named whether the user named this file, not a folder, glob or archive that holds it
 */
public record InputFile(String name, Path path, long length, String fingerprint, String head, boolean named) {
    static final int HEAD_BYTES = 256 << 10;
    private static final Pattern PACKED_SUFFIX = Pattern.compile("(?i)\\.(gz|bz2|xz|zst)$");

    /** Each content once, as where an archive lies beside what was unpacked from it. */
    public static List<InputFile> distinct(List<InputFile> files) {
        Map<String, InputFile> byContent = new LinkedHashMap<>();
        files.forEach(file -> byContent.putIfAbsent(file.fingerprint(), file));
        return List.copyOf(byContent.values());
    }

    /** The last part of the name, without a suffix such as {@code .gz}. */
    public String fileName() {
        return fileName(name);
    }

    static String fileName(String name) {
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
        return head.lines().filter(line -> !line.isBlank()).findFirst().orElse("");
    }
}
