package dev.headroom.analysis.efficiency;

import dev.headroom.analysis.advice.Adviser;
import dev.headroom.analysis.advice.Rightsizing;
import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.result.AceResult;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The settings under {@code ace}; {@code bands} has each band's least score, and {@code recorded} goes into the result. */
public record AceSettings(
        double threshold,
        double nearZeroThreshold,
        double shortSeconds,
        double earlyFailSeconds,
        double paddedLimitShare,
        @Nullable Double assumedUtilization,
        double groupPercentile,
        int top,
        Rightsizing rightsizing,
        int breakdownRows,
        double peakPreferenceRatio,
        double coverageWarning,
        Map<AceResult.Band, Double> bands,
        Map<String, Object> recorded)
        implements Serializable {

    public static AceSettings of(Settings settings) {
        Map<AceResult.Band, Double> bands = new EnumMap<>(AceResult.Band.class);
        for (AceResult.Band band : AceResult.Band.values()) {
            bands.put(band, band == AceResult.Band.BASELINE ? 0 : settings.fraction("ace.bands." + Text.label(band)));
        }
        return new AceSettings(
                threshold(settings),
                settings.fraction("ace.near-zero-threshold"),
                60 * settings.nonNegative("ace.short-minutes"),
                60 * settings.nonNegative("ace.early-fail-minutes"),
                settings.fraction("ace.padded-limit-share"),
                settings.isSet("ace.assume-util") ? settings.fraction("ace.assume-util") : null,
                settings.fraction("ace.rightsizing.group-percentile"),
                settings.integer("ace.top", 1, 10_000),
                new Rightsizing(
                        settings.number("ace.rightsizing.target-utilization", 0.01, 1),
                        settings.flag("ace.rightsizing.power-of-two"),
                        settings.fraction("ace.rightsizing.memory-limit"),
                        settings.fraction("ace.rightsizing.firm-sample-coverage"),
                        settings.fraction("ace.least-sample-coverage")),
                settings.integer("ace.breakdown-rows", 1, 100_000),
                settings.nonNegative("ace.peak-preference-ratio"),
                settings.fraction("ace.coverage-warning"),
                bands,
                settings.describe("ace", "select"));
    }

    Adviser adviser(boolean sharesGpus) {
        return new Adviser(rightsizing, threshold, nearZeroThreshold, sharesGpus);
    }

    AceResult.@Nullable Band band(@Nullable Double score) {
        return bands.entrySet().stream()
                .filter(band -> score != null && !Numbers.below(score, band.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    private static double threshold(Settings settings) {
        settings.requireTogether(
                !(settings.isSet("ace.workload") && settings.isChosen("ace.threshold")),
                () -> new InputException(
                        Message.of("both ace.threshold and ace.workload ({ace.workload}) are set, and each chooses"
                                + " the threshold; give one")));
        Map<String, Double> byWorkload = new TreeMap<>();
        settings.keys("ace.workload-thresholds").stream()
                .filter(name -> settings.isSet("ace.workload-thresholds." + name))
                .forEach(name -> byWorkload.put(name, settings.fraction("ace.workload-thresholds." + name)));
        Double given = settings.optionalNumber("ace.threshold", 0, 1);
        if (given != null && !settings.isSet("ace.workload")) {
            return given;
        }
        String workload = settings.optionalText("ace.workload").orElse("mixed");
        return Optional.ofNullable(byWorkload.get(workload))
                .orElseThrow(
                        () -> settings.invalid("ace.workload", "one of " + String.join(", ", byWorkload.keySet())));
    }
}
