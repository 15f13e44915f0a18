package dev.headroom.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A manifest as JSON. From format 3 on, its last field is a checksum of the bytes before that field. */
final class ManifestText {
    private static final String FIELD = ",\n  \"checksum\" : \"";
    private static final String END = "\"\n}\n";
    private static final int TAIL_BYTES = FIELD.length() + 8 + END.length();

    /** What is read of a manifest before its format is known. */
    private record Head(int formatVersion, @Nullable String checksum) {}

    private ManifestText() {}

    static byte[] write(Manifest manifest) {
        byte[] body = StringUtils.removeEnd(Json.pretty(manifest), "\n}\n").getBytes(UTF_8);
        return ArrayUtils.addAll(body, tail(body, body.length));
    }

    private static byte[] tail(byte[] text, int bodyBytes) {
        CRC32C crc = new CRC32C();
        crc.update(text, 0, bodyBytes);
        return (FIELD + "%08x".formatted(crc.getValue()) + END).getBytes(UTF_8);
    }

    private static boolean intact(byte[] text) {
        int body = text.length - TAIL_BYTES;
        return body > 0 && Arrays.equals(tail(text, body), Arrays.copyOfRange(text, body, text.length));
    }

    static Manifest read(byte[] text, Path file) {
        String damaged = "the store " + Storage.display(file.getParent()) + " is damaged: " + file.getName();
        try {
            Head head = Json.mapper().readValue(text, Head.class);
            int version = head == null ? 0 : head.formatVersion();
            if (version > Manifest.FORMAT_VERSION) {
                throw new InputException(Storage.display(file.getParent()) + " is a store of format " + version
                        + (intact(text) ? "" : ", or is damaged") + ", and this Headroom reads up to format "
                        + Manifest.FORMAT_VERSION + "; use a newer one");
            }
            if (version < 1 || ((version >= 3 || head.checksum() != null) && !intact(text))) {
                throw new InputException(damaged + " was changed, or is not a manifest of Headroom's");
            }
            Manifest manifest = Json.mapper().readValue(text, Manifest.class);
            if (!manifest.isComplete()) {
                throw new InputException(damaged + " lacks a part of a manifest");
            }
            return manifest;
        } catch (IOException e) {
            throw new InputException(
                    damaged + ": "
                            + (e instanceof JsonProcessingException fault ? Json.cause(fault) : "not valid JSON"),
                    e);
        }
    }
}
