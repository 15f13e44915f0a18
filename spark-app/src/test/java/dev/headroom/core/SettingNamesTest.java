package dev.headroom.core;

import static dev.headroom.core.SettingNames.inPlaceOfFlags;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class SettingNamesTest {
    @Test
    void flagsBecomeSettings() {
        assertThat(inPlaceOfFlags("the job's size (see --capacity), the pod's --input-path, or --set input.metric=X"))
                .isEqualTo("the job's size (see flex.capacity), the pod's input.path, or the setting input.metric=X");
    }

    @Test
    void flexsBaselineIsASetting() {
        assertThat(inPlaceOfFlags("replay them with --baseline fifo, or use --baseline observed."))
                .isEqualTo("replay them with flex.baseline fifo, or use flex.baseline observed.");
    }

    @Test
    void commandsAndUsersTextStay() {
        String message = "'--zone' in a--from.csv: run `headroom flex --merge`, or:\n  sacct --delimiter x";
        assertThat(inPlaceOfFlags(message)).isEqualTo(message);
    }

    @Test
    void everySettingThatIsNamedExists() {
        assertThat(SettingNames.BY_FLAG.values())
                .allSatisfy(key ->
                        assertThatCode(() -> Settings.defaults().with(key, "x")).doesNotThrowAnyException());
    }

    @Test
    void aProgramGetsSettingsAndTheCommandLineFlags() {
        assertThatThrownBy(() -> InputException.unwrapping(() -> InputException.unwrapping(() -> {
                    throw new InputException("give --zone");
                })))
                .hasMessage("give input.zone")
                .extracting(fault -> ((InputException) fault).withFlags())
                .isEqualTo("give --zone");
    }
}
