package dev.headroom.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.core.Wording;
import dev.headroom.model.Capacity;
import dev.headroom.model.GpuNode;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.JobState;
import dev.headroom.model.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetFinderTest {
    private static final long DAY = 86_400_000;

    @TempDir
    private Path folder;

    private final List<JobGroup> groups = new ArrayList<>();
    private final List<GpuNode> nodes = new ArrayList<>();
    private final List<Capacity> stated = new ArrayList<>();
    private Settings settings = Settings.defaults();

    private void ran(String partition, String model, String... hosts) {
        groups.add(new JobGroup(
                "c",
                partition,
                model,
                Stream.of(hosts).collect(Collectors.toMap(host -> host, host -> new Span(20 * DAY, 21 * DAY)))));
    }

    private void watched(String host, int gpus, String model, int firstDay, boolean occupied) {
        List<Span> days = List.of(new Span(firstDay * DAY, 30 * DAY));
        nodes.add(new GpuNode(host, gpus, model, days, occupied ? days : List.of()));
    }

    private void file(String key, String text) throws IOException {
        settings =
                settings.with(key, Files.writeString(folder.resolve(key), text).toString());
    }

    private Fleet fleet() {
        Storage storage = Storage.standalone();
        FleetSettings rules = FleetSettings.of(settings);
        return new FleetFinder(SiteFile.of(storage, settings), groups, nodes, List.of())
                .find(
                        rules,
                        JobSelection.of(settings, ZoneOffset.UTC),
                        CapacityFile.of(rules, storage, ZoneOffset.UTC),
                        stated);
    }

    private static Job job(String partition, String model) {
        return new Job(
                "c",
                "1",
                0,
                null,
                null,
                null,
                partition,
                null,
                null,
                model,
                List.of(),
                JobState.COMPLETED,
                true,
                1,
                null,
                null,
                null,
                null,
                0,
                null,
                1,
                0,
                null,
                null,
                List.of());
    }

    private static List<String> described(Fleet fleet) {
        return fleet.pools().stream()
                .map(pool -> pool.name() + " "
                        + (pool.size() == null ? "?" : Text.number(pool.size().max())) + " "
                        + pool.sizeOrigin().label())
                .toList();
    }

    @Test
    void theSiteFileGivesPoolsByPartitionOrModelWithTheirPrices() throws IOException {
        file("fleet.site", """
                prices { currency = EUR, per-gpu-hour = 1 }
                hardware.gpus = [
                  { model = H100, count = 8, year = 2023, pool = big, partitions = [train], per-gpu-hour = 3, purchase-price = 30000 }
                  { model = H100, count = 16, year = 2024, pool = big, partitions = "long,debug", purchase-price = 25000 }
                  { model = "NVIDIA A100", count = 4 }
                  { model = L4, count = 2, per-gpu-hour = 0.5 }
                ]""");
        ran("gpu", "A100-SXM4-80GB", "a1");
        ran("gpu", "", "a1");
        ran("mixed", "l4", "l1");
        ran("mixed", "", "l1", "v1");
        ran("mixed", "V100", "v1");
        Fleet fleet = fleet();

        assertThat(described(fleet)).containsExactly("big 24 site_file", "NVIDIA A100 4 site_file", "L4 2 site_file");
        assertThat(fleet.poolOf(job("debug", null)).purchasePrice()).isEqualTo(25000);
        assertThat(fleet.poolOf(job("gpu", null)).name()).isEqualTo("NVIDIA A100");
        assertThat(fleet.poolOf(job("mixed", null))).isNull();
        assertThat(fleet.poolOf(job("mixed", "V100"))).isNull();
        for (Fleet any : List.of(fleet, fleet.merged())) {
            assertThat(Stream.of(job("long", null), job("gpu", null), job("mixed", "l4"), job("mixed", "V100"))
                            .map(any::perGpuHour))
                    .containsExactly(3.0, 1.0, 0.5, 1.0);
        }
        assertThat(described(fleet.merged())).containsExactly("all 30 site_file");
    }

    @Test
    void partitionsThatShareNodesAreOnePoolOfTheGpusThatTheTelemetryShows() {
        ran("debug", "h100", "h2");
        ran("gpu", "NVIDIA A100", "a1", "a2");
        ran("long", "NVIDIA H100", "h1");
        ran("train", "NVIDIA H100", "h1", "h2");
        watched("a1", 4, "NVIDIA A100", 0, true);
        watched("h1", 8, "NVIDIA H100", 0, true);
        watched("h2", 8, "NVIDIA H100", 10, true);
        watched("h3", 8, "NVIDIA H100", 0, false);
        watched("other", 8, "NVIDIA H100", 0, true);
        watched("t1", 2, "Tesla T4", 0, false);
        Fleet fleet = fleet().withPeaks(Map.of("gpu", 7.0, "debug+long+train", 25.0));

        assertThat(described(fleet)).containsExactly("gpu 7 records", "debug+long+train 24 telemetry");
        Pool h100 = fleet.poolOf(job("long", null));
        assertThat(h100.gpuModel()).isEqualTo("NVIDIA H100");
        assertThat(h100.size().hours(List.of(new Span(9 * DAY, 11 * DAY)))).isEqualTo(24 * (16 + 24));
        assertThat(described(fleet.merged())).containsExactly("c 33 records");
    }

    @Test
    void withoutPartitionsModelsArePoolsAndJobsWithoutOneDoNotJoinThem() {
        ran("", "", "a1", "h1");
        ran("", "A100", "a1");
        ran("", "H100", "h1");

        assertThat(described(fleet())).containsExactly("A100 ? records", "H100 ? records");
        assertThat(fleet().poolOf(job(null, null))).isNull();
        assertThat(Wording.API.of(fleet().warnings()))
                .singleElement()
                .asString()
                .contains("No size is known for 2 pools ('A100', 'H100')");
    }

    @Test
    void aNumberIsTheTotalAndMergesNothing() {
        ran("a", "");
        ran("b", "");
        Map<String, Double> peaks = Map.of("a", 6.0, "b", 5.0);
        // Without nodes, nothing shows that the two have GPUs of their own.
        assertThat(described(fleet().withPeaks(peaks).merged())).containsExactly("c ? records");

        settings = settings.with("flex.capacity", 8);
        assertThat(described(fleet().withPeaks(peaks))).containsExactly("a 6 records", "b 5 records");
        settings = settings.withPreset("paper");
        assertThat(described(fleet())).containsExactly("c 8 given_capacity");
    }

    @Test
    void aCapacityFileOutranksTheTraceAndAPoolThatItLacksIsInferred() throws IOException {
        ran("a", "", "n1");
        ran("a-long", "", "n1");
        ran("b", "", "n2");
        stated.add(new Capacity(
                "c",
                Capacity.Unit.GPUS,
                Instant.EPOCH,
                12,
                List.of(
                        new Capacity.PoolSize("a", 4),
                        new Capacity.PoolSize("b", 8),
                        new Capacity.PoolSize("gone", 0))));
        assertThat(described(fleet())).containsExactly("a 4 trace", "b 8 trace");

        file("flex.capacity", "date,pool,gpus\n1970-01-01,a,16\n1970-01-03,a,32\n");
        Fleet fleet = fleet().withPeaks(Map.of("b", 3.0));
        assertThat(described(fleet)).containsExactly("a 32 given_capacity", "b 3 records");
        assertThat(fleet.poolOf(job("a-long", null)).size().at(DAY)).isEqualTo(16);
        assertThat(Wording.COMMAND_LINE.of(fleet.warnings()))
                .singleElement()
                .asString()
                .contains("The --capacity file gives no size for 1 pool ('b')");
    }

    @Test
    void aLoadHasEachStepsMeanInAnyOrder() {
        Random random = new Random(5);
        Span period = new Span(0, 9950);
        double[] held = new double[10_000];
        Load whole = new Load(period, 100);
        List<Load> halves = List.of(new Load(period, 100), new Load(period, 100));
        for (int i = 0; i < 200; i++) {
            int from = random.nextInt(9000);
            int to = from + random.nextInt(1000);
            double amount = random.nextDouble();
            IntStream.range(from, to).forEach(time -> held[time] += amount);
            whole.add(new Span(from, to), amount);
            halves.get(i % 2).add(new Span(from, to), amount);
        }
        StepCurve curve = whole.curve();
        assertThat(halves.get(1).merge(halves.get(0)).curve()).isEqualTo(curve);
        for (int from = 0; from < 9950; from += 100) {
            assertThat(curve.at(from))
                    .isCloseTo(
                            Arrays.stream(held, from, Math.min(9950, from + 100))
                                    .average()
                                    .orElseThrow(),
                            within(1e-8));
        }
    }
}
