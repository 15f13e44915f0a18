package dev.headroom.distributed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.univocity.parsers.csv.CsvWriter;
import com.univocity.parsers.csv.CsvWriterSettings;
import dev.headroom.core.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes flat records as CSV rows that are safe to open in a spreadsheet and to print in a terminal. */
final class CsvRowWriter implements RowWriter {
    private static final Pattern FORMULA = Pattern.compile("^(\\s*[=+@-]|[\\t\\r])");
    private static final int BUFFER_CHARS = 1 << 16;

    private final RecordCodec codec;
    private final OutputStream out;
    private final StringWriter buffer = new StringWriter();
    private final CsvWriter csv;

    CsvRowWriter(RecordCodec codec, OutputStream out) {
        this.codec = codec;
        this.out = out;
        CsvWriterSettings dialect = new CsvWriterSettings();
        dialect.getFormat().setLineSeparator("\n");
        dialect.setQuoteEscapingEnabled(true);
        dialect.setQuotationTriggers(';', '\t', '\r');
        dialect.trimValues(false);
        csv = new CsvWriter(buffer, dialect);
        SparkScope.closeWithTask(out);
    }

    static byte[] header(RecordCodec codec) {
        return IntStream.range(0, codec.size())
                .mapToObj(codec::name)
                .collect(Collectors.joining(",", "", "\n"))
                .getBytes(UTF_8);
    }

    @Override
    public void write(Object row) throws IOException {
        @Nullable Object[] cells = codec.values(row);
        for (int i = 0; i < cells.length; i++) {
            cells[i] = cell(cells[i]);
        }
        csv.writeRow(cells);
        if (buffer.getBuffer().length() >= BUFFER_CHARS) {
            flush();
        }
    }

    private void flush() throws IOException {
        out.write(buffer.toString().getBytes(UTF_8));
        buffer.getBuffer().setLength(0);
    }

    @Override
    public void finish() throws IOException {
        flush();
        out.close();
    }

    private static @Nullable String cell(@Nullable Object value) {
        if (value instanceof Double number) {
            // This gives Java's notation several times as fast as Java 17 does.
            return NumberOutput.toString(number, true);
        }
        if (value instanceof String text) {
            // A leading apostrophe makes a spreadsheet show a formula as text.
            return isPlain(text) ? text : (FORMULA.matcher(text).find() ? "'" : "") + Text.printable(text);
        }
        if (value instanceof Enum<?> constant) {
            return Text.label(constant);
        }
        return value == null ? null : value.toString();
    }

    /** Returns whether the text is printable ASCII that starts with a letter or digit, which needs no guarding. */
    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return text.isEmpty() || Character.isLetterOrDigit(text.charAt(0));
    }
}
