package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.model.Span;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a commitment on the earlier part of a history, and tests it on the later part.
 *
 * @param period after the warm-up
 */
record OfferSearch(
        SimulationSettings rules, ReplayTerms terms, RunQueue queue, CallSource source, Span period, List<Span> gaps) {
    /** Each part must hold every day of the week. */
    private static final int LEAST_DAYS = 7;
    /** Fewer cannot tell 95% from all. */
    private static final int LEAST_CALLS = 20;

    /** The search ends when it knows the size to this share. */
    private static final double PRECISION = 0.015;

    private static final int LEAST_DRAWS = 10;
    private static final int MOST_DRAWS = 40;
    private static final double ENOUGH_CALLS = 1000;
    private static final int MOST_HALVINGS = 12;
    private static final List<Double> LADDER = List.of(0.25, 0.5, 0.75, 0.9, 1.0, 1.25, 1.5, 2.0);
    private static final long DAY_MILLIS = 86_400_000;

    /** Why no figure can be given. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        final Message reason;

        Refusal(String reason) {
            this(Message.text(reason));
        }

        Refusal(Message reason) {
            super(reason.toString());
            this.reason = reason;
        }
    }

    private Span earlier() {
        long seconds = (long) (rules.offer().earlierShare() * period.millis() / 1000);
        return new Span(period.from(), period.from() + 1000 * seconds);
    }

    private Span later() {
        return new Span(earlier().to(), period.to());
    }

    /**
     * @param timeline the baseline's load, which no commitment can pass
     * @param ceiling the study's figure at so many calls a year
     */
    Offer find(List<Simulation.Load> timeline, ZoneId zone, DoubleFunction<@Nullable Double> ceiling) throws Refusal {
        checkLength();
        List<List<Span>> draws = CallSource.outside(gaps, source.freshDraws(period, drawCount()));
        checkCalls(draws, later(), "later");
        Double given = rules.commit();
        double commitment = given != null ? given : choose(timeline);
        List<Double> rungs = LADDER.stream()
                .map(factor -> factor == 1 ? commitment : rounded(factor * commitment))
                .filter(size -> size > 0)
                .distinct()
                .sorted()
                .toList();
        List<Answers> ladder = answers(rungs, draws, Long.MAX_VALUE);
        Answers own = ladder.get(rungs.indexOf(commitment));
        Offer.Share tested = own.tested(later());
        Simulation.UserCost cost = CallExperiment.cost(own.outcomes());
        double years = (double) covered(later()) / CallSource.YEAR_MILLIS;
        double callsPerYear =
                source instanceof CallSource.Rate rate ? rate.perYear() : tested.calls() / years / draws.size();
        return new Offer(
                commitment,
                given == null,
                rules.flex().firm().reliability(),
                rules.product().name(),
                terms.longestCallMillis() / 60_000.0,
                callsPerYear,
                draws.size(),
                Instant.ofEpochMilli(period.from()),
                Instant.ofEpochMilli(later().from()),
                Instant.ofEpochMilli(period.to()),
                tested,
                cost,
                cost.hoursLost() / years,
                ceiling.apply(callsPerYear),
                money(commitment, callsPerYear, tested.share()),
                ladder.stream().map(this::rung).toList(),
                slices(ladder, own, "uuuu-MM", zone),
                slices(ladder, own, "HH':00'", zone));
    }

    /** When the load first reaches half of its median in the first half of the timeline. */
    static long filledAt(List<Simulation.Load> timeline) {
        double[] early = timeline.stream()
                .limit(timeline.size() / 2 + 1)
                .mapToDouble(Simulation.Load::load)
                .sorted()
                .toArray();
        double least = Numbers.percentile(early, 0.5) / 2;
        return timeline.stream()
                .filter(at -> at.load() >= least)
                .findFirst()
                .orElseThrow()
                .start()
                .toEpochMilli();
    }

    /** A long history, or a high rate, gives enough calls in fewer draws. */
    private int drawCount() {
        if (rules.offer().draws() != null) {
            return rules.offer().draws();
        }
        double callsInDraw = source instanceof CallSource.Rate rate
                ? rate.perYear() * Math.min(earlier().millis(), later().millis()) / CallSource.YEAR_MILLIS
                : 0;
        return (int) Math.max(LEAST_DRAWS, Math.min(MOST_DRAWS, Math.ceil(ENOUGH_CALLS / callsInDraw)));
    }

    private long covered(Span part) {
        return part.without(gaps).stream().mapToLong(Span::millis).sum();
    }

    private void checkLength() throws Refusal {
        if (Math.min(covered(earlier()), covered(later())) < LEAST_DAYS * DAY_MILLIS) {
            double share = rules.offer().earlierShare();
            throw new Refusal(String.format(
                    Locale.ROOT,
                    "the history is too short: it leaves %.1f days after a warm-up of %s or more, and %s are needed to choose a"
                            + " size on some weeks and test it on others",
                    Math.floor(10.0 * covered(period) / DAY_MILLIS) / 10,
                    Text.count(rules.flex().horizons().warmUpDays(), "day"),
                    Text.number(Numbers.ceil(LEAST_DAYS / Math.min(share, 1 - share)))));
        }
    }

    private void checkCalls(List<List<Span>> draws, Span part, String name) throws Refusal {
        long calls = draws.stream()
                .flatMap(List::stream)
                .filter(call -> Answers.inside(call, part))
                .count();
        if (calls < LEAST_CALLS) {
            throw new Refusal(Message.of(
                    "there are too few calls: {} in the {} part of the history, where {} are" + " needed; {}",
                    calls,
                    name,
                    LEAST_CALLS,
                    (source instanceof CallSource.Recorded recorded
                            ? recorded.move()
                                    ? "give a longer record of calls"
                                    : Message.of("{simulate.calls.move} draws more from a long record")
                            : "raise simulate.offer.draws")));
        }
    }

    private double choose(List<Simulation.Load> timeline) throws Refusal {
        List<List<Span>> all = CallSource.outside(gaps, source.draws(period, drawCount()));
        checkCalls(all, earlier(), "earlier");
        List<List<Span>> draws = all.stream()
                .map(draw -> draw.stream()
                        .filter(call -> Answers.inside(call, earlier()))
                        .toList())
                .toList();
        double met = 0;
        // A period's mean is known once the next has begun.
        double peak = IntStream.range(1, timeline.size())
                .filter(index ->
                        timeline.get(index).start().toEpochMilli() <= earlier().to())
                .mapToDouble(index -> timeline.get(index - 1).load())
                .max()
                .orElse(0);
        double missed = terms.kilowatts() ? (1 + PRECISION) * peak : Math.floor(peak) + 1;
        for (int round = 0; round < MOST_HALVINGS && missed - met > PRECISION * met; round++) {
            double middle = rounded((met + missed) / 2);
            if (middle <= met || middle >= missed) {
                break;
            }
            boolean enough =
                    holds(answers(List.of(middle), draws, earlier().to()).get(0).in(earlier()));
            met = enough ? middle : met;
            missed = enough ? missed : middle;
        }
        if (met == 0) {
            throw new Refusal(
                    "no size meets " + Text.percent(rules.flex().firm().reliability())
                            + " of the calls in the earlier part of the history: too often nothing runs that has earned a pause"
                            + " or a cap");
        }
        return met;
    }

    /** Down, to whole devices or three digits of kilowatts. */
    private double rounded(double size) {
        return terms.kilowatts()
                ? BigDecimal.valueOf(size)
                        .round(new MathContext(3, RoundingMode.DOWN))
                        .doubleValue()
                : Math.floor(size);
    }

    private boolean holds(Answers.Count count) {
        return count.share() >= rules.flex().firm().reliability();
    }

    private List<Answers> answers(List<Double> sizes, List<List<Span>> draws, long untilMillis) {
        List<CallExperiment> experiments = sizes.stream()
                .flatMap(
                        size -> draws.stream().map(draw -> new CallExperiment(terms, draw, size, later(), untilMillis)))
                .toList();
        List<CallExperiment.Outcome> outcomes = queue.run(CallExperiment.Outcome.class, experiments);
        return IntStream.range(0, sizes.size())
                .mapToObj(i ->
                        new Answers(sizes.get(i), draws, outcomes.subList(i * draws.size(), (i + 1) * draws.size())))
                .toList();
    }

    private Offer.Rung rung(Answers answers) {
        Answers.Count before = answers.in(earlier());
        return new Offer.Rung(
                answers.commitment(),
                before.calls() == 0 ? null : before.share(),
                answers.in(later()).share());
    }

    private List<Offer.Slice> slices(List<Answers> ladder, Answers own, String pattern, ZoneId zone) {
        DateTimeFormatter name =
                DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(zone);
        // The rungs share their calls.
        Map<Long, String> names = new HashMap<>();
        LongFunction<String> nameOf =
                start -> names.computeIfAbsent(start, at -> name.format(Instant.ofEpochMilli(at)));
        Map<String, Double> largest = new HashMap<>();
        for (Answers rung : ladder) {
            rung.by(period, nameOf).forEach((slice, count) -> {
                if (holds(count)) {
                    largest.put(slice, rung.commitment());
                }
            });
        }
        return own.by(period, nameOf).entrySet().stream()
                .map(slice -> new Offer.Slice(
                        slice.getKey(),
                        slice.getValue().calls(),
                        slice.getValue().share(),
                        largest.get(slice.getKey())))
                .toList();
    }

    private Offer.@Nullable Money money(double kilowatts, double callsPerYear, double share) {
        Double price = rules.flex().firm().price();
        if (price == null) {
            return null;
        }
        double revenue = kilowatts * price;
        double penalties = kilowatts
                * callsPerYear
                * (1 - share)
                * requireNonNullElse(rules.offer().penalty(), price / callsPerYear);
        return new Offer.Money(price, revenue, penalties, revenue - penalties);
    }
}
