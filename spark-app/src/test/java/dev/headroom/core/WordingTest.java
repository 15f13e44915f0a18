package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.model.TraceWarning;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WordingTest {
    @Test
    void aProgramGetsSettingsAndTheCommandLineFlags() {
        Message message = Message.of(
                "{}: give {input.zone}, {input.metric}=X or {--append|APPEND}", Message.file("a --zone {n}.csv"));
        assertThatThrownBy(() -> InputException.unwrapping(() -> InputException.unwrapping(() -> {
                    throw new InputException(message);
                })))
                .hasMessage("a --zone {n}.csv: give input.zone, the setting input.metric=X or APPEND")
                .extracting(fault -> ((InputException) fault).withFlags())
                .isEqualTo("a --zone {n}.csv: give --zone, --set input.metric=X or --append");
    }

    @Test
    void aReportThatIsPassedOnLosesFoldersAndWithPseudonymsNames() {
        Message message = Message.of(
                "{} on {}: {}", Message.file("/home/ann/it's.csv"), Message.host("g'1"), Message.worded("see /x/y"));
        assertThat(Wording.of(Settings.defaults().passedOn(false)).of(message)).isEqualTo("it's.csv on 'g'1': see y");
        assertThat(Wording.of(Settings.defaults().passedOn(true)).of(message))
                .startsWith("(hidden) on (hidden): (hidden")
                .doesNotContain("see");
    }

    @Test
    void tenThousandHoursFoldIntoTheirMonths() {
        WarningTally tally = new WarningTally();
        for (int hour = 0; hour < 10_000; hour++) {
            Instant time = Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofHours(hour));
            tally.add(TraceWarning.REJECTED_ROWS
                    .of("job")
                    .example(Message.worded("row " + hour), hour)
                    .during(time, time));
        }
        List<Warning> kept = tally.toList();
        assertThat(kept).hasSize(14);
        assertThat(Wording.API.of(kept))
                .containsExactly(
                        "10,000 job rows could not be read and are left out: [rejected-rows]\n  row 9999\n  row 9998\n  row 9997");
        assertThat(kept.stream()
                        .filter(one -> one.concerns(
                                null, Instant.parse("2026-04-01T00:00:00Z"), Instant.parse("2026-05-01T00:00:00Z"))))
                .singleElement()
                .extracting(Warning::count)
                .isEqualTo(720L);
    }
}
