package dev.headroom.analysis.assessment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.Settings;
import dev.headroom.fleet.Site;
import dev.headroom.result.Scorecard;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The method's worked examples, and both sides of every edge. The expected figures are written here, not read from the settings. */
class ScoresTest {
    private static final Settings SETTINGS = Settings.defaults();
    private static final double HAIR = 1e-6;

    private final Pace pace = new Pace(SETTINGS);
    private final Core core = new Core(SETTINGS);

    private static QueueTimes queue(double pressure, double smallJob, double spread) {
        return new QueueTimes(6000 * pressure, 0, 600, 600 * spread, 6000, 6000 * smallJob, 6000.0);
    }

    private static double signal(List<Scorecard.Signal> signals, String name) {
        return signals.stream()
                .filter(signal -> signal.name().equals(name))
                .findFirst()
                .orElseThrow()
                .score();
    }

    private double paceSignal(String name, double value) {
        Scorecard.Pace scored = name.equals("pending")
                ? pace.ofKubernetes(null, new QueueTimes(0, 60 * value, 0, 0, 1, null, null), null)
                : pace.ofQueue(queue(value, value, value), 1 - value);
        return signal(scored.signals(), name);
    }

    @ParameterizedTest
    @CsvSource({
        "pressure, 0.10, 1, 0.85",
        "pressure, 0.25, 0.85, 0.70",
        "pressure, 0.5, 0.70, 0.50",
        "pressure, 1, 0.50, 0.30",
        "pressure, 2, 0.30, 0.10",
        "small_job, 0.4, 1, 0.85",
        "small_job, 0.6, 0.85, 0.65",
        "small_job, 0.8, 0.65, 0.45",
        "small_job, 1, 0.45, 0.20",
        "spread, 3, 1, 0.80",
        "spread, 5, 0.80, 0.55",
        "spread, 10, 0.55, 0.30",
        "spread, 20, 0.30, 0.10",
        "calibration, 0.8, 0.75, 1",
        "calibration, 0.6, 0.50, 0.75",
        "calibration, 0.4, 0.25, 0.50",
        "calibration, 0.2, 0, 0.25",
        "pending, 5, 1, 0.8",
        "pending, 15, 0.8, 0.6",
        "pending, 30, 0.6, 0.4",
        "pending, 60, 0.4, 0.2"
    })
    void paceEdges(String name, double edge, double justBelow, double onIt) {
        assertThat(paceSignal(name, edge - HAIR)).isEqualTo(justBelow);
        assertThat(paceSignal(name, edge)).isEqualTo(onIt);
    }

    @Test
    void paceExampleAloneAndWithCalibration() {
        Scorecard.Pace alone = pace.ofQueue(queue(1.8, 0.95, 12), null);
        assertThat(alone.score()).isCloseTo(0.3525, within(1e-12));
        assertThat(alone.partial()).isTrue();
        Scorecard.Pace whole = pace.ofQueue(queue(1.8, 0.95, 12), 0.3);
        assertThat(whole.score()).isCloseTo(0.40 * 0.75 + 0.60 * 0.3525, within(1e-12));
        assertThat(whole.partial()).isFalse();
    }

    @Test
    void waitsOfZeroCountAsAMinuteAndAMissingSignalIsLeftOut() {
        Scorecard.Pace scored = pace.ofQueue(new QueueTimes(0, 0, 0, 240, 300, 0.0, null), 0.0);
        assertThat(scored.signals()).extracting(Scorecard.Signal::value).containsExactly(0.2, 4.0, 1.0);
        assertThat(scored.queue()).isCloseTo((0.40 * 0.85 + 0.25 * 0.80) / 0.65, within(1e-12));
        assertThat(scored.partial()).isTrue();
        assertThat(pace.ofQueue(null, 0.1)).isNull();
    }

    @Test
    void kubernetesPace() {
        QueueTimes twentyMinutes = new QueueTimes(0, 1200, 0, 0, 1, null, null);
        assertThat(pace.ofKubernetes(0.6, twentyMinutes, 0.9).score())
                .isCloseTo(0.5 * 0.6 + 0.3 * 0.6 + 0.2 * 0.9, within(1e-12));
        assertThat(pace.ofKubernetes(0.6, twentyMinutes, null).partial()).isTrue();
        assertThat(pace.ofKubernetes(0.6, null, null)).isNull();
    }

    private static Scorecard.Cool cool(String type, int built, String zone, double pue) {
        return new Cool(SETTINGS).of(new Site.Cooling(type, built, zone, pue, null));
    }

    @ParameterizedTest
    @CsvSource({"air, 2008, 6A, 1.72, 0.171, D", "liquid, 2021, 2A, 1.08, 1, A", "air, 2021, 4A, 2.5, 0, F"})
    void coolExamples(String type, int built, String zone, double pue, double score, String letter) {
        assertThat(cool(type, built, zone, pue).score()).isCloseTo(score, within(5e-4));
        assertThat(cool(type, built, zone, pue).letter()).isEqualTo(letter);
    }

    @ParameterizedTest
    @CsvSource({"1.25, A, B", "1.35, B, C", "1.45, C, D", "1.60, D, F"})
    void coolLetterEdges(double pue, String onIt, String justAbove) {
        assertThat(cool("air", 2020, "4A", pue).letter()).isEqualTo(onIt);
        assertThat(cool("air", 2020, "4A", pue + HAIR).letter()).isEqualTo(justAbove);
    }

    @ParameterizedTest
    @CsvSource({
        "air, 1.55, 1.40, 1.30",
        "water, 1.45, 1.30, 1.20",
        "liquid, 1.35, 1.20, 1.10",
        "hybrid, 1.45, 1.28, 1.15"
    })
    void coolEraEdges(String type, double early, double middle, double late) {
        assertThat(Stream.of(2009, 2010, 2018, 2019)
                        .map(year -> cool(type, year, "7", 1.5).benchmark()))
                .containsExactly(early, middle, middle, late);
    }

    private static Site.Gpus gpus(String model, int count, @Nullable Integer year) {
        return new Site.Gpus(model, count, year, null, null, null);
    }

    private Scorecard.Core core(Site.Gpus... fleet) {
        return core.of(new Site.Hardware("large-training", List.of(fleet)), 2026);
    }

    @Test
    void coreExample() {
        Scorecard.Core scored = core(gpus("H100", 512, 2023), gpus("A100", 256, 2021));
        assertThat(scored.score()).isCloseTo(0.701, within(5e-4));
        assertThat(scored.letter()).isEqualTo("B");
        assertThat(scored.partial()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 0.80", "4, 0.80, 0.60", "6, 0.60, 0.35", "8, 0.35, 0.15"})
    void coreAgeEdges(int age, double onIt, double aYearLater) {
        assertThat(signal(core(gpus("H100", 1, 2026 - age)).signals(), "age")).isEqualTo(onIt);
        assertThat(signal(core(gpus("H100", 1, 2025 - age)).signals(), "age")).isEqualTo(aYearLater);
    }

    @Test
    void coreUsesTheOperatorsFiguresAndLeavesOutWhatNobodyKnows() {
        Scorecard.Core unlisted = core(gpus("Zeta 9", 8, 2026));
        assertThat(unlisted.score()).isCloseTo((0.40 * 0.40 + 0.35) / 0.75, within(1e-12));
        assertThat(unlisted.partial()).isTrue();
        Scorecard.Core given = core(new Site.Gpus("NVIDIA GB200", 8, null, 1000.0, 560.0, 0.5));
        assertThat(given.signals()).extracting(Scorecard.Signal::name).containsExactly("fit", "embodied");
        assertThat(given.score()).isCloseTo((0.40 * 0.5 + 0.25 * 0.75) / 0.65, within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({
        "core, 0.80, A, B",
        "core, 0.65, B, C",
        "core, 0.50, C, D",
        "core, 0.35, D, F",
        "flux, 0.85, A, B",
        "flux, 0.65, B, C",
        "flux, 0.45, C, D",
        "flux, 0.25, D, F"
    })
    void letterEdges(String part, double edge, String onIt, String justBelow) {
        Function<Double, String> letter = score -> part.equals("core")
                ? core(new Site.Gpus("GB200", 1, null, null, null, score)).letter()
                : new Flux(SETTINGS.with("assess.flux.methods.unknown", score))
                        .of(carbon("unknown", false, false, null), null)
                        .letter();
        assertThat(letter.apply(edge)).isEqualTo(onIt);
        assertThat(letter.apply(edge - HAIR)).isEqualTo(justBelow);
    }

    private static Site.Carbon carbon(String method, boolean sameYear, boolean documented, @Nullable Double claimedKg) {
        return new Site.Carbon(method, sameYear, documented, true, claimedKg, 1000.0, null, 386.0);
    }

    @ParameterizedTest
    @CsvSource({
        "direct-ppa, false, true, 1, A",
        "proxy-ppa, false, true, 0.9, A",
        "marginal-rates, true, false, 0.85, A",
        "grid-average, false, false, 0.5, C",
        "bundled-recs, true, true, 0.65, B",
        "unbundled-recs, false, false, 0.2, F",
        "unknown, false, false, 0, F"
    })
    void fluxMethods(String method, boolean sameYear, boolean documented, double score, String letter) {
        Scorecard.Flux flux = new Flux(SETTINGS).of(carbon(method, sameYear, documented, null), null);
        assertThat(flux.score()).isCloseTo(score, within(1e-12));
        assertThat(flux.letter()).isEqualTo(letter);
    }

    @ParameterizedTest
    @CsvSource({
        "unbundled-recs, 192999, true",
        "bundled-recs, 193000, false",
        "direct-ppa, 0, false",
        "bundled-recs, , "
    })
    void aClaimOnCertificatesUnderHalfOfTheGridsIsUntraceable(String method, Double claimedKg, Boolean untraceable) {
        Scorecard.Flux flux = new Flux(SETTINGS).of(carbon(method, false, false, claimedKg), null);
        assertThat(flux.gridImpliedKg()).isEqualTo(386_000);
        assertThat(flux.untraceable()).isEqualTo(untraceable);
    }

    private static Grade.Support covering(double coverage) {
        return new Grade.Support(1000, 30.0, coverage);
    }

    private static Scorecard.Grade grade(String parts, double score, Grade.Support support) {
        return new Grade(SETTINGS)
                .of(
                        Arrays.stream(parts.split(" ")).collect(Collectors.toMap(Grade.Part::valueOf, any -> score)),
                        support);
    }

    @Test
    void gradeExample() {
        Scorecard.Grade grade = new Grade(SETTINGS)
                .of(
                        Map.of(
                                Grade.Part.ACE,
                                0.740,
                                Grade.Part.PACE,
                                0.853,
                                Grade.Part.COOL,
                                1.0,
                                Grade.Part.CORE,
                                0.713,
                                Grade.Part.FLUX,
                                1.0),
                        covering(1));
        assertThat(grade.composite()).isCloseTo(0.838, within(5e-4));
        assertThat(grade.tier()).isEqualTo(Scorecard.Tier.OPTIMIZED);
        assertThat(new Grade(SETTINGS)
                        .of(Map.of(Grade.Part.ACE, 0.5, Grade.Part.COOL, 1.0), covering(1))
                        .composite())
                .isCloseTo((0.175 + 0.20) / 0.55, within(1e-12));
        assertThat(new Grade(SETTINGS).of(Map.of(), covering(0)))
                .isEqualTo(new Scorecard.Grade(null, Scorecard.Tier.PENDING, null, Map.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "ACE PACE COOL CORE FLUX, 0.85, FRONTIER, OPTIMIZED",
        "ACE PACE COOL CORE, 0.85, OPTIMIZED, OPTIMIZED",
        "PACE COOL CORE FLUX, 0.70, OPTIMIZED, CAPABLE",
        "ACE PACE COOL, 0.70, CAPABLE, CAPABLE",
        "ACE PACE COOL, 0.60, CAPABLE, DEVELOPING",
        "COOL CORE FLUX, 0.60, CAPABLE, BASELINE",
        "ACE PACE, 0.60, DEVELOPING, DEVELOPING",
        "ACE PACE, 0.45, DEVELOPING, BASELINE",
        "PACE COOL, 0.99, BASELINE, BASELINE",
        "ACE, 0.99, BASELINE, BASELINE"
    })
    void tierEdges(String parts, double edge, Scorecard.Tier onIt, Scorecard.Tier justBelow) {
        assertThat(grade(parts, edge, covering(1)).tier()).isEqualTo(onIt);
        assertThat(grade(parts, edge - HAIR, covering(1)).tier()).isEqualTo(justBelow);
    }

    @ParameterizedTest
    @CsvSource({
        "ACE PACE, 200, 14, 0.8, HIGH",
        "ACE PACE, 199, 14, 0.8, MEDIUM",
        "ACE PACE, 200, 13.9, 0.8, MEDIUM",
        "ACE PACE, 200, 14, 0.79, MEDIUM",
        "ACE PACE, 200, , 1, MEDIUM",
        "ACE PACE, 30, 3, 0.5, MEDIUM",
        "ACE PACE, 14, 30, 1, LOW",
        "ACE PACE, 5000, 2.9, 1, LOW",
        "ACE PACE, 200, 14, 0.499, LOW",
        "ACE COOL, 200, 14, 1, MEDIUM",
        "COOL CORE FLUX, 200, 14, 1, LOW",
        "PACE, 200, 14, 0, LOW"
    })
    void confidence(String parts, long jobs, Double days, double coverage, Scorecard.Confidence expected) {
        assertThat(grade(parts, 0.5, new Grade.Support(jobs, days, coverage)).confidence())
                .isEqualTo(expected);
    }
}
