package dev.headroom.flex;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.source.delimited.Cells;
import dev.headroom.source.delimited.Header;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** A short CSV file with a header, read on the driver. Every row counts, so any fault in one is an error. */
final class SmallTable {
    private static final int MOST_COLUMNS = 4096;

    private final String file;
    private final Header header;
    private final List<Row> rows = new ArrayList<>();

    /** One line below the header. */
    final class Row {
        private final int line;
        private final List<String> cells;

        private Row(int line, List<String> cells) {
            this.line = line;
            this.cells = cells;
        }

        int line() {
            return line;
        }

        String text(String column) {
            int index = header.indexesOf(column)[0];
            return index < cells.size() ? cells.get(index) : "";
        }

        double number(String column, double least, double most) {
            double value = Cells.number(text(column));
            if (!(value >= least && value <= most)) {
                throw fault(column + " must be a number from " + Text.number(least) + " to " + Text.number(most)
                        + ", not " + Text.quote(text(column)));
            }
            return value;
        }

        Instant time(String column, ZoneId zone) {
            return Times.parseIso(text(column), zone)
                    .orElseThrow(() -> fault(column + " must be a date or time such as 2026-03-01T08:00, not "
                            + Text.quote(text(column))));
        }

        InputException fault(String cause) {
            return new InputException(file + ", line " + line + ": " + cause);
        }
    }

    SmallTable(Storage storage, Path path) {
        file = Storage.display(path);
        List<String> lines = storage.readText(path).lines().toList();
        String first = lines.stream()
                .filter(line -> !skipped(line))
                .findFirst()
                .orElseThrow(() -> new InputException(file + " is empty"));
        CsvParser parser = parser(first);
        header = new Header(cells(parser, first, lines.indexOf(first) + 1));
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            Row row = new Row(index + 1, skipped(line) ? List.of() : cells(parser, line, index + 1));
            if (row.cells.size() > header.width()) {
                throw row.fault("the row has " + Text.count(row.cells.size(), "cell") + " for "
                        + Text.count(header.width(), "column"));
            }
            if (!row.cells.isEmpty() && !row.cells.equals(header.names())) {
                rows.add(row);
            }
        }
    }

    private static boolean skipped(String line) {
        return line.isBlank() || line.startsWith("#") || line.matches("sep=.");
    }

    private static CsvParser parser(String headerLine) {
        CsvParserSettings dialect = new CsvParserSettings();
        dialect.setMaxColumns(MOST_COLUMNS);
        dialect.setNullValue("");
        dialect.setEmptyValue("");
        dialect.getFormat()
                .setDelimiter(Stream.of(',', ';', '\t', '|')
                        .max(Comparator.comparingLong(delimiter ->
                                headerLine.chars().filter(c -> c == delimiter).count()))
                        .orElseThrow());
        return new CsvParser(dialect);
    }

    /** Without the empty cells at the end, which spreadsheets add. */
    private List<String> cells(CsvParser parser, String line, int number) {
        try {
            List<String> cells = Stream.ofNullable(parser.parseLine(line))
                    .flatMap(Arrays::stream)
                    .map(Cells::trim)
                    .toList();
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isEmpty()) {
                width--;
            }
            return cells.subList(0, width);
        } catch (TextParsingException e) {
            throw new InputException(file + ", line " + number + ": too many cells, or one too long, for a table", e);
        }
    }

    /** The first of these names that the header has. */
    Optional<String> column(String... names) {
        Optional<String> found = Arrays.stream(names).filter(header::has).findFirst();
        if (found.isPresent() && header.indexesOf(found.get()).length > 1) {
            throw new InputException(file + " has two columns named " + found.get());
        }
        return found;
    }

    String require(String... names) {
        return column(names)
                .orElseThrow(() -> new InputException(file + " needs a column named " + String.join(" or ", names)
                        + "; its header is " + Text.quote(String.join(",", header.names()))));
    }

    int width() {
        return header.width();
    }

    /** At least one. */
    List<Row> rows() {
        if (rows.isEmpty()) {
            throw new InputException(file + " has a header but no rows");
        }
        return rows;
    }
}
