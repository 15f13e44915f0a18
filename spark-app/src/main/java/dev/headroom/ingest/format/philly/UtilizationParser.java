package dev.headroom.ingest.format.philly;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.ByteWords;
import dev.headroom.ingest.text.Lines;
import dev.headroom.model.Attempt;
import dev.headroom.model.Metric;
import dev.headroom.model.SampleSink;
import dev.headroom.model.SeriesKey;
import dev.headroom.result.InputPath;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code cluster_gpu_util}, whose rows look like {@code 2017-10-12 19:23:00 PDT,m0,96.9,NA,}. It works on bytes
 * because the full file has 45 million rows; docs/performance.md sets it beside Spark's CSV reader.
 */
final class UtilizationParser {
    private static final int MOST_GPUS = 8;
    private static final int STEP_MILLIS = 60_000;
    private static final int WAITING_ROWS = 64;

    private final ParseOutput<Attempt> out;
    private final MinuteClock clock;
    private final Map<String, Machine> machines = new HashMap<>();
    private final int[] units = new int[MOST_GPUS];
    private Machine machine = new Machine("", 0);

    /** Rows come by machine or by time, so the next row's machine is nearly always the one that came next last time. */
    private static final class Machine {
        final String name;
        final long spelling;
        final SampleSink.@Nullable Channel[] channels = new SampleSink.Channel[MOST_GPUS];

        /** Rows of successive minutes wait here, a GPU's values together, since a series takes many at once faster. */
        final int[] waiting = new int[MOST_GPUS * WAITING_ROWS];

        int rows;
        long firstTime;
        Machine successor = this;

        Machine(String name, long spelling) {
            this.name = name;
            this.spelling = spelling;
        }
    }

    UtilizationParser(ParseOutput<Attempt> out, boolean ignoreZone) {
        this.out = out;
        clock = new MinuteClock(ignoreZone);
    }

    void parse(Lines lines) throws IOException {
        while (lines.next()) {
            try {
                row(lines.bytes(), lines.start(), lines.end(), lines.terminated());
            } catch (BadRow e) {
                String text = lines.text();
                if (text.isBlank() || text.toLowerCase(Locale.ROOT).startsWith("time,")) {
                    out.skip("header or blank");
                } else {
                    out.reject(lines.number(), e.reason(), text);
                    out.dropValues(Arrays.stream(text.split(","))
                            .skip(2)
                            .filter(cell -> !cell.isBlank() && !cell.equals("NA"))
                            .count());
                }
            }
        }
        machines.values().forEach(this::handOn);
    }

    private void row(byte[] bytes, int start, int end, boolean terminated) {
        int timeEnd = ByteWords.indexOf(bytes, Math.min(end, start + MinuteClock.LENGTH), end, ',');
        long time = clock.read(bytes, start, timeEnd);
        int machineEnd = ByteWords.indexOf(bytes, Math.min(end, timeEnd + 1), end, ',');
        if (machineEnd == end || machineEnd == timeEnd + 1) {
            throw new BadRow("the row has no machine or no values");
        }
        findMachine(bytes, timeEnd + 1, machineEnd);
        int count = PercentCells.read(bytes, machineEnd + 1, end, units);
        // Every whole row ends in a comma.
        if (!terminated && (count % 2 != 0 || bytes[end - 1] != ',')) {
            throw new BadRow("the file ends inside this row");
        }
        out.countRow();
        Machine own = machine;
        if (own.rows == WAITING_ROWS || time != own.firstTime + (long) own.rows * STEP_MILLIS) {
            handOn(own);
            own.firstTime = time;
        }
        int row = own.rows++;
        for (int gpu = 0; gpu < MOST_GPUS; gpu++) {
            own.waiting[gpu * WAITING_ROWS + row] = gpu < count ? units[gpu] : PercentCells.OFFLINE;
        }
    }

    private void handOn(Machine own) {
        for (int gpu = 0; gpu < MOST_GPUS; gpu++) {
            int first = gpu * WAITING_ROWS;
            for (int from = first, end = first + own.rows; from < end; ) {
                int to = from;
                while (to < end && own.waiting[to] != PercentCells.OFFLINE) {
                    to++;
                }
                if (to > from) {
                    channel(own, gpu)
                            .addUnits(
                                    own.firstTime + (long) (from - first) * STEP_MILLIS,
                                    STEP_MILLIS,
                                    own.waiting,
                                    from,
                                    to);
                }
                from = to + 1;
            }
        }
        own.rows = 0;
    }

    private void findMachine(byte[] bytes, int from, int to) {
        // A short name and the comma before it fit in a word, which is compared at once.
        int spare = Long.BYTES - 1 - (to - from);
        long spelling = spare < 0 ? 0 : ByteWords.at(bytes, to - Long.BYTES) >>> (Byte.SIZE * spare);
        Machine next = machine.successor;
        if (spelling == 0 || spelling != next.spelling) {
            next = machines.computeIfAbsent(
                    new String(bytes, from, to - from, UTF_8), name -> new Machine(name, spelling));
            machine.successor = next;
        }
        machine = next;
    }

    private SampleSink.Channel channel(Machine machine, int gpu) {
        SampleSink.Channel channel = machine.channels[gpu];
        if (channel == null) {
            channel = out.samples()
                    .channel(new SeriesKey(
                            InputPath.TRACE,
                            null,
                            machine.name.strip(),
                            Integer.toString(gpu),
                            null,
                            1,
                            null,
                            null,
                            Metric.GPU_UTIL,
                            STEP_MILLIS));
            machine.channels[gpu] = channel;
        }
        return channel;
    }
}
