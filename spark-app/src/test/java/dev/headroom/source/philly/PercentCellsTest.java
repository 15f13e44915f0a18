package dev.headroom.source.philly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PercentCellsTest {
    private static double read(String cell, String after) {
        PercentCells cells = new PercentCells();
        cells.reset(
                (cell + after + "\n2017-10-12 00:00:00 PDT").getBytes(UTF_8), 0, (cell + after).getBytes(UTF_8).length);
        double value = cells.next();
        assertThat(cells.hasNext()).as(cell + after).isEqualTo(after.length() > 1);
        return value;
    }

    @Test
    void agreesWithTheLibraryOnEveryShapeOfNumber() {
        Random random = new Random(7);
        for (int i = 0; i < 20_000; i++) {
            String cell = BigDecimal.valueOf(random.nextDouble() * Math.pow(10, random.nextInt(5)))
                    .setScale(random.nextInt(19), RoundingMode.HALF_UP)
                    .toPlainString();
            String after = List.of("", ",", ",1.5,").get(i % 3);
            assertThat(read(cell, after))
                    .as(cell)
                    .isCloseTo(Double.parseDouble(cell) / 100, within(cell.indexOf('.') < 3 ? 1.01e-7 : 1.01e-6));
        }
        assertThat(read("100.0", ",")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.2.3", "12.3456789x1", "12x", "é1", "1.5é", "nan", "Infinity", "0x1p3", "1d", "."})
    void anythingElseIsNotANumber(String cell) {
        assertThat(read(cell, ",7,")).isNaN();
    }
}
