package dev.headroom.tools.generate;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A file layout that can be generated, with its size at scale 1: that of the public release, where there is one. */
public enum TraceLayout {
    MIT_SUPERCLOUD(new ClusterShape(287_083, 240, 224, 2, 0.7, new ClusterShape.Mix(0.28, 0.86, 1, 0.0003))),
    PHILLY(new ClusterShape(117_325, 57, 552, 4.84, 0.68, new ClusterShape.Mix(0, 0.7, 1, 0.1))),
    HELIOS(new ClusterShape(3_362_981, 180, 802, 8, 0.78, new ClusterShape.Mix(0.578, 0.3, 1, 0))),
    ALIBABA_PAI(new ClusterShape(1_055_501, 62, 1_814, 3.7, 0.6, new ClusterShape.Mix(0.15, 0, 1, 0))),
    SWF(new ClusterShape(447_794, 153, 1_024, 8, 0.8, new ClusterShape.Mix(0, 0.3, 16, 0))),
    TITAN(new ClusterShape(1_000_000, 365, 18_688, 1, 0.8, new ClusterShape.Mix(0, 0.4, 128, 0))),
    JOB_TABLE(new ClusterShape(10_000, 60, 32, 8, 0.72, new ClusterShape.Mix(0, 0, 1, 0))),
    SACCT(new ClusterShape(2_200, 21, 16, 8, 0.82, new ClusterShape.Mix(0.1, 0, 1, 0.02)));

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final ClusterShape shape;

    TraceLayout(ClusterShape shape) {
        this.shape = shape;
    }

    public static TraceLayout named(String source) {
        return Arrays.stream(values())
                .filter(layout -> layout.source().equals(source))
                .findFirst()
                .orElseThrow(() -> new InputException("cannot generate " + Text.quote(source) + "; the layouts are "
                        + Arrays.stream(values()).map(TraceLayout::source).collect(Collectors.joining(", "))));
    }

    /** The name of the reader for this layout. */
    String source() {
        return Text.label(this).replace('_', '-');
    }

    ClusterShape shape() {
        return shape;
    }

    LocalDate firstDay(int days) {
        return switch (this) {
            // The night on which the clocks went back lies inside a trace of any length.
            case PHILLY -> PhillyTelemetry.REPEATED_HOUR_DAY.minusDays(Math.min(33, days / 2));
            case HELIOS -> LocalDate.of(2020, 4, 1);
            case SWF -> LocalDate.of(2010, 5, 1);
            case TITAN -> LocalDate.of(2019, 1, 1);
            default -> LocalDate.of(2025, 3, 3);
        };
    }
}
