package dev.headroom.ingest.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headroom.SparkTest;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.efficiency.Scorer;
import dev.headroom.analysis.energy.Meter;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.Settings;
import dev.headroom.distributed.SparkScope;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.join.InventedCluster.Exporter;
import dev.headroom.ingest.join.InventedCluster.Load;
import dev.headroom.model.DailyWork;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Measurement;
import dev.headroom.result.Basis;
import dev.headroom.result.JobScore;
import dev.headroom.result.Reconciliation;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads the files of {@linkplain InventedCluster invented clusters}, and holds the results to their true figures. */
class InventedClustersTest extends SparkTest {
    private static final int SEEDS = Integer.getInteger("headroom.seeds", 10);
    private static final Settings SETTINGS = Settings.defaults();
    private static final JobSelection ALL = JobSelection.of(SETTINGS, ZoneOffset.UTC);

    /** Minutes: midnight in Kathmandu, in Kolkata and in UTC, and a time that is on no grid. */
    private static final int[] CUTS = {0, 195, 210, 407, 540, InventedCluster.MINUTES + 10};

    private final Map<String, List<Load>> truth = new HashMap<>();

    @ParameterizedTest
    @EnumSource(Exporter.class)
    void theFiguresAreTrueOrUnknown(Exporter exporter) {
        for (int seed = 1; seed <= SEEDS; seed++) {
            InventedCluster cluster = new InventedCluster(seed, exporter);
            write("in/records-" + seed + (exporter.shares() ? ".json" : ".txt"), cluster.records());
            write("in/series-" + seed + ".json", cluster.telemetry());
            cluster.jobs.forEach((job, loads) -> truth.put(job.id(), loads));
        }
        try (SparkScope scope = new SparkScope(spark())) {
            JoinedTables tables = new JoinedTables(
                    InputReader.read(
                            scope, SETTINGS, List.of(folder.resolve("in").toString())),
                    SETTINGS);
            List<Job> jobs = tables.jobs().collect();
            List<Job> measured =
                    jobs.stream().filter(job -> job.utilization() != null).toList();

            assertThat(jobs).hasSameSizeAs(truth.keySet());
            assertThat((double) measured.size() / jobs.size())
                    .as("the share of jobs that are measured")
                    .isGreaterThan(exporter == Exporter.NO_LABELS ? 0.05 : 0.85);
            measured.forEach(job -> checkJob(job, exporter));
            checkWindows(measured, exporter);
            checkWorkSeen(tables.work().collect(), tables.provenance().reconciliation());
        }
    }

    private static Scorer scorer(JobSelection window) {
        return new Scorer(AceSettings.of(SETTINGS), window, Basis.MEAN, Set.of());
    }

    private void checkJob(Job job, Exporter exporter) {
        List<Load> loads = truth.get(job.jobId());
        String which = "job " + job.jobId() + ", which had " + loads;
        Measurement found = job.runs().get(0).mean();
        JobScore score = scorer(ALL).score(job);
        List<String> idle = loads.stream()
                .filter(Load::idle)
                .map(load -> load.gpu().host() + ":" + load.gpu().index())
                .toList();

        assertThat(job.gpus()).as(which).isEqualTo(loads.size());
        assertThat(found.measuredGpus()).as(which).isLessThanOrEqualTo(loads.size());
        assertThat(found.idleGpus()).as(which).isLessThanOrEqualTo(idle.size());
        if (exporter != Exporter.SLURM_JOB) {
            assertThat(found.idleness().devices().stream()
                            .flatMap(node -> node.gpus().stream().map(gpu -> node.host() + ":" + gpu)))
                    .as(which)
                    .isSubsetOf(idle);
        }
        if (score.firmSavingGpuHours() != null) {
            assertThat(score.firmSavingGpuHours())
                    .as(which)
                    .isLessThanOrEqualTo(
                            job.gpuHours() * (found.idleGpus() - score.inferredIdleGpus()) / loads.size() + 1e-9);
        }
        if (loads.stream().anyMatch(load -> load.video() && !load.idle())) {
            assertThat(score.nearZero()).as(which).isFalse();
        }
        // A shared GPU's value does not say whose work it is.
        if (!exporter.shares()) {
            assertThat(job.utilization())
                    .as(which)
                    .isCloseTo(InventedCluster.work(loads, 0, InventedCluster.MINUTES) / job.gpuHours(), within(0.06));
        }
        if (exporter == Exporter.PROLOG && idle.size() < loads.size()) {
            Load load = loads.get(0);
            assertThat(found.idleGpus()).as(which).isEqualTo(idle.size());
            assertThat(found.idleness().beforeWorkSeconds() / 60)
                    .as(which)
                    .isCloseTo(load.from() - load.job().start(), within(8.0));
            assertThat(found.idleness().afterWorkSeconds() / 60)
                    .as(which)
                    .isCloseTo(load.job().end() - load.to(), within(8.0));
        }
    }

    private static JobSelection window(int i) {
        return ALL.between(InventedCluster.time(CUTS[i]), InventedCluster.time(CUTS[i + 1]));
    }

    private void checkWindows(List<Job> jobs, Exporter exporter) {
        PowerModel power = new PowerModel(SETTINGS);
        List<Scorer> windows = IntStream.range(0, CUTS.length - 1)
                .mapToObj(i -> scorer(window(i)))
                .toList();
        double[] usedByWindow = new double[windows.size()];
        for (Job job : jobs) {
            double used = 0;
            double kwh = 0;
            for (int i = 0; i < windows.size(); i++) {
                JobScore part = windows.get(i).score(job);
                assertThat(part.gpuHoursUsed()).as(job.jobId()).isBetween(0.0, part.gpuHoursAllocated() + 1e-9);
                used += part.gpuHoursUsed();
                usedByWindow[i] += part.gpuHoursUsed();
                kwh += Objects.requireNonNullElse(
                        new Meter(power, window(i), null).of(job).kwh(), 0.0);
            }
            assertThat(used).as(job.jobId()).isCloseTo(job.gpuHours() * job.utilization(), within(1e-9));
            assertThat(kwh)
                    .as(job.jobId())
                    .isCloseTo(new Meter(power, ALL, null).of(job).kwh(), within(1e-9));
        }
        List<Load> loads =
                jobs.stream().flatMap(job -> truth.get(job.jobId()).stream()).toList();
        for (int i = 0; i < windows.size(); i++) {
            assertThat(usedByWindow[i])
                    .as("the work from minute %d with %s", CUTS[i], exporter)
                    .isCloseTo(InventedCluster.work(loads, CUTS[i], CUTS[i + 1]), withinPercentage(3));
        }
    }

    private void checkWorkSeen(List<DailyWork> days, Reconciliation whole) {
        List<Load> loads = truth.values().stream().flatMap(List::stream).toList();
        double seen = 0;
        double attributed = 0;
        for (int i = 0; i < CUTS.length - 1; i++) {
            Reconciliation part = DailyWork.within(days, window(i).window());
            assertThat(part.gpuHoursSeen() / InventedCluster.work(loads, CUTS[i], CUTS[i + 1]))
                    .as("the work seen from minute %d, of which lost scrapes miss a little", CUTS[i])
                    .isBetween(0.9, 1.03);
            seen += part.gpuHoursSeen();
            attributed += part.gpuHoursAttributed();
        }
        assertThat(seen).isCloseTo(whole.gpuHoursSeen(), within(1e-6));
        assertThat(attributed).isCloseTo(whole.gpuHoursAttributed(), within(1e-6));
    }
}
