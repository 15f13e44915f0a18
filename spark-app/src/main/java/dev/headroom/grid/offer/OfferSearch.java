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

    /** A size that is found with hindsight needs less. */
    private static final double HINDSIGHT_PRECISION = 0.05;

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
     * @param spanningShare of the hours, in jobs that span nodes; null where a pause is no risk to those
     */
    Offer find(List<Simulation.Load> timeline, ZoneId zone, @Nullable Double spanningShare) throws Refusal {
        checkLength();
        List<List<Span>> draws = CallSource.outside(gaps, source.freshDraws(period, drawCount()));
        checkCalls(draws, later(), "later");
        Double given = rules.commit();
        double commitment = given != null ? given : choose(timeline, false);
        if (commitment == 0) {
            throw new Refusal(
                    "no size meets " + Text.percent(rules.workload().reliability())
                            + " of the calls in the earlier part of the history with at most "
                            + Text.percent(rules.offer().maxLateShare())
                            + " of the jobs late: too often nothing runs that has earned a pause or a cap, or queues pass the delays on");
        }
        List<Double> rungs = LADDER.stream()
                .map(factor -> factor == 1 ? commitment : rounded(factor * commitment))
                .filter(size -> size > 0)
                .distinct()
                .sorted()
                .toList();
        List<Answers> ladder = answers(rungs, draws, later(), false);
        Answers own = ladder.get(rungs.indexOf(commitment));
        Offer.Share tested = own.tested(later());
        Simulation.UserCost cost = CallExperiment.cost(own.outcomes());
        double years = (double) covered(later()) / CallSource.YEAR_MILLIS;
        double callsPerYear =
                source instanceof CallSource.Rate rate ? rate.perYear() : tested.calls() / years / draws.size();
        PricedHours lostPerYear = CallExperiment.lost(own.outcomes()).times(1 / years);
        boolean holds = keepsBoth(own, later());
        return new Offer(
                /* commitment= */ commitment,
                /* chosen= */ given == null,
                /* reliability= */ rules.workload().reliability(),
                /* maxLateShare= */ rules.offer().maxLateShare(),
                /* holds= */ holds,
                /* largestHeld= */ holds ? null : largestHeld(ladder, commitment, draws),
                /* product= */ rules.product().name(),
                /* callMinutes= */ terms.longestCallMillis() / 60_000.0,
                /* callsPerYear= */ callsPerYear,
                /* draws= */ draws.size(),
                /* from= */ Instant.ofEpochMilli(period.from()),
                /* testedFrom= */ Instant.ofEpochMilli(later().from()),
                /* to= */ Instant.ofEpochMilli(period.to()),
                /* tested= */ tested,
                /* cost= */ cost,
                /* hoursLostPerYear= */ lostPerYear.hours(),
                /* ceiling= */ null,
                /* money= */ money(commitment, callsPerYear, tested.share(), lostPerYear),
                /* singleNode= */ spanningShare == null ? null : singleNode(spanningShare, timeline, draws),
                /* ladder= */ ladder.stream().map(this::rung).toList(),
                /* byMonth= */ slices(ladder, own, "uuuu-MM", zone),
                /* byHour= */ slices(ladder, own, "HH':00'", zone));
    }

    /** Chooses and tests once more, with the jobs that span nodes left alone. */
    private Offer.SingleNode singleNode(double spanningShare, List<Simulation.Load> timeline, List<List<Span>> draws)
            throws Refusal {
        double size = rules.commit() != null ? rules.commit() : choose(timeline, true);
        if (size == 0) {
            return new Offer.SingleNode(spanningShare, null, null, null, false);
        }
        Answers own = answers(List.of(size), draws, later(), true).get(0);
        return new Offer.SingleNode(
                spanningShare, size, own.in(later()).share(), own.lateShare(), keepsBoth(own, later()));
    }

    /** Searches below a commitment that failed its test, on the calls of that test. */
    private @Nullable Double largestHeld(List<Answers> ladder, double failed, List<List<Span>> draws) {
        double kept = ladder.stream()
                .filter(rung -> rung.commitment() < failed && keepsBoth(rung, later()))
                .mapToDouble(Answers::commitment)
                .max()
                .orElse(0);
        double next = ladder.stream()
                .mapToDouble(Answers::commitment)
                .filter(size -> size > kept)
                .min()
                .orElseThrow();
        double size = largest(kept, next, HINDSIGHT_PRECISION, draws, later(), false);
        return size > 0 ? size : null;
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
                    Text.count(rules.workload().warmUpDays(), "day"),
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

    /** Returns 0 where no size keeps both limits in the earlier part. */
    private double choose(List<Simulation.Load> timeline, boolean singleNode) throws Refusal {
        List<List<Span>> all = CallSource.outside(gaps, source.draws(period, drawCount()));
        checkCalls(all, earlier(), "earlier");
        List<List<Span>> draws = all.stream()
                .map(draw -> draw.stream()
                        .filter(call -> Answers.inside(call, earlier()))
                        .toList())
                .toList();

        // A period's mean is known once the next has begun.
        double peak = IntStream.range(1, timeline.size())
                .filter(index ->
                        timeline.get(index).start().toEpochMilli() <= earlier().to())
                .mapToDouble(index -> timeline.get(index - 1).load())
                .max()
                .orElse(0);
        double missed = terms.kilowatts() ? (1 + PRECISION) * peak : Math.floor(peak) + 1;
        return largest(0, missed, PRECISION, draws, earlier(), singleNode);
    }

    /** Halves the range between a size that keeps both limits in a part of the history, or 0, and one that does not. */
    private double largest(
            double low, double high, double precision, List<List<Span>> draws, Span part, boolean singleNode) {
        double kept = low;
        double missed = high;
        for (int round = 0; round < MOST_HALVINGS && missed - kept > precision * kept; round++) {
            double middle = rounded((kept + missed) / 2);
            if (middle <= kept || middle >= missed) {
                break;
            }
            boolean enough =
                    keepsBoth(answers(List.of(middle), draws, part, singleNode).get(0), part);
            kept = enough ? middle : kept;
            missed = enough ? missed : middle;
        }
        return kept;
    }

    /** Down, to whole devices or three digits of kilowatts. */
    private double rounded(double size) {
        return terms.kilowatts()
                ? BigDecimal.valueOf(size)
                        .round(new MathContext(3, RoundingMode.DOWN))
                        .doubleValue()
                : Math.floor(size);
    }

    private boolean keepsBoth(Answers answers, Span part) {
        return reliable(answers.in(part))
                && requireNonNullElse(answers.lateShare(), 0.0) <= rules.offer().maxLateShare();
    }

    private boolean reliable(Answers.Count count) {
        return count.share() >= rules.workload().reliability();
    }

    /** Counts the cost to users in one part. A replay of the earlier part sees no later submission. */
    private List<Answers> answers(List<Double> sizes, List<List<Span>> draws, Span part, boolean singleNode) {
        long untilMillis = part.equals(earlier()) ? part.to() : Long.MAX_VALUE;
        List<CallExperiment> experiments = sizes.stream()
                .flatMap(size -> draws.stream()
                        .map(draw -> new CallExperiment(terms, draw, size, part, untilMillis, singleNode)))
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
                answers.in(later()).share(),
                answers.lateShare());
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
                if (reliable(count)) {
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

    private Offer.@Nullable Money money(double kilowatts, double callsPerYear, double share, PricedHours lost) {
        Double price = rules.workload().price();
        if (price == null) {
            return null;
        }
        double revenue = kilowatts * price;
        double penalties = kilowatts
                * callsPerYear
                * (1 - share)
                * requireNonNullElse(rules.offer().penalty(), price / callsPerYear);
        return new Offer.Money(
                price,
                revenue,
                penalties,
                lost.cost(),
                revenue - penalties - requireNonNullElse(lost.cost(), 0.0),
                Numbers.ratio(revenue - penalties, lost.hours()));
    }
}
