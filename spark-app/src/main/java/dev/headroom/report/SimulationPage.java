package dev.headroom.report;

import static dev.headroom.report.Chart.largest;
import static dev.headroom.report.Chart.values;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.model.Job;
import dev.headroom.result.DataPeriod;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.Offer;
import dev.headroom.result.Simulation;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A simulation as one offline page, which opens with its answers. */
public final class SimulationPage {
    private final Simulation result;
    private final SimulationWords words;
    private final Page page;

    private record Named<T>(String name, T figures) {}

    private SimulationPage(Simulation result) {
        this.result = result;
        words = new SimulationWords(result);
        page = new Page(
                "Simulation" + (result.cluster().equals(Job.UNNAMED_CLUSTER) ? "" : ": " + result.cluster()),
                "A replay without foresight of " + words.scope() + ".");
    }

    public static String of(Simulation result) {
        SimulationPage view = new SimulationPage(result);
        view.page.open(lede(result)).open(HtmlBlocks.warnings(result.warnings()));
        view.baseline();
        new WhatIfSections(result).whatIfs(view.page);
        if (result.offer() != null) {
            view.offer(result.offer());
            view.cost(result.offer().cost());
        } else if (result.calls() != null) {
            view.cost(result.calls().cost());
        }

        view.page
                .section("Method", "What is assumed")
                .text("The records cover " + DataPeriod.describe(result.period()) + ". Power: "
                        + FlexWords.powerBasis(result.watts(), result.sizeUnit()) + ".")
                .add(HtmlBlocks.list(result.assumptions()));
        return view.page.render();
    }

    /** Returns the answers and the table of what-ifs, for another page. */
    static Html opening(Simulation result) {
        return Html.join(List.of(lede(result), new WhatIfSections(result).savings()));
    }

    /** The fit comes first, then the what-ifs, and then the offer, unless that failed its test. */
    private static Html lede(Simulation result) {
        SimulationWords words = new SimulationWords(result);
        List<Html> tiles = new ArrayList<>();
        Offer offer = result.offer();
        Simulation.Calls calls = result.calls();
        if (offer != null) {
            tiles.add(HtmlBlocks.tile(
                    (offer.chosen() ? "Offer" : "Commitment") + (offer.holds() ? "" : " that fell short"),
                    words.load(offer.commitment()),
                    requireNonNullElse(offer.product(), "for up to " + Text.duration(60 * offer.callMinutes()))));
            tiles.add(HtmlBlocks.tile(
                    "Met in the test", SimulationWords.share(offer.tested().share()), "of " + words.test(offer)));
            if (offer.money() != null) {
                tiles.add(HtmlBlocks.tile(
                        SimulationWords.netLabel(offer.money()),
                        Text.amount(offer.money().net()),
                        words.money(offer.money())));
            }
            tiles.add(lateTile(offer.cost(), words.hours(offer.hoursLostPerYear()) + " lost a year"));
        } else if (calls != null) {
            tiles.add(HtmlBlocks.tile("Commitment", words.load(calls.commitment()), "at every call"));
            tiles.add(HtmlBlocks.tile(
                    "Calls met", Text.number((double) calls.met()), "of " + Text.number((double) calls.count())));
            tiles.add(lateTile(calls.cost(), words.hours(calls.cost().hoursLost()) + " lost"));
        }
        WhatIfWords replay = new WhatIfWords(result);
        List<String> answers = new ArrayList<>(List.of(replay.fit(), replay.answer()));
        answers.add(offer != null && !offer.holds() ? 0 : answers.size(), words.sentence());
        answers.removeIf(String::isEmpty);
        String risk = offer == null ? "" : words.pauseRisk(offer);
        return Html.of(
                "<div class='lede'>{}{}</div>{}",
                Html.each(answers, text -> Html.of("<p>{}</p>", text)),
                HtmlBlocks.tiles(tiles),
                risk.isEmpty() ? Html.EMPTY : Html.of("<p>{}</p>", risk));
    }

    /** The offer alone, for the first screen of another page. */
    static Optional<Html> offerTile(Simulation result) {
        SimulationWords words = new SimulationWords(result);
        return Optional.ofNullable(result.offer())
                .map(offer -> HtmlBlocks.tile(
                        offer.held() ? "Offer to the grid" : "Offer that fell short",
                        words.load(offer.commitment()),
                        "met " + SimulationWords.share(offer.tested().share()) + " of calls in a test, with "
                                + SimulationWords.late(offer.cost().lateShare()) + " of jobs late" + words.basis()));
    }

    private static Html lateTile(Simulation.UserCost cost, String note) {
        return HtmlBlocks.tile("Jobs late", SimulationWords.late(cost.lateShare()), note);
    }

    private void offer(Offer offer) {
        List<Offer.Rung> ladder = offer.ladder();
        Html shares = new Chart(
                        "The share of calls met at each commitment",
                        Axis.categories(
                                "Commitment, " + result.unit().symbol(),
                                ladder.stream()
                                        .map(rung -> Text.amount(rung.commitment()))
                                        .toList()),
                        Axis.percents("Calls met", 1))
                .bars(
                        new Chart.Bars("Earlier weeks", ChartColour.MUTED, values(ladder, Offer.Rung::earlierShare)),
                        new Chart.Bars("Later weeks", ChartColour.MAIN, values(ladder, Offer.Rung::laterShare)))
                .rule("Target", ChartColour.INK, offer.reliability())
                .html();
        long callsPerHour =
                offer.byHour().stream().mapToLong(Offer.Slice::calls).sum()
                        / offer.byHour().size();
        page.section("Offer", "How firm it is")
                .text("The earlier weeks are " + words.dates(offer.from(), offer.testedFrom()) + ", and the later "
                        + words.dates(offer.testedFrom(), offer.to()) + ". The share to quote is that of the later"
                        + " weeks, with its 95% interval of " + SimulationWords.interval(offer.tested()) + ".")
                .add(HtmlBlocks.columns(List.of(
                        HtmlBlocks.figure("A larger promise is kept less often", shares, ""),
                        HtmlBlocks.figure(
                                "By hour of the day",
                                byHour(offer),
                                "The largest of the sizes tried that meets the target at that hour, with hindsight, on about "
                                        + Text.count(callsPerHour, "call")
                                        + " each."))))
                .add(HtmlBlocks.figure(
                        "Other sizes in the later weeks",
                        new HtmlTable<>(ladder)
                                .number("Commitment", Offer.Rung::commitment, words::load)
                                .number("Calls met", Offer.Rung::laterShare, SimulationWords::share)
                                .number("Jobs late", Offer.Rung::laterLateShare, SimulationWords::late)
                                .html(),
                        ""))
                .add(HtmlBlocks.figure(
                        "By month",
                        new HtmlTable<>(offer.byMonth())
                                .text("Month", Offer.Slice::name)
                                .number("Calls", Offer.Slice::calls)
                                .number("Met", Offer.Slice::share, SimulationWords::share)
                                .number("Largest size", Offer.Slice::commitment, words::load)
                                .html(),
                        "Over all the draws. The largest size is chosen with hindsight; a dash means that none of those"
                                + " tried meets the target."));
    }

    private Html byHour(Offer offer) {
        double[] sizes = values(offer.byHour(), Offer.Slice::commitment);
        return new Chart(
                        "The largest commitment by hour of the day",
                        Axis.categories(
                                "Time of day" + (result.relativeTimes() ? "" : " (" + result.zone() + ")"),
                                offer.byHour().stream().map(Offer.Slice::name).toList()),
                        Axis.numbers(result.unit().symbol(), Math.max(offer.commitment(), largest(sizes))))
                .bars(new Chart.Bars("Largest size", ChartColour.MAIN, sizes))
                .rule(offer.chosen() ? "Offer" : "Commitment", ChartColour.INK, offer.commitment())
                .html();
    }

    private void cost(Simulation.UserCost cost) {
        page.section("Users", "What the calls cost users")
                .text(
                        "A job is late if it ends more than 15 minutes, and more than 5% of its turnaround, after it would"
                                + " have without calls. Queues pass delays on to jobs that were never paused.")
                .add(HtmlBlocks.columns(List.of(
                        HtmlBlocks.figure("By size", late(result.sizeUnit().symbol(), cost.bySize()), ""),
                        HtmlBlocks.figure("By length", late("Run time", cost.byLength()), ""))));
    }

    private static Html late(String heading, List<Simulation.Late> groups) {
        return new HtmlTable<>(groups)
                .text(heading, Simulation.Late::group)
                .number("Jobs", Simulation.Late::jobs)
                .number("Late", Simulation.Late::share, Text::percent)
                .html();
    }

    private void baseline() {
        Simulation.Outcome baseline = result.baseline();
        List<Named<Simulation.Waits>> rows = new ArrayList<>();
        rows.add(new Named<>("Replayed", requireNonNull(baseline.waits())));
        if (result.recordedWaits() != null) {
            rows.add(new Named<>("Recorded", result.recordedWaits()));
        }
        List<Html> tiles = new ArrayList<>(
                List.of(HtmlBlocks.tile("Occupancy", FlexWords.percent(baseline.occupancy()), "held over installed")));
        if (baseline.energyKwh() != null) {
            tiles.add(HtmlBlocks.tile(
                    "Energy", ReportWords.energy(baseline.energyKwh()), "of the devices, idle ones included"));
        }
        if (baseline.cost() != null) {
            tiles.add(HtmlBlocks.tile(
                    "Electricity cost",
                    new WhatIfWords(result).money(baseline.cost()),
                    "of that energy, without hardware"));
        }
        if (baseline.carbonKg() != null) {
            tiles.add(HtmlBlocks.tile("Carbon", ReportWords.carbon(baseline.carbonKg()), "of that energy"));
        }
        Section section = page.section("Replay", "How near the replay comes to the records")
                .text(
                        result.pools().isEmpty()
                                ? ""
                                : "The cluster has " + new WhatIfWords(result).pools()
                                        + ", and nobody calls in this replay.")
                .add(result.pools().isEmpty() ? Html.EMPTY : new WhatIfSections(result).fit())
                .add(HtmlBlocks.tiles(tiles))
                .add(HtmlBlocks.figure(
                        "Waits, beside the records",
                        new HtmlTable<>(rows)
                                .text("", Named::name)
                                .number("Jobs", row -> row.figures.jobs())
                                .number("Mean", row -> row.figures.meanSeconds(), Text::duration)
                                .number("Median", row -> row.figures.medianSeconds(), Text::duration)
                                .number("95th", row -> row.figures.p95Seconds(), Text::duration)
                                .html(),
                        result.recordedWaits() == null
                                ? "The records hold no waits."
                                : "The further these lie apart, the less the replay's hours mean by themselves."));
        if (result.timeline().size() > 1) {
            section.add(HtmlBlocks.figure("Load", load(), ""));
        }
    }

    private Html load() {
        List<Simulation.Load> timeline = result.timeline();
        double[] times = values(timeline, at -> (double) at.start().getEpochSecond());
        double[] loads = values(timeline, Simulation.Load::load);
        Axis x = Axis.time(
                timeline.get(0).start(),
                timeline.get(timeline.size() - 1).start(),
                ZoneId.of(result.zone()),
                !result.relativeTimes());
        String unit = result.unit().symbol() + (result.unit() == FlexStudy.Unit.KILOWATTS ? " above idle" : "");
        Offer offer = result.offer();
        double level = offer == null ? 0 : offer.commitment();
        Chart chart =
                new Chart("The baseline's load over time", x, Axis.numbers(unit, Math.max(level, largest(loads))));
        if (offer == null) {
            return chart.area("Load", ChartColour.MAIN, times, loads).html();
        }
        return chart.area("Load", ChartColour.MUTED, times, loads)
                .area(
                        "Later weeks",
                        ChartColour.MAIN,
                        times,
                        values(timeline, at -> at.start().isBefore(offer.testedFrom()) ? null : at.load()))
                .rule(offer.chosen() ? "Offer" : "Commitment", ChartColour.INK, level)
                .html();
    }
}
