package dev.headroom.ingest.format.slurm;

import dev.headroom.core.Text;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.CellSplitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The layout of {@code sacct -P} and {@code -p}. */
record SacctDelimitedLayout(List<SacctColumn> columns, String delimiter, boolean quoted) implements SacctLayout {
    /** The search for where they belong is quadratic. Slurm allows a job's name 1,024 characters. */
    private static final int MOST_SURPLUS_FIELDS = 1100;

    private static final Pattern RESOURCE = Pattern.compile("([\\w/:.+-]+)=[^=]*");
    private static final Pattern USAGE =
            Pattern.compile("(?i)cpu=\\d+[:-]|fs/disk=|gres/gpuutil=|gres/gpumem=|energy=");

    /** Spreadsheets and scripts that pass an export on may quote it, which sacct never does. */
    private static List<String> split(String line, String delimiter, boolean quoted) {
        CellSplitter splitter = new CellSplitter(delimiter, quoted).split(line);
        String[] cells = new String[splitter.width()];
        Arrays.setAll(cells, splitter::padded);
        return Arrays.asList(cells);
    }

    private List<String> cells(String line) {
        List<String> cells = split(line, delimiter, quoted);
        return cells.size() > columns.size() && delimiter.equals(",") ? withListsRejoined(cells) : cells;
    }

    /** Commas also separate the items of a resource list, and two such lists may be neighbours. */
    private static List<String> withListsRejoined(List<String> cells) {
        List<String> joined = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        boolean usage = false;
        for (String cell : cells.subList(0, Math.min(cells.size(), 2 * MOST_SURPLUS_FIELDS))) {
            Matcher item = RESOURCE.matcher(cell);
            boolean resource = item.matches();
            boolean measured = resource && USAGE.matcher(cell).lookingAt();
            boolean opensUsage = measured && !usage && !cell.startsWith("energy=");
            if (resource && !keys.isEmpty() && !opensUsage && !keys.contains(item.group(1))) {
                joined.set(joined.size() - 1, joined.get(joined.size() - 1) + "," + cell);
            } else {
                joined.add(cell);
                keys.clear();
                usage = measured;
            }
            if (resource) {
                keys.add(item.group(1));
            }
        }
        return joined;
    }

    @Override
    public SacctFields fields(String record) {
        List<String> cells = cells(record);
        int surplus = cells.size() - columns.size();
        int[] ends = new int[columns.size()];
        Arrays.setAll(ends, column -> column + 1);
        if (surplus < 0
                || surplus > MOST_SURPLUS_FIELDS
                || (surplus > 0 && (isTwoRecords(cells) || !align(cells, 0, 0, ends, new BitSet())))) {
            throw new BadRow("the row has " + Text.count(cells.size(), "field") + ", not " + columns.size());
        }
        SacctFields fields = new SacctFields();
        for (int index = 0, from = 0; index < ends.length; from = ends[index++]) {
            SacctColumn column = columns.get(index);
            if (column.read()) {
                String value = ends[index] == from + 1
                        ? cells.get(from)
                        : String.join(delimiter, cells.subList(from, ends[index]));
                fields.put(column, value.strip());
            } else if (column == SacctColumn.LINE_END && !cells.get(from).isBlank()) {
                throw new BadRow("the row does not end with the delimiter, as the others do");
            }
        }
        return fields;
    }

    /** As where a file without a last line end was joined to another. */
    private boolean isTwoRecords(List<String> cells) {
        int second = cells.size() - columns.size();
        if (second < columns.size() - 1) {
            return false;
        }
        List<String> tail = cells.subList(second, cells.size());
        return IntStream.range(1, columns.size()).allMatch(index -> fits(index, tail))
                || IntStream.range(1, columns.size())
                        .allMatch(index -> SacctColumn.named(tail.get(index)) == columns.get(index));
    }

    /** Finds which text fields hold the surplus delimiters, so that every other field has its shape. */
    private boolean align(List<String> cells, int index, int used, int[] ends, BitSet failed) {
        int spare = cells.size() - columns.size() - used;
        if (index == columns.size()) {
            return spare == 0;
        }
        int state = used * columns.size() + index;
        SacctColumn column = columns.get(index);
        if (failed.get(state) || !column.shape().fits(cells.get(index + used).strip())) {
            failed.set(state);
            return false;
        }
        boolean elastic =
                column.shape() == ValueShape.TEXT || (column.shape() == ValueShape.LIST && delimiter.equals(","));
        for (int tried = 0; tried <= (elastic ? spare : 0); tried++) {
            // Where several fields could hold them, the job's name is the likeliest.
            int taken = column == SacctColumn.JOB_NAME ? spare - tried : tried;
            ends[index] = index + used + taken + 1;
            boolean balanced =
                    column.shape() != ValueShape.LIST || closesBrackets(cells.subList(index + used, ends[index]));
            if (balanced && align(cells, index + 1, used + taken, ends, failed)) {
                return true;
            }
        }
        failed.set(state);
        return false;
    }

    private static boolean closesBrackets(List<String> items) {
        for (int i = items.size() - 1; i >= 0; i--) {
            int order = items.get(i).lastIndexOf(']') - items.get(i).lastIndexOf('[');
            if (order != 0) {
                return order > 0;
            }
        }
        return true;
    }

    boolean hasAllFields(String line) {
        return cells(line).size() == columns.size();
    }

    /** Whether the line has one field for each column, each of the right shape. */
    boolean fitsExactly(String line) {
        List<String> cells = cells(line);
        return cells.size() == columns.size()
                && IntStream.range(0, cells.size()).allMatch(index -> fits(index, cells));
    }

    private boolean fits(int index, List<String> cells) {
        return columns.get(index).shape().fits(cells.get(index).strip());
    }

    @Override
    public boolean isHeader(String line) {
        List<String> names = split(line, delimiter, true);
        return names.size() == columns.size() && SacctHeader.columns(names).equals(columns);
    }

    @Override
    public boolean isEmptyRow(String line) {
        return cells(line).stream().allMatch(String::isBlank);
    }

    @Override
    public boolean opensRecord(String line) {
        List<String> cells = cells(line);
        int id = columns.indexOf(columns.contains(SacctColumn.JOB_ID) ? SacctColumn.JOB_ID : SacctColumn.JOB_ID_RAW);
        return cells.size() > Math.max(1, id)
                && fits(id, cells)
                && (cells.size() >= columns.size()
                        || IntStream.range(0, cells.size() - 1)
                                .takeWhile(index ->
                                        index <= id || columns.get(index).shape() != ValueShape.TEXT)
                                .allMatch(index -> fits(index, cells)));
    }

    @Override
    public boolean resemblesRecord(String line) {
        return 2 * cells(line).size() > columns.size() + 1;
    }

    @Override
    public boolean mayContinue(String line) {
        return columns.stream().limit(cells(line).size()).anyMatch(column -> column.shape() == ValueShape.TEXT);
    }
}
