package dev.headroom.ingest.format.slurm;

import dev.headroom.ingest.text.BadRow;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The export that gives the most, for advice and for the collector. */
public final class SacctExport {
    /** JobName comes last, where a delimiter in it does least harm. */
    public static final String FIELDS = "Cluster,JobID,JobIDRaw,User,Account,Partition,State,Submit,Eligible,Start,End,"
            + "ElapsedRaw,Suspended,TimelimitRaw,NodeList,ReqTRES,AllocTRES,TRESUsageInTot,ConsumedEnergyRaw,AdminComment,JobName";

    /**
     * Monthly exports overlap, also after a month of 31 days and when one is made a few days late. sacct prints a job's
     * name as it is, line breaks and all, so only a delimiter that users cannot foresee keeps a name from forging a row.
     */
    static final String COMMAND =
            "SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 sacct -a -D -P --noconvert -S now-35days -E now -o " + FIELDS
                    + " --delimiter=\"|$(date +%N)|\" > sacct.txt";

    static final String ADVICE = "Export with:\n  " + COMMAND;

    private SacctExport() {}

    /**
     * Returns an export with one line for each record, and bars in place of the delimiter that sacct was given. That
     * delimiter must be in no value. The line breaks in values become spaces.
     */
    public static String inSingleLines(String export, String delimiter) {
        int delimiters = StringUtils.countMatches(StringUtils.substringBefore(export, "\n"), delimiter);
        if (delimiters == 0) {
            return export;
        }
        StringBuilder text = new StringBuilder();
        int missing = 0;
        for (String line : StringUtils.removeEnd(export, "\n").split("\n", -1)) {
            int found = StringUtils.countMatches(line, delimiter);
            boolean opensRecord = missing <= 0 && found > 0;
            text.append(text.isEmpty() ? "" : opensRecord ? "\n" : " ");
            // Bars after a line break become spaces too, so that the row is not taken for two that were joined.
            text.append(Stream.of(StringUtils.splitByWholeSeparatorPreserveAllTokens(line, delimiter))
                    .map(value -> StringUtils.replaceChars(value, opensRecord ? "\r" : "\r|", "  "))
                    .collect(Collectors.joining("|")));
            missing = (opensRecord ? delimiters : missing) - found;
        }
        return text.append('\n').toString();
    }

    /**
     * A delimited export with users, accounts and job names replaced, and all other free text left out. Empty if the
     * text has no header, since nothing then tells which fields those are.
     */
    public static Optional<String> disguised(String export, UnaryOperator<String> pseudonym) {
        List<String> lines = List.of(export.split("\r?\n", -1));
        return SacctHeader.delimited(lines.get(0)).map(layout -> {
            List<SacctColumn> kept = layout.columns().stream()
                    .filter(SacctColumn::read)
                    .distinct()
                    .toList();
            StringBuilder text = new StringBuilder(joined(kept, SacctColumn::title));
            int first = 1;
            for (int next = 2; next <= lines.size(); next++) {
                if (next == lines.size() || layout.opensRecord(lines.get(next))) {
                    String record = String.join("\n", lines.subList(first, next));
                    text.append(record.isBlank() ? "" : disguised(record, layout, kept, pseudonym));
                    first = next;
                }
            }
            return text.toString();
        });
    }

    /** A record that cannot be read stays one, so that it is counted, but keeps none of its text. */
    private static String disguised(
            String record, SacctLayout layout, List<SacctColumn> kept, UnaryOperator<String> pseudonym) {
        try {
            SacctFields fields = layout.fields(record);
            return joined(kept, column -> switch (column) {
                case USER, ACCOUNT, JOB_NAME -> pseudonym.apply(fields.get(column));
                case ADMIN_COMMENT -> JobstatsSummary.blobIn(fields.get(column));
                default -> fields.get(column).lines().findFirst().orElse("");
            });
        } catch (BadRow e) {
            return joined(kept, column -> "unreadable");
        }
    }

    private static String joined(List<SacctColumn> columns, Function<SacctColumn, String> value) {
        return columns.stream().map(value).collect(Collectors.joining("|", "", "\n"));
    }
}
