package dev.headroom.tools.generate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Philly's utilization by machine and minute, in Pacific time, with gaps, offline spells and the repeated hour. Each
 * value written is also added to the attempts that it belongs to.
 */
final class PhillyTelemetry {
    static final LocalDate REPEATED_HOUR_DAY = LocalDate.of(2017, 11, 5);
    private static final ZoneId PACIFIC = ZoneId.of("America/Los_Angeles");

    private static final String HEADER =
            "time,machineId,gpu0_util,gpu1_util,gpu2_util,gpu3_util,gpu4_util,gpu5_util,gpu6_util,gpu7_util\n";
    private static final byte[] OFFLINE = "NA,".getBytes(US_ASCII);
    /** A value is the mean of 60 whole percentages, so it is a number of sixtieths. */
    private static final int FULL_SIXTIETHS = 6000;

    private static final int SPELL_MINUTES = 97;
    private static final double GAP_SHARE = 0.0116;
    private static final double OFFLINE_SHARE = 0.02;

    private final long seed;
    private final int minutes;
    private final int repeatedFrom;
    private final byte[][] labels;
    private final int[] wallMinutes;
    private final byte[][] values = new byte[FULL_SIXTIETHS + 1][];
    private final byte[][] machineCells;
    private final Gpu[][] gpus;
    private long rows;
    private long repeatedHourRows;
    private long repeatedHourValues;

    /** An attempt, with the samples that fall to it when the zone is honoured and when it is ignored. */
    record Tenant(int size, long seconds, long overlap, Tally honoured, Tally ignored) {

        Truth.Attempt withZone() {
            return attempt(honoured).overlapping(overlap);
        }

        Truth.Attempt withoutZone() {
            return attempt(ignored).overlapping(overlap);
        }

        private Truth.Attempt attempt(Tally tally) {
            return tally.samples == 0
                    ? Truth.Attempt.unmeasured(size, seconds)
                    : new Truth.Attempt(
                            size,
                            seconds,
                            new Truth.Reading(
                                    (double) tally.sixtieths / FULL_SIXTIETHS / tally.samples,
                                    null,
                                    Math.min(1, 60.0 * (double) tally.samples / size / (double) seconds)),
                            null);
        }
    }

    static final class Tally {
        private long sixtieths;
        private long samples;

        void add(int value) {
            sixtieths += value;
            samples++;
        }
    }

    /** An attempt on one GPU, over the minutes {@code [first, end)}. */
    private record Stay(int first, int end, int activeEnd, double level, Tenant tenant) {}

    /** One GPU's stays in order, with a cursor for each reading of the clock. */
    private static final class Gpu {
        private final List<Stay> stays = new ArrayList<>();
        private int honouredCursor;
        private int ignoredCursor;

        double levelAt(int minute) {
            honouredCursor = advance(honouredCursor, minute);
            if (honouredCursor == stays.size()) {
                return 0;
            }
            Stay stay = stays.get(honouredCursor);
            return stay.first() <= minute && minute < stay.activeEnd() ? stay.level() : 0;
        }

        /** Two attempts share a minute when one ends in it and the next begins. */
        void credit(int minute, int wallMinute, int sixtieths) {
            for (int next = honouredCursor;
                    next < stays.size() && stays.get(next).first() <= minute;
                    next++) {
                stays.get(next).tenant().honoured.add(sixtieths);
            }
            ignoredCursor = advance(ignoredCursor, wallMinute);
            for (int next = ignoredCursor;
                    next < stays.size() && stays.get(next).first() <= wallMinute;
                    next++) {
                stays.get(next).tenant().ignored.add(sixtieths);
            }
        }

        private int advance(int cursor, int minute) {
            int next = cursor;
            while (next < stays.size() && stays.get(next).end() <= minute) {
                next++;
            }
            return next;
        }
    }

    PhillyTelemetry(GenerationPlan plan, Machines machines) {
        seed = SeededRandom.hash(plan.seed(), 1);
        minutes = plan.days() * 24 * 60;
        repeatedFrom = (int) ((REPEATED_HOUR_DAY.toEpochDay() - plan.firstDay().toEpochDay()) * 24 + 8) * 60;
        labels = new byte[minutes][];
        wallMinutes = new int[minutes];
        for (int minute = 0; minute < minutes; minute++) {
            long time = plan.origin() + minute * 60L;
            int offset =
                    PACIFIC.getRules().getOffset(Instant.ofEpochSecond(time)).getTotalSeconds();
            String zone = offset == -7 * Arrivals.HOUR_SECONDS ? " PDT" : " PST";
            labels[minute] = (TraceSpelling.time(time + offset) + zone).getBytes(US_ASCII);
            wallMinutes[minute] = minute + offset / 60;
        }
        for (int sixtieths = 0; sixtieths <= FULL_SIXTIETHS; sixtieths++) {
            values[sixtieths] = (TraceSpelling.decimal(Math.round(sixtieths * 1e9 / 60), 9) + ",").getBytes(US_ASCII);
        }
        machineCells = IntStream.range(0, machines.count())
                .mapToObj(machine -> (",m" + machine + ",").getBytes(US_ASCII))
                .toArray(byte[][]::new);
        gpus = IntStream.range(0, machines.count())
                .mapToObj(machine -> Stream.generate(Gpu::new)
                        .limit(machines.widthOf(machine))
                        .toArray(Gpu[]::new))
                .toArray(Gpu[][]::new);
    }

    /** Attempts on the same GPU must be given in the order of time. */
    Tenant occupy(SyntheticRun run, long start, long end, long overlap) {
        SyntheticJob.Use use = run.job().use();
        Tenant tenant = new Tenant(run.job().size(), end - start, overlap, new Tally(), new Tally());
        int first = (int) (start / 60);
        int endMinute = (int) ((end + 59) / 60);
        int activeEnd = first + (int) Math.ceil((endMinute - first) * use.activeShare());
        for (int gpu = 0; gpu < run.devices().size(); gpu++) {
            SyntheticRun.Device device = run.devices().get(gpu);
            gpus[device.machine()][device.index()].stays.add(
                    new Stay(first, endMinute, activeEnd, use.levelOf(gpu), tenant));
        }
        return tenant;
    }

    void write(TextFile file, boolean byTime) {
        file.add(HEADER);
        int outer = byTime ? minutes : gpus.length;
        int inner = byTime ? gpus.length : minutes;
        for (int slow = 0; slow < outer; slow++) {
            for (int fast = 0; fast < inner; fast++) {
                addRow(file, byTime ? fast : slow, byTime ? slow : fast);
            }
        }
    }

    private void addRow(TextFile file, int machine, int minute) {
        long machineSeed = SeededRandom.hash(seed, machine);
        double spell = SeededRandom.uniformAt(machineSeed, -1 - minute / SPELL_MINUTES);
        int intoRepeat = minute - repeatedFrom;
        if (spell < GAP_SHARE || (intoRepeat >= 60 && intoRepeat < 120)) {
            return;
        }
        boolean offline = spell > 1 - OFFLINE_SHARE;
        // The real file has one row for both passes of the clock through this hour, and no way to tell them apart.
        boolean repeated = intoRepeat >= 0 && intoRepeat < 60;
        rows++;
        repeatedHourRows += repeated ? 1 : 0;
        file.add(labels[minute]).add(machineCells[machine]);
        Gpu[] devices = gpus[machine];
        for (int cell = 0; cell < (repeated ? 2 * devices.length : devices.length); cell++) {
            if (offline) {
                file.add(OFFLINE);
                continue;
            }
            Gpu gpu = devices[cell < devices.length ? cell : cell - devices.length];
            double level = SyntheticJob.Use.reading(
                    gpu.levelAt(minute), SeededRandom.uniformAt(machineSeed, minute * 16L + cell));
            int sixtieths = (int) (level * FULL_SIXTIETHS + 0.5);
            file.add(values[sixtieths]);
            if (repeated) {
                repeatedHourValues++;
            } else {
                gpu.credit(minute, wallMinutes[minute], sixtieths);
            }
        }
        file.add('\n');
    }

    long rows() {
        return rows;
    }

    long repeatedHourValues() {
        return repeatedHourValues;
    }

    long repeatedHourRows() {
        return repeatedHourRows;
    }
}
