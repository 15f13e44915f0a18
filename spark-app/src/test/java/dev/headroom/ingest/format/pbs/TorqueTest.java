package dev.headroom.ingest.format.pbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Settings;
import dev.headroom.model.JobState;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TorqueTest {
    private static PbsJob job(String message) {
        return new PbsJob("7.hub", AccountingLog.pairs(message), PbsSettings.of(Settings.defaults()));
    }

    @ParameterizedTest
    @CsvSource({
        "Resource_List.nodes=2:ppn=8:gpus=4, 8",
        "Resource_List.nodes=g07:gpus=1:exclusive_process+3:ppn=2:gpus=2#shared, 7",
        "Resource_List.neednodes=1:gpus=2, 2",
        "Resource_List.nodes=4:ppn=8, 0",
        "owner=u@login exec_gpus=g01-gpu/0+g01-gpu/1+g02-gpu/3, 3"
    })
    void countsTheGpusOfEachNode(String message, double gpus) {
        assertThat(job(message).waiting().build().gpus()).isEqualTo(gpus);
    }

    @ParameterizedTest
    @CsvSource({
        "owner=u@login Exit_status=-10, OUT_OF_MEMORY",
        "owner=u@login Exit_status=-11, TIMEOUT",
        "Resource_List.nodes=1 Exit_status=-12, TIMEOUT",
        "Resource_List.nodes=1 Resource_List.select=1:ncpus=1 Exit_status=-11, REQUEUED"
    })
    void tellsItsExitCodesFromThoseOfPbs(String message, JobState state) {
        assertThat(job(message).outcome()).isEqualTo(state);
    }
}
