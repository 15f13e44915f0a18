package dev.headroom.source.philly;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.result.InputPath;
import dev.headroom.source.BadRow;
import dev.headroom.source.Lines;
import dev.headroom.source.Output;
import dev.headroom.trace.Attempt;
import dev.headroom.trace.Metric;
import dev.headroom.trace.SampleSink;
import dev.headroom.trace.SeriesKey;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code cluster_gpu_util}, whose rows look like {@code 2017-10-12 19:23:00 PDT,m0,96.9,NA,}. It works on bytes
 * because the full file has 45 million rows; docs/performance.md sets it beside Spark's CSV reader.
 */
final class UtilizationParser {
    private static final int MOST_GPUS = 8;
    private static final int STEP_MILLIS = 60_000;
    private static final int MOST_EXACT_DIGITS = 18;
    private static final double OFFLINE = Double.NEGATIVE_INFINITY;
    private static final double[] PERCENT_SCALE = IntStream.rangeClosed(0, MOST_EXACT_DIGITS)
            .mapToDouble(digits -> Math.pow(10, -digits - 2))
            .toArray();

    private final Output<Attempt> out;
    private final MinuteClock clock;
    private final Map<String, Machine> machines = new HashMap<>();
    private final double[] values = new double[MOST_GPUS];
    private Machine machine = new Machine("");
    private int at;

    /** Rows come by machine or by time, so the next row's machine is nearly always the one that came next last time. */
    private static final class Machine {
        final String name;
        final byte[] spelling;
        final SampleSink.@Nullable Channel[] channels = new SampleSink.Channel[MOST_GPUS];
        Machine successor = this;

        Machine(String name) {
            this.name = name;
            spelling = name.getBytes(UTF_8);
        }
    }

    UtilizationParser(Output<Attempt> out, boolean ignoreZone) {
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
    }

    private void row(byte[] bytes, int start, int end, boolean terminated) {
        int timeEnd = cellEnd(bytes, Math.min(end, start + MinuteClock.LENGTH), end);
        long time = clock.read(bytes, start, timeEnd);
        int machineEnd = cellEnd(bytes, Math.min(end, timeEnd + 1), end);
        if (machineEnd == end || machineEnd == timeEnd + 1) {
            throw new BadRow("the row has no machine or no values");
        }
        findMachine(bytes, timeEnd + 1, machineEnd);
        int count = 0;
        for (at = machineEnd + 1; at < end; at++) {
            if (count == MOST_GPUS) {
                throw new BadRow("the row has more than " + MOST_GPUS + " values");
            }
            values[count++] = value(bytes, end);
        }
        if (!terminated && count % 2 != 0) {
            throw new BadRow("the file ends inside this row");
        }
        out.countRow();
        for (int gpu = 0; gpu < count; gpu++) {
            if (values[gpu] != OFFLINE) {
                channel(gpu).add(time, values[gpu]);
            }
        }
    }

    private static int cellEnd(byte[] bytes, int from, int end) {
        int comma = from;
        while (comma < end && bytes[comma] != ',') {
            comma++;
        }
        return comma;
    }

    private void findMachine(byte[] bytes, int from, int to) {
        Machine next = machine.successor;
        if (!Arrays.equals(bytes, from, to, next.spelling, 0, next.spelling.length)) {
            next = machines.computeIfAbsent(new String(bytes, from, to - from, UTF_8), Machine::new);
            machine.successor = next;
        }
        machine = next;
    }

    private SampleSink.Channel channel(int gpu) {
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

    /** Reads the cell at the cursor as a fraction, and leaves the cursor on its comma. */
    private double value(byte[] bytes, int end) {
        int from = at;
        int position = from;
        int point = -1;
        long digits = 0;
        for (; position < end; position++) {
            int digit = bytes[position] - '0';
            if (digit >= 0 && digit <= 9) {
                digits = 10 * digits + digit;
            } else if (bytes[position] == '.' && point < 0) {
                point = position;
            } else {
                break;
            }
        }
        int digitCount = position - from - (point < 0 ? 0 : 1);
        if ((position == end || bytes[position] == ',') && digitCount > 0 && digitCount <= MOST_EXACT_DIGITS) {
            at = position;
            // 100.0 must not come out a hair above 1.
            double fraction = digits * PERCENT_SCALE[point < 0 ? 0 : position - point - 1];
            return fraction > 1 && fraction < 1 + 1e-12 ? 1 : fraction;
        }
        at = cellEnd(bytes, position, end);
        boolean offline = at == from || (at == from + 2 && bytes[from] == 'N' && bytes[from + 1] == 'A');
        return offline ? OFFLINE : unusual(new String(bytes, from, at - from, UTF_8).strip());
    }

    private static double unusual(String cell) {
        if (cell.isEmpty() || cell.equals("NA")) {
            return OFFLINE;
        }
        try {
            return new BigDecimal(cell).doubleValue() / 100;
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
