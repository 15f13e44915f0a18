package dev.headroom.analysis.assessment;

import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.fleet.Site;
import dev.headroom.result.Basis;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.Scorecard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says what would let each part run, or make it whole. */
final class MissingEvidence {
    private final Grader grader;
    private final Evidence evidence;
    private final Site site;
    private final List<ClusterProfile.Gap> gaps = new ArrayList<>();

    private MissingEvidence(Grader grader) {
        this.grader = grader;
        evidence = grader.evidence();
        site = grader.site();
    }

    static List<ClusterProfile.Gap> of(Grader grader, Scorecard scores) {
        MissingEvidence found = new MissingEvidence(grader);
        found.ofMeasuredParts(scores);
        found.ofSiteParts(scores);
        found.ofEnergy();
        return List.copyOf(found.gaps);
    }

    private void add(boolean lacking, String part, String needs) {
        if (lacking) {
            gaps.add(new ClusterProfile.Gap(part, needs));
        }
    }

    private void ofMeasuredParts(Scorecard scores) {
        add(
                scores.ace() == null,
                "ACE",
                "GPU utilization averaged over time, such as a DCGM export given with --telemetry"
                        + (evidence.ace().utilizationBasis() == Basis.PEAK ? "; peaks do not enter the grade" : ""));
        QueueTimes queue = evidence.queue();
        add(queue == null, "PACE", "each job's submit and start time");
        add(scores.pace() != null && scores.ace() == null, "PACE", "GPU utilization averaged over time");
        if (grader.scheduler() == SchedulerKind.KUBERNETES) {
            add(evidence.namespaces().isEmpty(), "PACE", "the namespaces' quotas in the site file");
        } else if (queue != null) {
            add(
                    queue.smallJobMedianSeconds() == null || queue.largeJobMedianSeconds() == null,
                    "PACE",
                    "both jobs of up to 2 GPUs and jobs of 8 or more, to compare their waits");
        }
    }

    private void ofSiteParts(Scorecard scores) {
        Site.Cooling cooling = site.cooling();
        keys(
                "COOL",
                "",
                key("cooling.pue", cooling.pue()),
                key("cooling.type", cooling.type()),
                key("cooling.built", cooling.built()),
                key("cooling.climate-zone", cooling.climateZone()));
        List<Site.Gpus> fleet = site.hardware().gpus();
        keys(
                "CORE",
                "",
                key("hardware.workload", site.hardware().workload()),
                key("hardware.gpus", fleet.isEmpty() ? null : fleet));
        if (scores.core() != null) {
            Core core = grader.settings().core();
            keys("CORE", ", since the trace has no dates", key("year", grader.year()));
            for (Site.Gpus gpus : fleet) {
                keys(
                        "CORE",
                        ", for the " + AdviceWording.shown(gpus.model()),
                        key("year", gpus.year()),
                        key("tflops and embodied-kg", core.embodied(gpus).orElse(null)));
            }
        }
        keys("FLUX", "", key("carbon.method", site.carbon().method()));
        add(
                scores.flux() != null && scores.flux().untraceable() == null,
                "FLUX",
                "carbon.claimed-tonnes, carbon.annual-mwh and the grid's intensity in the site file, to check the claim of renewables");
        add(
                grader.scheduler() == SchedulerKind.OTHER && site.scheduler() == null,
                "Advice",
                "scheduler in the site file, for advice in Slurm's or Kubernetes' terms");
    }

    private void ofEnergy() {
        EnergyUse energy = evidence.energy();
        add(energy.kwh() == null, "Energy", "GPU power readings, or utilization averaged over time to model them from");
        add(
                energy.gpuHoursDefaultRating() > 0,
                "Energy",
                "the GPUs' model, in the setting energy.default-model, or their watts, in energy.rated-watts");
        add(
                energy.kwh() != null && evidence.cap() == null,
                "Power cap",
                (evidence.startsRecorded() ? "" : "start times, and ") + "the draw of "
                        + Text.number(Numbers.tidy(100 * grader.settings().capCoverage()))
                        + "% of the GPU-hours");
        Double intensity = site.carbon().gridKgPerMwh();
        keys("Carbon", "", key("carbon.grid-region or carbon.grid-kg-per-mwh", intensity));
        keys(
                "Money",
                "",
                key("prices.per-kwh", site.prices().perKwh()),
                site.pricesEveryPool() ? "" : "prices.per-gpu-hour");
    }

    private static String key(String name, @Nullable Object value) {
        return value == null ? name : "";
    }

    private void keys(String part, String reason, String... keys) {
        String missing = Arrays.stream(keys).filter(key -> !key.isEmpty()).collect(Collectors.joining(", "));
        add(!missing.isEmpty(), part, missing + " in the site file" + reason);
    }
}
