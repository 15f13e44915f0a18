package dev.headroom.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Text;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The phrases about a simulation that the terminal and the pages share. */
record SimulationWords(Simulation result) {
    /** The answer, in one sentence. */
    String sentence() {
        Simulation.Calls calls = result.calls();
        Offer offer = result.offer();
        String data = result.synthetic() ? "On synthetic data, " : "";
        if (offer != null) {
            Offer.Money money = offer.money();
            double loss = money == null ? 0 : -money.net();
            return ReportWords.capitalised(data + offered(offer))
                    + (loss > 0 ? " At this price it loses " + Text.amount(loss) + " a year." : "");
        }
        if (calls != null) {
            return ReportWords.capitalised(data + "a commitment of " + qualified(calls.commitment()) + " met "
                    + Text.number((double) calls.met()) + " of " + Text.count(calls.count(), "call") + ".");
        }
        return ReportWords.capitalised(data + "no size can be promised, because " + result.noOffer() + ".");
    }

    private String offered(Offer offer) {
        String tested = share(offer.tested().share()) + " of calls (" + interval(offer.tested()) + ")";
        String size = qualified(offer.commitment());
        String outcome = "it met " + tested + ", with " + late(offer.cost().lateShare()) + " of jobs late";
        if (offer.holds()) {
            return offer.chosen()
                    ? "the cluster can offer " + size + " for " + Text.duration(60 * offer.callMinutes())
                            + ": it was chosen on the earlier weeks, and in the later ones " + outcome + "."
                    : "a commitment of " + size + " holds: in the later weeks " + outcome + ".";
        }
        return (offer.chosen() ? "an offer of " : "a commitment of ") + size + " cannot be promised at "
                + ReportWords.plainPercent(offer.reliability()) + " of calls and at most "
                + ReportWords.plainPercent(offer.maxLateShare())
                + " of jobs late: in the later weeks " + outcome + ", and "
                + (offer.largestHeld() == null
                        ? "no smaller size is known to keep both limits."
                        : "the largest size that kept both limits, with hindsight, was " + load(offer.largestHeld())
                                + ".");
    }

    /** Says what is unknown about pausing, and what can be offered without the jobs most at risk. */
    String pauseRisk(Offer offer) {
        if (result.sizeUnit() != FlexStudy.Unit.GPUS) {
            return "";
        }
        String risk = "A pause has not been tried on real GPUs, and may break jobs that span nodes.";
        Offer.SingleNode rest = offer.singleNode();
        if (rest == null) {
            return risk;
        }
        String without = risk + " Without those jobs (" + Text.percent(rest.spanningShare()) + " of the GPU-hours), ";
        return rest.commitment() == null
                ? without + "no size can be offered."
                : without + load(rest.commitment()) + (rest.holds() ? " holds" : " does not hold") + ": it met "
                        + share(requireNonNull(rest.metShare())) + " of calls, with " + late(rest.lateShare())
                        + " of jobs late.";
    }

    /** Rounded up, so that a share above the limit never shows as the limit. */
    static String late(@Nullable Double fraction) {
        return FlexWords.percent(fraction == null ? null : Math.max(0, Math.ceil(1000 * fraction - 1e-9)) / 1000);
    }

    /** Rounded down, so that a miss never shows as the target or as all. */
    static String share(double fraction) {
        return Text.percent(Math.floor(1000 * fraction + 1e-9) / 1000);
    }

    static String interval(Offer.Share share) {
        return String.format(
                Locale.ROOT, "%.0f to %.0f%%", Math.floor(100 * share.low()), Math.ceil(100 * share.high() - 1e-9));
    }

    /** Small sizes keep their digits, so that none is rounded up to more than was tested. */
    String load(double amount) {
        return digits(amount) + " " + result.unit().symbol();
    }

    private static String digits(double amount) {
        return amount >= 100
                ? Text.number(amount)
                : BigDecimal.valueOf(amount)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    String qualified(double amount) {
        return load(amount) + basis();
    }

    /** What stands beside a figure in kilowatts, unless nearly all of it was measured. */
    String basis() {
        FlexStudy.Watts watts = result.watts();
        if (watts == null || result.unit() != FlexStudy.Unit.KILOWATTS) {
            return "";
        }
        String basis = FlexWords.basis(watts);
        return basis.isEmpty() && result.cappableShare() > 0 ? " (modelled caps)" : basis;
    }

    String hours(double amount) {
        return Text.amount(amount) + " " + result.sizeUnit().symbol().replaceFirst("s$", "-hours");
    }

    String scope() {
        return Text.count(result.jobs(), "job") + " on "
                + Text.amount(result.baseline().meanCapacity()) + " "
                + result.sizeUnit().symbol() + " under "
                + new WhatIfWords(result).schedulers() + ", "
                + dates(result.from(), result.to());
    }

    String dates(Instant from, Instant to) {
        DateTimeFormatter day =
                DateTimeFormatter.ofPattern("d MMM yyyy", Locale.ENGLISH).withZone(ZoneId.of(result.zone()));
        return result.relativeTimes()
                ? Text.duration((double) Duration.between(from, to).toSeconds())
                : day.format(from) + " to " + day.format(to);
    }

    String test(Offer offer) {
        return Text.count(offer.tested().calls(), "call") + " in " + Text.count(offer.draws(), "draw") + " at "
                + Text.amount(offer.callsPerYear()) + " a year, " + dates(offer.testedFrom(), offer.to());
    }

    static String netLabel(Offer.Money money) {
        return money.lostHoursCost() == null ? "A year, before lost hours" : "Net a year";
    }

    String money(Offer.Money money) {
        String earned = Text.amount(money.revenue()) + " at " + Text.number(money.pricePerKilowattYear())
                + " a kW, less " + Text.amount(money.penalties()) + " in penalties";
        if (money.lostHoursCost() != null) {
            return earned + " and " + new WhatIfWords(result).money(money.lostHoursCost()) + " for the lost hours";
        }
        Double even = money.breakEvenHourPrice();
        return earned + "; the lost hours have no price"
                + (even == null || even <= 0 ? "" : ", and it breaks even at " + digits(even) + " for each");
    }

    static String waits(Simulation.Waits waits) {
        return "mean " + Text.duration(waits.meanSeconds()) + ", median " + Text.duration(waits.medianSeconds())
                + ", 95th percentile " + Text.duration(waits.p95Seconds());
    }

    static String times(double ratio) {
        return String.format(Locale.ROOT, "x%.2f", ratio);
    }
}
