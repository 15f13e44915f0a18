package dev.headroom.source.jobtable;

import dev.headroom.source.BadRow;
import java.util.List;

/**
 * One job as text, from a row or a JSON object.
 *
 * @param line counted within the split
 */
record JobCells(Columns columns, List<String> cells, long line) {

    /** Empty where there is none. Columns of one name must agree. */
    String get(Column column) {
        String found = "";
        for (int place : columns.places(column)) {
            String text = at(place);
            if (!found.isEmpty() && !text.isEmpty() && !text.equals(found)) {
                throw BadRow.twoColumns(column.label(), found, text);
            }
            found = text.isEmpty() ? found : text;
        }
        return found;
    }

    String at(int place) {
        return place < cells.size() ? cells.get(place) : "";
    }
}
