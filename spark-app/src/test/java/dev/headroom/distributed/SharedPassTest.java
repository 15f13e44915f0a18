package dev.headroom.distributed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.SparkTest;
import dev.headroom.core.Outputs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;
import scala.Tuple2;

class SharedPassTest extends SparkTest {
    private static final int COUNT = 1000;
    private static final long TOTAL = COUNT * (COUNT - 1) / 2;

    private record Item(String name, long size) {}

    private static final class Total implements Summary<Item, Total> {
        private static final long serialVersionUID = 1L;
        long size;

        @Override
        public void add(Item item) {
            size += item.size();
        }

        @Override
        public void merge(Total other) {
            size += other.size;
        }
    }

    private static Records<Item> items(SparkScope scope, LongAccumulator made) {
        JavaRDD<Integer> numbers =
                scope.context().parallelize(IntStream.range(0, COUNT).boxed().toList(), 3);
        return new Records<>(scope, Item.class, numbers.map(number -> {
            made.add(1);
            return new Item("n" + number % 2, number);
        }));
    }

    @Test
    void summariesAndWritersShareOnePassAndItsSteps() {
        SparkScope scope = new SparkScope(spark());
        LongAccumulator made = sc().longAccumulator();
        LongAccumulator doubledOnce = sc().longAccumulator();
        Records<Item> items = items(scope, made);
        Records<Item> doubled = items.map(Item.class, item -> {
            doubledOnce.add(1);
            return new Item(item.name(), 2 * item.size());
        });
        Path root = scope.storage().path(folder.toString());

        Pass pass = new Pass(scope);
        Supplier<Total> plain = pass.summarize(items, Total::new);
        Supplier<List<ParquetTable.Part>> small =
                ParquetTable.write(pass, doubled.filter(item -> item.size() < 4), root, "small");
        KeyedSummaries<String, Total> byName = pass.summarizeBy(doubled, String.class, Item::name, Total::new);
        KeyedSummaries<String, Total> underOneName = pass.summarizeBy(items, String.class, item -> "n0", Total::new);
        pass.run("test");

        assertThat(totals(underOneName)).containsExactly(new Item("n0", TOTAL));
        assertThat(totals(byName))
                .containsExactlyInAnyOrder(new Item("n0", TOTAL - COUNT / 2), new Item("n1", TOTAL + COUNT / 2));
        assertThat(plain.get().size).isEqualTo(TOTAL);
        assertThat(ParquetTable.read(scope, Item.class, root, small.get()).collect())
                .containsExactly(new Item("n0", 0), new Item("n1", 2));
        assertThat(made.value()).isEqualTo(COUNT);
        assertThat(doubledOnce.value()).isEqualTo(COUNT);
    }

    @Test
    void aPassCountsEachRecordOnceAndGivesNoPartialResult() {
        Records<Item> items = items(new SparkScope(spark()), sc().longAccumulator());
        Pass pass = new Pass(items.scope());
        Supplier<Total> total = pass.summarize(items, Total::new);
        JavaRDD<Long> sizes = pass.runWithin(items).map(Item::size);

        sizes.take(COUNT / 2);
        assertThatThrownBy(total::get).hasMessageContaining("every partition");
        sizes.count();
        sizes.count();

        assertThat(total.get().size).isEqualTo(TOTAL);
        assertThatThrownBy(() -> pass.summarize(items, Total::new)).hasMessageContaining("already started");
    }

    @Test
    void aCsvFileHasOneHeaderAndThePartitionsInOrder() throws IOException {
        Records<Item> items = items(new SparkScope(spark()), sc().longAccumulator());
        try (Outputs outputs = new Outputs(items.scope().storage())) {
            TableFile.write(
                    items,
                    outputs,
                    items.scope().storage().path(folder.resolve("items.csv").toString()));
            outputs.commit();
        }

        assertThat(Files.readAllLines(folder.resolve("items.csv")))
                .containsExactlyElementsOf(Stream.concat(
                                Stream.of("name,size"),
                                IntStream.range(0, COUNT).mapToObj(i -> "n" + i % 2 + "," + i))
                        .toList());
        assertThat(folder.toFile().list()).containsExactly("items.csv");
    }

    private static List<Item> totals(KeyedSummaries<String, Total> summaries) {
        return summaries
                .flatMap(Item.class, (name, total) -> List.of(new Item(name, total.size)))
                .collect();
    }

    @Test
    void presortedRecordsGroupAsAnyOthersDo() {
        SparkScope scope = new SparkScope(spark());
        NamedKey<Item> byName = new NamedKey<>("name", Item::name);
        Random random = new Random(5);
        List<Item> all = IntStream.range(0, COUNT)
                .mapToObj(i -> new Item("é" + random.nextInt(COUNT), i))
                .toList();
        Records<Item> plain = scope.records(Item.class, all);
        Records<Item> others = new Records<>(
                scope,
                Item.class,
                scope.context().parallelize(List.of(1, 2, 3, 4, 5), 5).map(number -> new Item("é" + number, -number)));
        for (int partitions : List.of(1, 3)) {
            SortedBlocks.Writer<Item> sender = new SortedBlocks.Writer<>(Item.class, byName, partitions);
            List<Tuple2<String, byte[]>> blocks = new ArrayList<>();
            for (List<Item> half : List.of(all.subList(0, COUNT / 2), all.subList(COUNT / 2, COUNT))) {
                half.forEach(sender::add);
                blocks.addAll(sender.drain());
            }
            Records<Item> presorted = scope.presorted(
                    Item.class, byName, partitions, scope.context().parallelizePairs(blocks, 2));

            assertThat(presorted.collect()).containsExactlyInAnyOrderElementsOf(all);
            assertThat(groups(presorted, byName, others)).isEqualTo(groups(plain, byName, others));
            assertThat(presorted.repeated(byName).collect())
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(all.stream()
                            .filter(item -> all.stream()
                                    .anyMatch(other ->
                                            other != item && other.name().equals(item.name())))
                            .toList());
        }
    }

    private static List<String> groups(Records<Item> left, TaskFunction<Item, String> key, Records<Item> right) {
        return left
                .cogroup(key, right, key)
                .flatMap(Item.class, (own, other) -> List.of(new Item(own + " " + other, 0)))
                .collect()
                .stream()
                .map(Item::name)
                .sorted()
                .toList();
    }
}
