package dev.headroom.analysis.energy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Settings;
import dev.headroom.model.JobState;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PowerModelTest {
    private final PowerModel model = new PowerModel(Settings.defaults());

    @ParameterizedTest
    @CsvSource({
        "NVIDIA A100-SXM4-80GB, 400",
        "NVIDIA A100 80GB PCIe, 300",
        "A100-PCIE-40GB, 250",
        "a100_80gb, 400",
        "NVIDIA H100 80GB HBM3, 700",
        "NVIDIA H100 PCIe, 350",
        "GB200, 1200",
        "NVIDIA L40S, 350",
        "NVIDIA L4, 72",
        "NVIDIA GeForce RTX 4090, 450",
        "V100M32, 300",
        "Tesla V100-SXM2-32GB, 300",
        "Tesla V100S-PCIE-32GB, 250",
        "NVIDIA-L40-SHARED, 300",
        "h100nvl, 400",
        "NVIDIA RTX A4000, 140",
        "NVIDIA B300 SXM6 AC, 1100",
        "Gaudi 3, 900"
    })
    void findsAModelHoweverItIsSpelt(String name, double watts) {
        assertThat(model.rating(name).ratedWatts()).isEqualTo(watts);
        assertThat(model.rating(name).model()).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"RTX A400", "A100X", "T400", "MISC"})
    void anUnlistedModelGetsTheDefaultAndSaysSo(String name) {
        assertThat(model.rating(name)).isEqualTo(new PowerModel.Rating(null, 300, 45));
    }

    @Test
    void theUserNamesTheModelThatRecordsLeaveOut() {
        assertThat(new PowerModel(Settings.defaults().with("energy.default-model", "T4"))
                        .rating(null)
                        .ratedWatts())
                .isEqualTo(70);
        assertThatThrownBy(() -> new PowerModel(Settings.defaults().with("energy.default-model", "z9")))
                .hasMessageContaining("energy.default-model must be one of a10");
    }

    @Test
    void prefersReadingsThenTheModelAndNeverGuesses() {
        Measurement half = Measurement.reported(InputPath.DCGM, Basis.MEAN, 0.5);
        assertThat(model.draw("a100", run(half.withWatts(500.0, null), null)))
                .isEqualTo(new PowerModel.Draw(500, true));
        assertThat(model.draw("a100", run(half, null))).isEqualTo(new PowerModel.Draw(2 * (60 + 170), false));
        assertThat(model.draw("a100", run(null, Measurement.reported(InputPath.SACCT, Basis.PEAK, 1))))
                .isNull();
        assertThat(model.draw("a100", run(null, null))).isNull();
    }

    private static Run run(@Nullable Measurement mean, @Nullable Measurement peak) {
        return new Run(JobState.COMPLETED, null, null, null, 3600, 2, null, null, null, mean, peak);
    }
}
