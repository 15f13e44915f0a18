package dev.headroom.ingest.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headroom.core.Decoding;
import java.nio.charset.Charset;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** What a file's first bytes say about it, whatever its name. */
final class FileKinds {

    private FileKinds() {}

    /** Completes a sentence about a file that no source could read. */
    static Optional<String> whyUnusable(byte[] head) {
        String start = new String(head, ISO_8859_1);
        if (head.length < InputFile.HEAD_BYTES
                && start.replaceFirst("^(\u00EF\u00BB\u00BF|\u00FF\u00FE|\u00FE\u00FF)", "")
                        .isBlank()) {
            return Optional.of("is empty");
        }
        if (start.startsWith("version https://git-lfs")) {
            return Optional.of(
                    "is a Git LFS pointer, not the data; run 'git lfs pull' in that clone, or use 'headroom fetch'");
        }
        boolean zipped = start.startsWith("PK\3\4");
        if ((zipped
                        && (start.startsWith("mimetypeapplication/vnd.oasis", 30)
                                || (start.startsWith("[Content_Types].xml", 30) && !start.contains("xl/"))))
                || (zipped && start.contains("xl/workbook.bin"))
                || start.startsWith("\u00D0\u00CF\u0011\u00E0")) {
            return Optional.of(
                    "is an office document, but no .xlsx workbook without a password; save its table as .xlsx or CSV");
        }
        return Optional.empty();
    }

    /** Whether it is text in UTF-16 or UTF-32, and not other bytes that begin with a zero. */
    static boolean isWide(byte[] head) {
        Charset charset = Decoding.charset(head);
        return charset.name().matches("UTF-(16|32).*") && new String(head, charset).indexOf(0) < 0;
    }

    static boolean endsLinesInReturns(byte[] head) {
        String start = new String(head, ISO_8859_1).replace("\r\n", "\n");
        return StringUtils.countMatches(start, '\r') > StringUtils.countMatches(start, '\n');
    }
}
