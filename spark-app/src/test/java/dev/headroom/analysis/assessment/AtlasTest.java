package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.JobRow;
import dev.headroom.SparkTest;
import dev.headroom.Trace;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Follows each piece of advice by editing the input, assesses again, and expects the gain that was promised. */
class AtlasTest extends SparkTest {
    private static final long serialVersionUID = 1L;
    private static final String SITE = """
            cooling { type = air, built = 2016, climate-zone = 4A, pue = 1.6 }
            hardware { workload = large-training, gpus = [{ model = V100, count = 64, year = 2019 }] }
            carbon { method = unbundled-recs, grid-kg-per-mwh = 400 }
            prices { currency = EUR, per-kwh = 0.2, per-gpu-hour = 2 }
            scheduler = slurm
            """;
    private static final List<JobRow> JOBS = List.of(
            JobRow.of("healthy", 8, 7.2, 30),
            JobRow.of("healthy", 1, 0.9, 20),
            JobRow.of("wide", 8, 1.5, 10),
            JobRow.of("wide", 8, 1.2, 6),
            JobRow.of("starved", 1, 0.2, 12),
            JobRow.of("forgotten", 2, 0.02, 9),
            JobRow.of("fragile", 4, 3.6, 5).ending("FAILED"),
            JobRow.of("typo", 4, 3.6, 0.05).ending("FAILED"),
            JobRow.of("padded", 2, 1.8, 3).limitedTo(48),
            JobRow.of("padded", 2, 1.8, 4).limitedTo(48),
            JobRow.of("padded", 1, 0.9, 2).limitedTo(24));

    private Assessment assess(String input, String site) {
        try (Trace trace = headroom().read(input)) {
            return trace.set("assess.atlas.least-gpu-hours", 0)
                    .set("assess.atlas.least-share", 0)
                    .set("assess.atlas.least-money", 0)
                    .assess(null, write("site.conf", site), null);
        }
    }

    private Assessment assess(List<JobRow> jobs, String site) {
        return assess(write("jobs.csv", JobRow.csv(jobs)), site);
    }

    private static List<JobRow> changing(Action action, Function<JobRow, Optional<JobRow>> change) {
        return JOBS.stream()
                .flatMap(job -> job.name().equals(action.subject()) ? change.apply(job).stream() : Stream.of(job))
                .toList();
    }

    private static int figureIn(String text, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as(text).isTrue();
        return Integer.parseInt(found.group(1));
    }

    private Assessment following(Action action, String site) {
        return switch (action.kind()) {
            case RELEASE_IDLE, FAILED_RUNS, EARLY_FAILURES -> assess(changing(action, job -> Optional.empty()), site);
            case FEWER_GPUS ->
                assess(changing(action, job -> Optional.of(job.on(figureIn(action.advice(), "--gpus=(\\d+)")))), site);
            case SHARE_GPUS ->
                assess(
                        changing(action, job -> Optional.of(job.on(1.0 / figureIn(action.advice(), "Put (\\d) pods")))),
                        site);
            case FEED_GPUS -> assess(changing(action, job -> Optional.of(job.at(0.8))), site);
            case TIME_LIMITS ->
                assess(
                        changing(
                                action,
                                job -> Optional.of(job.limitedTo(figureIn(action.advice(), "--time=(\\d+)") / 60.0))),
                        site);
            case QUOTA -> assess(JOBS, site + "quotas.biology-lab = " + figureIn(action.advice(), "gpu to (\\d+)"));
            case STAGE_FIRST -> throw new AssertionError("a job table shows no idle stretch");
            case CARBON_ACCOUNTING -> assess(JOBS, site + "carbon.method = grid-average");
            case COOLING -> assess(JOBS, site + "cooling.pue = 1.40");
            case HARDWARE -> throw new AssertionError("no purchase is advised");
        };
    }

    private static void assertGain(Action.Gain gain, Assessment before, Assessment after) {
        ToDoubleFunction<ToDoubleFunction<Assessment>> drop =
                figure -> figure.applyAsDouble(before) - figure.applyAsDouble(after);
        double hours = drop.applyAsDouble(one -> one.ace().gpuHoursAllocated());
        double kwh = drop.applyAsDouble(one -> one.energy().total().facilityKwh());
        assertThat(gain.gpuHours()).isCloseTo(hours, within(1e-6));
        assertThat(requireNonNullElse(gain.kwh(), 0.0)).isCloseTo(kwh, within(1e-6));
        assertThat(requireNonNullElse(gain.co2Kg(), 0.0)).isCloseTo(0.4 * kwh, within(1e-6));
        assertThat(requireNonNullElse(gain.money(), 0.0)).isCloseTo(2 * hours + 0.2 * kwh, within(1e-6));
        assertThat(gain.composite())
                .isCloseTo(-drop.applyAsDouble(one -> one.scores().grade().composite()), within(1e-9));
    }

    @Test
    void everySlurmActionNamesSomethingHereAndGainsWhatItSays() {
        Assessment before = assess(JOBS, SITE);
        assertThat(before.actions())
                .extracting(action -> action.kind().label() + " " + action.subject())
                .containsExactly(
                        "fewer_gpus wide",
                        "failed_runs fragile",
                        "release_idle forgotten",
                        "feed_gpus starved",
                        "early_failures typo",
                        "time_limits padded",
                        "cooling cooling.pue",
                        "carbon_accounting carbon.method");
        for (Action action : before.actions()) {
            assertGain(requireNonNullElse(action.upperBound(), action.firm()), before, following(action, SITE));
            assertThat(action.firm() != null)
                    .as(action.title())
                    .isEqualTo(Set.of(Action.Kind.TIME_LIMITS, Action.Kind.CARBON_ACCOUNTING)
                            .contains(action.kind()));
        }
        Action limits = before.actions().get(5);
        assertThat(limits.advice()).contains("--time=300");
        assertThat(limits.firm().reservedGpuHours()).isEqualTo(2 * (48 - 5) + 2 * (48 - 5) + (24 - 5));
    }

    @Test
    void kubernetesGetsSharingAndQuotas() {
        String site = SITE + "scheduler = kubernetes\nquotas.biology-lab = 64\n";
        Assessment before = assess(JOBS, site);
        List<Action> own = before.actions().stream()
                .filter(action -> action.kind() == Action.Kind.SHARE_GPUS || action.kind() == Action.Kind.QUOTA)
                .toList();
        assertThat(own).extracting(Action::subject).containsExactly("starved", "biology-lab");
        own.forEach(action ->
                assertGain(requireNonNullElse(action.upperBound(), action.firm()), before, following(action, site)));
        assertThat(own.get(1).firm().reservedGpuHours()).isEqualTo((64 - 41) * 30);
    }

    @Test
    void onlyGpusSeenIdleGiveAFirmGain() {
        Assessment before = assess(jobOnSixWorkingGpusOf(8, 60), SITE);
        Action action = before.actions().get(0);
        assertThat(action.kind()).isEqualTo(Action.Kind.FEWER_GPUS);
        assertThat(action.subjectType() + " " + action.subject()).isEqualTo("user grace");
        assertThat(action.firm().gpuHours()).isCloseTo(2, within(1e-9));
        assertThat(action.upperBound()).isNull();
        assertThat(action.advice()).contains("--gpus=6");
        assertGain(action.firm(), before, assess(jobOnSixWorkingGpusOf(6, 60), SITE));

        Assessment glimpsed = assess(jobOnSixWorkingGpusOf(8, 20), SITE);
        assertThat(glimpsed.actions().get(0).firm()).isNull();
        assertThat(glimpsed.ace().waste().firmGpuHours()).isZero();
        assertThat(assess(jobOnSixWorkingGpusOf(8, 5), SITE).actions())
                .as("too few samples for any advice")
                .noneMatch(other -> "grace".equals(other.subject()));

        try (Trace trace = headroom().read(jobOnSixWorkingGpusOf(8, 20))) {
            Assessment lenient =
                    trace.set("ace.rightsizing.firm-sample-coverage", 0.05).assess();
            assertThat(lenient.ace().waste().firmGpuHours()).isCloseTo(2, within(1e-9));
            assertThat(lenient.actions().get(0).firm().gpuHours()).isCloseTo(2, within(1e-9));
        }
    }

    @Test
    void aRunKnownOnlyByItsEndIsInTheTimelineAndKeepsItsShareOfAWindow() {
        String input = write("jobs.csv", """
                job_id,job_name,requested_gpus,used_gpus,duration_minutes,state,end_time
                1,starved,1,0.2,480,COMPLETED,2026-03-02T04:00:00
                """);
        try (Trace trace = headroom().read(input)) {
            Assessment half = trace.set("select.from", "2026-03-02").assess();
            assertThat(half.usage().timeline()).isNotEmpty().allMatch(interval -> interval.gpusAllocated() == 1);
            assertThat(half.actions().get(0).upperBound().gpuHours()).isCloseTo(4 * (1 - 0.2 / 0.8), within(1e-9));
        }
    }

    @Test
    void oldHardwareLowersTheGradeAndIsNoAction() {
        Assessment assessment = assess(JOBS, SITE);
        assertThat(assessment.scores().core().score()).isLessThan(0.6);
        assertThat(assessment.actions()).extracting(Action::kind).doesNotContain(Action.Kind.HARDWARE);
    }

    private String jobOnSixWorkingGpusOf(int gpus, int minutesSampled) {
        String names =
                IntStream.range(0, gpus).mapToObj(gpu -> "\"gpu" + gpu + "\"").collect(Collectors.joining(","));
        write("trace/cluster_job_log", """
                [{"status": "Pass", "vc": "v", "jobid": "a", "user": "grace", "submitted_time": "2017-10-07 00:59:00",
                  "attempts": [{"start_time": "2017-10-07 01:00:00", "end_time": "2017-10-07 02:00:00", "detail": [{"ip": "m1", "gpus": [%s]}]}]},
                 {"status": "Pass", "vc": "v", "jobid": "b", "user": "alan", "submitted_time": "2017-10-07 00:59:00",
                  "attempts": [{"start_time": "2017-10-07 01:00:00", "end_time": "2017-10-07 02:00:00", "detail": [{"ip": "m2", "gpus": ["gpu0", "gpu1", "gpu2"]}]}]}]
                """.formatted(names));
        write(
                "trace/cluster_gpu_util",
                "time,machineId"
                        + IntStream.range(0, 8)
                                .mapToObj(gpu -> ",gpu" + gpu + "_util")
                                .collect(Collectors.joining()) + "\n"
                        + IntStream.range(0, minutesSampled)
                                .mapToObj(minute ->
                                        "2017-10-06 18:%02d:00 PDT,m1,30,30,30,30,30,30,0,0,\n".formatted(minute))
                                .collect(Collectors.joining()));
        return folder.resolve("trace").toString();
    }
}
