package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ExactSumTest {
    @Test
    void anyOrderAndGroupingGiveTheSameBits() {
        Random random = new Random(1);
        List<Double> terms = new ArrayList<>(random.doubles(2000)
                .map(x -> (x - 0.2) * Math.pow(10, random.nextInt(12) - 5))
                .boxed()
                .toList());
        Set<Double> totals = new HashSet<>();
        for (int round = 0; round < 20; round++) {
            Collections.shuffle(terms, random);
            ExactSum[] halves = {new ExactSum(), new ExactSum()};
            terms.forEach(term -> halves[random.nextInt(2)].add(term));
            halves[0].add(halves[1]);
            totals.add(halves[0].value());
        }

        double exact = terms.stream()
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
        assertThat(totals)
                .singleElement()
                .satisfies(total -> assertThat(total).isCloseTo(exact, within(Math.ulp(exact))));
    }

    @Test
    void whatIsNotANumberIsNotTakenForZero() {
        assertThatThrownBy(() -> new ExactSum().add(Double.NaN)).hasMessage("cannot sum NaN");
    }
}
