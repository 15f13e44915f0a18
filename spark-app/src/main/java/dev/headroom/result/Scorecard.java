package dev.headroom.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scores of Plain Theory Labs' method, each from 0 to 1. A part without data is null, and takes no part in the grade.
 *
 * @param ace the used share of the measured GPU-hours; null unless that is a time average
 */
public record Scorecard(
        Grade grade,
        @Nullable Double ace,
        @Nullable Pace pace,
        @Nullable Cool cool,
        @Nullable Core core,
        @Nullable Flux flux) {

    /** The weighted mean of the parts that are present; {@code weights} says which, and adds up to 1. */
    public record Grade(
            @Nullable Double composite, Tier tier, @Nullable Confidence confidence, Map<String, Double> weights) {}

    /** The best first. */
    public enum Tier {
        FRONTIER,
        OPTIMIZED,
        CAPABLE,
        DEVELOPING,
        BASELINE,
        PENDING
    }

    /** How far the grade rests on measurements. */
    public enum Confidence implements Labelled {
        HIGH,
        MEDIUM,
        LOW
    }

    /** One term of a score: what was found, where one number says it, and what that scores. */
    public record Signal(String name, @Nullable Double value, double score) {}

    /** The scheduler. It is partial where a signal has no data, and the others share its weight. */
    public record Pace(
            double score, boolean partial, @Nullable Double queue, List<Signal> signals) {}

    /** Cooling: {@code delta} is the PUE minus what the kind of plant and the climate lead one to expect. */
    public record Cool(double score, String letter, double pue, double benchmark, double climate, double delta) {}

    /** Hardware. It is partial where some GPUs lack a year or a carbon figure. */
    public record Core(double score, String letter, boolean partial, List<Signal> signals) {}

    /** Carbon accounting; {@code untraceable} is null where the facts to check the claim are missing. */
    public record Flux(
            double score,
            String letter,
            String method,
            @Nullable Double gridImpliedKg,
            @Nullable Double claimedKg,
            @Nullable Boolean untraceable) {}
}
