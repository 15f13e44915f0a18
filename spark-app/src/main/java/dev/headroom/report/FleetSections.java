package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Text;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.Bill;
import dev.headroom.result.FleetOrigin;
import dev.headroom.result.FleetUse;
import dev.headroom.result.PoolUse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The parts of the report on the pools, and on what each account owes. */
final class FleetSections {
    private static final int POOLS_IN_OPENING = 8;
    private static final int POOLS_CHARTED = 12;
    private static final int POOLS_LISTED = 100;

    private final Assessment assessment;
    private final FleetUse fleet;
    private final ReportWords words;
    private final FleetWords sentences;

    /** A pool, the whole cluster, or the jobs in no pool. */
    private record Row(String name, PoolUse use) {}

    private record Payer(String name, Bill.Line line) {}

    FleetSections(Assessment assessment) {
        this.assessment = assessment;
        fleet = assessment.fleet();
        words = new ReportWords(assessment);
        sentences = new FleetWords(assessment);
    }

    /** One pool of unknown size has nothing to add to the rest of the report. */
    private boolean nothingToShow() {
        return fleet.total().gpuHoursInstalled() == null && assessment.pools().size() < 2;
    }

    private List<Row> rows(int most) {
        List<Row> rows = new ArrayList<>(List.of(new Row("Cluster", fleet.total())));
        if (assessment.pools().size() > 1 || fleet.inNoPool() != null) {
            assessment.pools().stream()
                    .limit(most)
                    .forEach(pool -> rows.add(new Row(FleetWords.name(pool.name()), pool)));
        }
        Stream.ofNullable(fleet.inNoPool()).forEach(none -> rows.add(new Row("In no pool", none)));
        return rows;
    }

    /** Returns the way from installed to used hours, for the cluster and each pool, and what stands out in it. */
    Html opening() {
        if (nothingToShow()) {
            return Html.EMPTY;
        }
        int hidden = assessment.pools().size() - POOLS_IN_OPENING;
        List<String> findings = sentences.findings();
        return Html.of(
                "<div class='fleet'>{}{}{}<p class='note'>{}{}</p>{}</div>",
                sentences
                        .way()
                        .map(way -> Html.of("<p class='answer'>{}</p>", way))
                        .orElse(Html.EMPTY),
                hours(rows(POOLS_IN_OPENING)),
                HoursBar.ofInstalled(fleet.total(), assessment.ace().utilizationBasis())
                        .legend(),
                sentences.origin(),
                hidden > 0
                        ? Html.of(" <a href='#pools'>{} below.</a>", Text.count(hidden, "smaller pool"))
                        : Html.EMPTY,
                HtmlBlocks.list(findings.subList(sentences.way().isPresent() ? 1 : 0, findings.size())));
    }

    private Html hours(List<Row> rows) {
        Basis basis = assessment.ace().utilizationBasis();
        HtmlTable<Row> table = new HtmlTable<>(rows)
                .name("Pool", Row::name)
                .markup("GPUs", "number", row -> Html.of("{}", size(row.use)))
                .number("Installed", row -> row.use.gpuHoursInstalled(), Text::amount)
                .number("Held", row -> row.use.gpuHoursAllocated(), Text::amount);
        if (fleet.total().gpuHoursUsed() != null) {
            table.number(basis == Basis.PEAK ? "Used, at most" : "Used", row -> row.use.gpuHoursUsed(), Text::amount);
        }
        table.markup(
                "Share of GPU-hours",
                "shares",
                row -> HoursBar.ofInstalled(row.use, basis).html());
        if (fleet.total().meanWaitSeconds() != null) {
            table.number("Mean wait", row -> row.use.meanWaitSeconds(), Text::duration);
        }
        if (fleet.total().allocatedCost() != null) {
            table.number("Cost of held", row -> row.use.allocatedCost(), words::money);
        }
        return table.html();
    }

    private static String size(PoolUse pool) {
        String mark =
                pool.sizeOrigin() == FleetOrigin.RECORDS ? "≥" : pool.sizeOrigin() == FleetOrigin.TELEMETRY ? "~" : "";
        return pool.gpus() == null ? "–" : mark + Text.number(pool.gpus());
    }

    void pools(Page page) {
        if (nothingToShow()) {
            return;
        }
        Section section = page.section("Pools", "How full each pool was");
        List<Row> rows = rows(POOLS_LISTED);
        if (assessment.pools().size() > POOLS_IN_OPENING) {
            section.add(hours(rows));
        }
        section.add(details(rows));
        if (assessment.pools().size() > POOLS_LISTED) {
            section.text(
                    "assessment.json has all " + Text.count(assessment.pools().size(), "pool") + ".");
        }
        List<Html> charts = rows(POOLS_CHARTED).stream()
                .filter(row -> !row.use.occupancy().isEmpty() && !row.use.equals(fleet.inNoPool()))
                .map(row -> HtmlBlocks.figure(row.name, new TimeChart(assessment).occupancy(row.use), ""))
                .toList();
        section.add(HtmlBlocks.columns(charts));
        fleet.imbalances().stream()
                .filter(found -> !found.jobs().isEmpty())
                .forEach(found -> section.add(movable(found)));
    }

    private Html details(List<Row> rows) {
        HtmlTable<Row> table = new HtmlTable<>(rows).name("Pool", Row::name);
        if (!fleet.total().gpuModels().isEmpty()) {
            table.name(
                    "Model",
                    row -> row.use.equals(fleet.total()) && rows.size() > 1
                            ? ""
                            : String.join(", ", row.use.gpuModels()));
        }
        table.number("Jobs", row -> row.use.jobs())
                .number("Never allocated", row -> row.use.gpuHoursUnallocated(), Text::amount)
                .number("Wait, 90th percentile", row -> row.use.p90WaitSeconds(), Text::duration);
        if (fleet.total().allocatedCost() != null) {
            table.number("A GPU-hour", row -> row.use.perGpuHour(), words::cents)
                    .number("Cost of unused", row -> row.use.unusedCost(), words::money)
                    .number("Cost of never allocated", row -> row.use.unallocatedCost(), words::money);
        }
        return table.html();
    }

    private static Html movable(FleetUse.Imbalance found) {
        Html table = new HtmlTable<>(found.jobs())
                .name("Job", FleetUse.MovableJob::jobId)
                .name("Name", FleetUse.MovableJob::jobName)
                .name("User", FleetUse.MovableJob::user)
                .number("GPUs", FleetUse.MovableJob::gpus)
                .number("GPU-hours", FleetUse.MovableJob::gpuHours, Text::amount)
                .number("Used", FleetUse.MovableJob::utilization, Text::percent)
                .number("Memory, at its peak", FleetUse.MovableJob::memoryShare, Text::percent)
                .html();
        return HtmlBlocks.figure(
                "Jobs that might move from " + FleetWords.name(found.fullPool()) + " to "
                        + FleetWords.name(found.freePool()),
                table,
                (found.jobs().size() < found.movableJobs()
                                ? "These are " + found.jobs().size() + " of " + Text.count(found.movableJobs(), "job")
                                        + ". "
                                : "")
                        + "Nothing shows how fast they would run there, so try one first."
                        + (found.jobs().stream().anyMatch(job -> job.memoryShare() == null)
                                ? " Where memory was not measured, the job may not fit."
                                : ""));
    }

    void bill(Page page) {
        Bill bill = assessment.bill();
        if (bill.total().cost() == null) {
            return;
        }
        List<Payer> payers = new ArrayList<>();
        bill.accounts().forEach(line -> payers.add(new Payer(requireNonNullElse(line.account(), "No account"), line)));
        Stream.ofNullable(bill.others()).forEach(others -> payers.add(new Payer("All other accounts", others)));
        payers.add(new Payer("Total", bill.total()));
        HtmlTable<Payer> table = new HtmlTable<>(payers)
                .name("Account", Payer::name)
                .number("GPU-hours held", payer -> payer.line.gpuHoursHeld(), Text::amount);
        if (bill.total().gpuHoursUnpriced() > 0) {
            table.number("Without a price", payer -> payer.line.gpuHoursUnpriced(), Text::amount);
        }
        table.number("GPUs", payer -> payer.line.gpuCost(), words::cents)
                .number("Electricity", payer -> payer.line.energyCost(), words::cents)
                .number("Cost", payer -> payer.line.cost(), words::cents);
        page.section("Cost", "What each account owes")
                .text(
                        "GPU-hours are charged as held, at the price of their pool. Electricity is charged where the energy is known."
                                + " chargeback.csv has these sums by month, user and pool.")
                .add(Html.of("<div class='bill'>{}</div>", table.html()));
    }
}
