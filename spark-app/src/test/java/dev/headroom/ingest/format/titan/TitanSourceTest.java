package dev.headroom.ingest.format.titan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.format.Mutations;
import dev.headroom.model.Attempt;
import dev.headroom.model.JobState;
import org.junit.jupiter.api.Test;

class TitanSourceTest {
    private static final String RUNS = """
            user_id,start_time,end_time,alps_exit,aprun_id,command,node_count,gpu_secs,gpu_summem
            5,2019-06-12 19:23:37.686654,2019-06-12 19:24:38.186654,0,1,"a,b",16,0,0
            5,2019-06-12 19:23:37.686654,2019-06-12 20:23:37.686654,137,2,c,4,0,7000000000000
            5,2019-06-12 19:23:37,2019-06-12 19:00:00,0,3,c,4,9,0
            """;

    private static SplitParser<Attempt> parser(InputFile file) {
        return TitanSource.parser(file, Settings.defaults(), "titan");
    }

    @Test
    void aRunThatTookGpuTimeOrMemoryHoldsAGpuOnEachNode() {
        Parsed<Attempt> parsed = Parsed.of("2019.csv", RUNS, TitanSourceTest::parser);

        assertThat(parsed.records())
                .extracting(Attempt::jobName, Attempt::nodes, Attempt::gpus, Attempt::runSeconds, Attempt::state)
                .containsExactly(
                        tuple("a,b", 16.0, 0.0, 60.5, JobState.COMPLETED),
                        tuple("c", 4.0, 4.0, 3600.0, JobState.FAILED),
                        tuple("c", 4.0, 4.0, null, JobState.COMPLETED));
        assertThat(parsed.records().get(0).startTime()).isEqualTo("2019-06-12T19:23:37.686654Z");
        assertThat(parsed.records()).as("no wait is known").allMatch(run -> run.submitTime() == null);
        assertThat(parsed.notes())
                .singleElement()
                .asString()
                .contains("add no hours")
                .endsWith(": 1. [run-time-unknown]");
    }

    @Test
    void survivesDamage() {
        Mutations.checkLines("2019.csv", RUNS.repeat(2), TitanSourceTest::parser);
    }
}
