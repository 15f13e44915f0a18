package dev.headroom.ingest.format.jobtable;

import dev.headroom.ingest.text.DecimalMark;
import dev.headroom.ingest.text.TimeReader;
import java.io.Serializable;
import java.util.Set;

/**
 * How one file writes its values.
 *
 * @param roundedIds whether a spreadsheet has rounded some ids
 * @param gaps see {@link JobWords#isName}
 */
record ValueStyle(DecimalMark decimalMark, TimeReader times, boolean roundedIds, Set<String> gaps)
        implements Serializable {}
