package dev.headroom.report;

import dev.headroom.core.Text;
import dev.headroom.result.FlexMultiCall;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexSingleCall;
import dev.headroom.result.FlexStudy;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** A flexibility result for the terminal. */
public final class FlexSummary {
    private static final String ROW = "  %12s %14s %8s %9s %7s %9s %9s%n";

    private final FlexStudy study;
    private final StringBuilder text = new StringBuilder();

    private FlexSummary(FlexStudy study) {
        this.study = study;
    }

    public static String of(FlexResult result) {
        return result.studies().stream()
                        .map(study -> new FlexSummary(study).describe(result))
                        .collect(Collectors.joining("\n"))
                + "\n" + result.assumptions().get(0).replace(". ", ".\n") + "\n";
    }

    private String describe(FlexResult result) {
        text.append("Grid flexibility of ")
                .append(Text.printable(study.title()))
                .append(result.synthetic() ? ", synthetic data" : "")
                .append("\n\n");
        headline();
        line("Power", FlexWords.powerBasis(study));
        line(
                "Terms",
                "calls of " + Text.number(study.callMinutes()) + " minutes; a job may take "
                        + FlexWords.setting(study.maxDelay()) + " longer");
        line("Studied", Text.count(study.jobs().studied(), "job") + ", " + FlexWords.scope(result, study));
        line("Baseline", FlexWords.baseline(study) + ", with a peak of " + FlexWords.power(study, study.peakPower()));

        if (study.merging() != null) {
            line("Merged", FlexWords.merging(study.merging()));
        }
        manyCalls();
        sweeps();
        return text.toString();
    }

    private void line(String label, String value) {
        text.append(String.format(Locale.ROOT, "  %-15s %s%n", label, value));
    }

    private void headline() {
        FlexStudy.Firm firm = study.firm();
        if (firm != null) {
            line("Firm", FlexWords.power(study, firm.size()) + " " + FlexWords.promise(firm));
            if (firm.yearlyRevenue() != null && firm.pricePerKilowattYear() != null) {
                line(
                        "Revenue",
                        Text.number(Math.rint(firm.yearlyRevenue())) + " a year at "
                                + Text.number(firm.pricePerKilowattYear()) + " a kW");
            }
        }
        FlexSingleCall single = study.singleCall();
        line(
                "One call",
                "a median of " + FlexWords.power(study, single.medianSize()) + ": "
                        + Text.percent(single.medianNormalized()) + " of the peak, "
                        + FlexWords.percent(single.medianRelative()) + " of the baseline");
        if (single.queueShare() != null) {
            line("Queue effect", Text.percent(single.queueShare()) + " of that needs no delay");
        }
        DoubleSummaryStatistics answered = study.fileCalls().stream()
                .map(FlexStudy.FileCall::size)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
        if (answered.getCount() > 0) {
            line(
                    "Your calls",
                    Text.number((double) answered.getCount()) + " answered: a mean of "
                            + FlexWords.power(study, answered.getAverage()) + ", the smallest "
                            + FlexWords.power(study, answered.getMin()));
        }
    }

    private void manyCalls() {
        if (study.multiCall().isEmpty()) {
            return;
        }
        text.append('\n')
                .append(String.format(
                        Locale.ROOT,
                        ROW,
                        "Calls a year",
                        "Mean call",
                        "of peak",
                        "of base",
                        "gap",
                        "no delay",
                        "jobs late"));
        for (FlexMultiCall many : study.multiCall()) {
            text.append(String.format(
                    Locale.ROOT,
                    ROW,
                    Text.number(many.callsPerYear()),
                    FlexWords.power(study, many.meanSize()),
                    Text.percent(many.meanNormalized()),
                    FlexWords.percent(many.meanRelative()),
                    Text.percent(many.meanGap()),
                    FlexWords.percent(many.queueShare()),
                    Text.percent(many.cost().delayedShare())));
        }
    }

    private void sweeps() {
        if (!study.sweeps().isEmpty()) {
            text.append("\n  Mean call in ")
                    .append(study.powerUnit().symbol())
                    .append(" at ")
                    .append(Text.number(study.sweeps().get(0).result().callsPerYear()))
                    .append(" calls a year\n");
        }
        for (FlexStudy.Parameter parameter : FlexStudy.Parameter.values()) {
            List<String> points = FlexWords.sweep(study, parameter).stream()
                    .map(point -> FlexWords.sweptValue(point) + ": "
                            + Text.number(point.result().meanSize()))
                    .toList();
            if (!points.isEmpty()) {
                line(FlexWords.parameter(parameter), String.join("   ", points));
            }
        }
    }
}
