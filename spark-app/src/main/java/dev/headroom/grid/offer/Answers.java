package dev.headroom.grid.offer;

import dev.headroom.model.Span;
import dev.headroom.result.Offer;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Whether each call of many draws was met, at one commitment. */
record Answers(double commitment, List<List<Span>> draws, List<CallExperiment.Outcome> outcomes) {
    private static final double Z = 1.96;
    /** The later part is cut into seven stretches, and this is Student's t for their six degrees of freedom. */
    private static final double T = 2.447;

    private static final int STRETCHES = 7;
    private static final long DAY_MILLIS = 86_400_000;

    record Count(long calls, long met) {
        double share() {
            return (double) met / calls;
        }

        Count plus(Count other) {
            return new Count(calls + other.calls, met + other.met);
        }
    }

    /** The calls that lie wholly in a period, by a key of their start. */
    <K> SortedMap<K, Count> by(Span period, LongFunction<K> key) {
        SortedMap<K, Count> counts = new TreeMap<>();
        for (int draw = 0; draw < draws.size(); draw++) {
            for (int index = 0; index < draws.get(draw).size(); index++) {
                Span call = draws.get(draw).get(index);
                if (inside(call, period)) {
                    counts.merge(
                            key.apply(call.from()),
                            new Count(1, outcomes.get(draw).met()[index]),
                            Count::plus);
                }
            }
        }
        return counts;
    }

    static boolean inside(Span call, Span period) {
        return call.from() >= period.from() && call.to() <= period.to();
    }

    /** Returns null where no job was counted. */
    @Nullable
    Double lateShare() {
        return CallExperiment.cost(outcomes).lateShare();
    }

    Count in(Span period) {
        return by(period, start -> 0).getOrDefault(0, new Count(0, 0));
    }

    /**
     * Wilson's interval, on the number of independent calls that the evidence is worth. Draws share one history, so
     * that number comes from how much the share varies between stretches of it, and is at most one for each day.
     */
    Offer.Share tested(Span period) {
        Count all = in(period);
        double share = all.share();
        double squares = by(period, start -> (start - period.from()) * STRETCHES / period.millis()).values().stream()
                .mapToDouble(stretch -> Math.pow((stretch.met - share * stretch.calls) / all.calls, 2))
                .sum();
        double variance = squares * STRETCHES / (STRETCHES - 1) * (T / Z) * (T / Z);
        int days = by(period, start -> (start - period.from()) / DAY_MILLIS).size();
        double worth = variance > 0 ? Math.min(days, share * (1 - share) / variance) : days;
        double pull = Z * Z / worth;
        double middle = (share + pull / 2) / (1 + pull);
        double half = Math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
        return new Offer.Share(
                all.calls,
                share,
                Math.max(0, Math.min(share, middle - half)),
                Math.min(1, Math.max(share, middle + half)));
    }
}
