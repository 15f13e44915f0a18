package dev.headroom.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.result.DataPeriod;
import dev.headroom.result.GroupFigures;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class MonthSectionTest {
    private static GroupFigures month(String name, double hours, Double used) {
        return new GroupFigures(name, 1, 1, 0, used, used, 1.0, hours, hours, 0, 0, 0);
    }

    @Test
    void comparesLikeWithLike() {
        DataPeriod period = new DataPeriod(
                Instant.parse("2026-01-01T00:00:00Z"),
                Instant.parse("2026-05-11T00:00:00Z"),
                "UTC",
                true,
                List.of(new DataPeriod.Stretch(
                        Instant.parse("2026-04-01T00:00:00Z"), Instant.parse("2026-05-01T00:00:00Z"))),
                0,
                0,
                0);
        List<MonthSection.Month> months = MonthSection.months(
                List.of(
                        month("2025-12", 5, 0.1),
                        month("2026-01", 3100, 0.5),
                        month("2026-02", 3080, 0.6),
                        month("2026-03", 3410, null),
                        month("2026-05", 900, 0.7)),
                period);

        assertThat(months).extracting(MonthSection.Month::days).containsExactly(10.0, 31.0, 28.0, 31.0);
        assertThat(months.get(2).heldChange()).isCloseTo(0.1, within(1e-9));
        assertThat(months.get(2).usedChange()).isCloseTo(0.1, within(1e-9));
        assertThat(months.get(1).usedChange()).as("unmeasured").isNull();
        assertThat(months.get(0).before()).as("after a gap").isNull();
        assertThat(months.get(3).before()).as("stray jobs").isNull();
    }
}
