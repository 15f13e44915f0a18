package dev.headroom.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.result.InputPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SeriesTest {
    private static final SeriesKey KEY =
            new SeriesKey(InputPath.DCGM, null, "g1", "0", null, 1, null, null, Metric.MEMORY_USED_MIB, 0);

    @Test
    void runsOfSamplesPackAsTheSameSamplesDoOneByOne() {
        Random random = new Random(4);
        for (int round = 0; round < 300; round++) {
            List<Series> byRun = new ArrayList<>();
            List<Series> singly = new ArrayList<>();
            SampleSink runs = new SampleSink(byRun::add);
            SampleSink ones = new SampleSink(singly::add);
            int step = Series.DAY_MILLIS / (1 + random.nextInt(40));
            // The first days lie before 1970, and are dropped.
            long time = (long) step * (random.nextInt(60) - 30);
            for (int run = 0; run < 5; run++) {
                int[] units = random.ints(2 + random.nextInt(50), -20, 100)
                        .map(value -> value < 0 ? Series.MISSING : value)
                        .toArray();
                runs.channel(KEY).addUnits(time, step, units, 1, units.length);
                for (int i = 1; i < units.length; i++, time += step) {
                    ones.channel(KEY).addUnits(time, units[i]);
                }
                time += (long) step * (random.nextInt(5) - 2);
            }
            runs.flush();
            ones.flush();

            assertThat(byRun).usingRecursiveFieldByFieldElementComparator().isEqualTo(singly);
            assertThat(List.of(runs.samples(), runs.dropped())).isEqualTo(List.of(ones.samples(), ones.dropped()));
        }
    }

    @Test
    void piecesMergeToEachTimeOnceWithItsLargestValue() {
        Random random = new Random(3);
        for (int round = 0; round < 500; round++) {
            List<Series> pieces = new ArrayList<>();
            SampleSink sink = new SampleSink(pieces::add);
            Map<Long, Double> expected = new TreeMap<>();
            for (int piece = random.nextInt(4); piece >= 0; piece--) {
                long time = 20 + random.nextInt(60);
                for (int left = random.nextInt(8); left >= 0; left--) {
                    double value = random.nextInt(100);
                    sink.channel(KEY).add(time, value);
                    expected.merge(time, value, Math::max);
                    time += random.nextInt(5) - 1;
                }
                sink.flush();
            }

            assertThat(Sample.unpack(Series.merge(pieces)))
                    .extracting(sample -> Map.entry(sample.time().toEpochMilli(), sample.value()))
                    .containsExactlyElementsOf(expected.entrySet());
        }
    }
}
