package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.Scorecard;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The phrases that the terminal and the pages share: those for any result, then those about one assessment. */
record ReportWords(Assessment assessment) {
    private static final double LEAST_VISIBLE_RISE = 0.0005;

    static String score(double score) {
        return String.format(Locale.ROOT, "%.3f", score);
    }

    /** Rounding never turns nearly all into all, or a little into none. */
    static String share(double fraction) {
        if (Numbers.below(0, fraction) && fraction < 0.001) {
            return "<0.1%";
        }
        return fraction > 0.999 && Numbers.below(fraction, 1) ? ">99.9%" : Text.percent(fraction);
    }

    /** Without a needless decimal, for a setting such as 5%. */
    static String plainPercent(double fraction) {
        return Text.percent(fraction).replace(".0%", "%");
    }

    static String orDash(@Nullable Double value, DoubleFunction<String> format) {
        return value == null ? "-" : format.apply(value);
    }

    /** What goes before a figure of use that is not a time average. */
    static String qualifier(@Nullable Basis basis) {
        return basis == Basis.PEAK ? "at most " : basis == Basis.ASSUMED ? "an assumed " : "";
    }

    /** The same before a figure of waste. */
    static String wasteQualifier(@Nullable Basis basis) {
        return basis == Basis.PEAK ? "at least " : "";
    }

    static String capitalised(String word) {
        return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
    }

    static String origin(EnergyUse.@Nullable Origin origin) {
        return origin == null ? "unknown" : origin.label().replace('_', ' ');
    }

    static String energy(double kwh) {
        return kwh >= 1000 ? Text.number(kwh / 1000) + " MWh" : Text.amount(kwh) + " kWh";
    }

    static String carbon(double kg) {
        return (kg >= 1000 ? Text.number(kg / 1000) + " t" : Text.amount(kg) + " kg") + " CO₂";
    }

    String money(double amount) {
        return money(amount < 10 ? "%.2f" : "%,.0f", amount);
    }

    String cents(double amount) {
        return money("%,.2f", amount);
    }

    private String money(String format, double amount) {
        String currency = requireNonNullElse(assessment.profile().currency(), "");
        return currency + (currency.length() > 1 ? " " : "") + String.format(Locale.ROOT, format, amount);
    }

    /** Whether money counts GPU-hours, and not electricity alone. */
    boolean pricesGpuHours() {
        return assessment.bill().total().gpuCost() != null;
    }

    String tier() {
        return capitalised(Text.label(assessment.scores().grade().tier()));
    }

    String standing() {
        Scorecard.Grade grade = assessment.scores().grade();
        return grade.confidence() == null
                ? "no part has the data it needs"
                : grade.weights().size() + " of 5 parts, " + grade.confidence().label() + " confidence on " + support()
                        + (heldBack(grade) ? "; the missing parts hold the tier down" : "");
    }

    /** Such as "14 measured jobs over 2 days". */
    String support() {
        DataPeriod period = assessment.ace().period();
        return Text.count(
                        assessment.energy().waste() == null
                                ? 0
                                : assessment.ace().jobsAnalyzed(),
                        "measured job")
                + (period == null ? "" : " over " + Text.duration(secondsCovered(period, period.from(), period.to())));
    }

    /** The part of {@code [from, to)} that the records cover. */
    static double secondsCovered(DataPeriod period, Instant from, Instant to) {
        ToDoubleFunction<DataPeriod.Stretch> shared = stretch -> Math.max(
                0,
                Math.min(to.getEpochSecond(), stretch.to().getEpochSecond())
                        - Math.max(from.getEpochSecond(), stretch.from().getEpochSecond()));
        return shared.applyAsDouble(new DataPeriod.Stretch(period.from(), period.to()))
                - period.gaps().stream().mapToDouble(shared).sum();
    }

    /** Such as "Up to 900 GPU-hours can be recovered, worth EUR 1,800." */
    String recoverable(Assessment.Recoverable gain) {
        Assessment.Cost most = gain.upperBound();
        return (Numbers.below(gain.firm().gpuHours(), most.gpuHours()) ? "Up to " : "") + Text.amount(most.gpuHours())
                + " GPU-hours can be recovered" + worth(most) + ".";
    }

    /** Empty without prices. */
    String worth(Assessment.Cost cost) {
        return cost.money() == null
                ? ""
                : ", worth " + money(cost.money()) + (pricesGpuHours() ? "" : " in electricity alone");
    }

    private boolean heldBack(Scorecard.Grade grade) {
        if (grade.composite() == null || grade.tier() == Scorecard.Tier.FRONTIER) {
            return false;
        }
        Scorecard.Tier next = Scorecard.Tier.values()[grade.tier().ordinal() - 1];
        return !Numbers.below(
                grade.composite(), QuotedSettings.of(assessment).leastOfTier().applyAsDouble(next));
    }

    /** Money, energy and carbon, as far as they are known. The energy of a gain rests on a model of the change. */
    List<String> amounts(@Nullable Double kwh, @Nullable Double co2Kg, @Nullable Double money) {
        return Stream.of(
                        Optional.ofNullable(money).map(this::money),
                        Optional.ofNullable(kwh).map(known -> energy(known) + " modelled"),
                        Optional.ofNullable(co2Kg).map(ReportWords::carbon))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The main figure first; never empty. */
    List<String> gain(Action.Gain gain) {
        List<String> figures = new ArrayList<>();
        if (gain.gpuHours() > 0) {
            figures.add(Text.amount(gain.gpuHours()) + " GPU-hours");
        }
        if (gain.reservedGpuHours() > 0) {
            figures.add(Text.amount(gain.reservedGpuHours()) + " GPU-hours");
            figures.add("of reservations, not of use");
        }
        figures.addAll(amounts(gain.kwh(), gain.co2Kg(), gain.money()));
        // The grade has a section of its own, so it is named only where nothing else changes.
        if (figures.isEmpty() && gain.composite() != null && Math.abs(gain.composite()) >= LEAST_VISIBLE_RISE) {
            figures.add(String.format(Locale.ROOT, "grade %+.3f", gain.composite()));
        }
        return figures.isEmpty() ? List.of("no change in the grade") : figures;
    }

    /** What each part lacks, on one line for each. */
    Map<String, String> gaps() {
        return assessment.profile().gaps().stream()
                .collect(Collectors.groupingBy(
                        ClusterProfile.Gap::part,
                        LinkedHashMap::new,
                        Collectors.mapping(ClusterProfile.Gap::needs, Collectors.joining("; "))));
    }

    /** Returns words to put after a figure that rests on samples of which some are missing; else nothing. */
    static String sampled(@Nullable Double sampleCoverage) {
        return sampleCoverage == null || sampleCoverage >= 0.99
                ? ""
                : " (from " + share(sampleCoverage) + " of the expected samples)";
    }
}
