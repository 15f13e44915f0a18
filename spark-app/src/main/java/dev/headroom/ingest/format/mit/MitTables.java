package dev.headroom.ingest.format.mit;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TableRow;
import dev.headroom.model.JobState;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the rows of the scheduler's table, in either of its layouts, and of {@code dcgm.csv}. */
final class MitTables {
    static final String UTILIZATION = "smutilization_pct_avg";
    static final String SECONDS = "totalexecutiontime_sec";
    static final List<String> SCHEDULER_COLUMNS = List.of("id_job", "state", "time_start", "time_end", "tres_alloc");
    static final List<String> DCGM_COLUMNS = List.of("id_job", UTILIZATION);

    private static final double GPU_MEMORY_BYTES = 32.0 * (1L << 30);
    /** Several times what a V100 can draw. */
    private static final double MOST_WATTS = 1000;
    /** This and the next mean that there is no limit. */
    private static final double NO_LIMIT = 4_294_967_294.0;

    private static final Pattern GRES_GPUS = Pattern.compile("gpu(?::[A-Za-z][^:(]*)?(?::([^(]*))?(?:\\(.*)?");
    /** Only the two ids of GPUs are read; the values of others overflow a long. */
    private static final Pattern TRES_GPUS = Pattern.compile("(?s)100[12]=(.*)");

    private static final int MOST_GPUS = 100_000;

    private MitTables() {}

    static SplitParser<MitRow> scheduler(DelimitedTable table) {
        return table.parser((row, out) -> {
            long submit = seconds(row, "time_submit", -1);
            Double limitMinutes = row.optionalNumber("timelimit");
            MitRow.Scheduled attempt = new MitRow.Scheduled(
                    state(requireNonNullElse(row.optionalAmount("state"), -1.0)),
                    row.optionalId("id_user"),
                    row.optionalText("partition"),
                    row.optionalText("job_type"),
                    gpus(row),
                    row.optionalAmount("cpus_req"),
                    row.optionalAmount("nodes_alloc"),
                    limitMinutes == null || limitMinutes <= 0 || limitMinutes >= NO_LIMIT ? null : 60 * limitMinutes,
                    submit,
                    seconds(row, "time_eligible", submit),
                    seconds(row, "time_start", submit),
                    seconds(row, "time_end", submit));
            out.row(new MitRow(row.id("id_job"), attempt, null));
            if (attempt.state() == JobState.UNKNOWN) {
                out.note(FormatWarning.STATE_UNKNOWN.of("MIT Supercloud rows without a state code"));
            }
        });
    }

    /** Slurm's own mark for a missing time is 0, which can be a real one only for a job submitted at 0. */
    private static long seconds(TableRow row, String column, long submit) {
        Double value = row.optionalNumber(column);
        return value == null || value == -1 || (value == 0 && submit > 0) ? -1 : Math.round(row.amount(column));
    }

    private static JobState state(double code) {
        return switch ((int) code) {
            case 0 -> JobState.PENDING;
            case 1, 2 -> JobState.RUNNING;
            case 3 -> JobState.COMPLETED;
            case 4 -> JobState.CANCELLED;
            case 5 -> JobState.FAILED;
            case 6, 10 -> JobState.TIMEOUT;
            case 7 -> JobState.NODE_FAIL;
            case 8 -> JobState.PREEMPTED;
            case 9 -> JobState.BOOT_FAIL;
            case 11 -> JobState.OUT_OF_MEMORY;
            case 1024 -> JobState.REQUEUED;
            default -> JobState.UNKNOWN;
        };
    }

    /** What the attempt was given, or if it was given nothing at all, what it asked for. */
    private static double gpus(TableRow row) {
        double given = gpusIn(row, "gres_alloc");
        given = given > 0 ? given : gpusIn(row, "tres_alloc");
        if (given > 0 || !Cells.isMissing(row.cell("tres_alloc"))) {
            return given;
        }
        double asked = gpusIn(row, "tres_req");
        return asked > 0 ? asked : gpusIn(row, "gres_req");
    }

    private static double gpusIn(TableRow row, String column) {
        Pattern form = column.startsWith("tres") ? TRES_GPUS : GRES_GPUS;
        double gpus = 0;
        for (String entry : row.cell(column).split(",")) {
            Matcher parts = form.matcher(entry.strip());
            double count = parts.matches() ? Cells.number(requireNonNullElse(parts.group(1), "1")) : 0;
            if (!(count >= 0 && count <= MOST_GPUS)) {
                throw BadRow.value(column, row.cell(column), "a list with a number of GPUs");
            }
            gpus += count;
        }
        return gpus;
    }

    static SplitParser<MitRow> dcgm(DelimitedTable table) {
        return table.parser((row, out) -> {
            String id = row.id("id_job");
            Double bytes = row.optionalReading("maxgpumemoryused_bytes", 1.1 * GPU_MEMORY_BYTES, out);
            // A GPU that is switched on draws something, so 0 W is no reading.
            Double meanWatts = positive(row.optionalReading("powerusage_watts_avg", MOST_WATTS, out));
            Double peakWatts = positive(row.optionalReading("powerusage_watts_max", MOST_WATTS, out));
            double seconds = Cells.number(row.cell(SECONDS));
            Double percent = row.readingOrSkip(UTILIZATION, 100, out);
            if (percent != null) {
                Double share = bytes == null ? null : Math.min(1, bytes / GPU_MEMORY_BYTES);
                out.row(new MitRow(
                        id,
                        null,
                        new MitRow.Gpu(percent / 100, share, meanWatts, peakWatts, seconds >= 0 ? seconds : null)));
            }
        });
    }

    private static @Nullable Double positive(@Nullable Double value) {
        return value != null && value > 0 ? value : null;
    }
}
