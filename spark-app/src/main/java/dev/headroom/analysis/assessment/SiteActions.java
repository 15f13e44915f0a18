package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;

import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.survey.HeldGpus;
import dev.headroom.result.Action;
import dev.headroom.result.Scorecard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The actions that change a fact of the site file, and not the jobs. */
final class SiteActions {
    private static final String SETTING = "setting";
    private static final String GRID_AVERAGE = "grid-average";

    private final Grader grader;
    private final Site site;
    private final Scorecard before;

    SiteActions(Grader grader) {
        this.grader = grader;
        site = grader.site();
        before = grader.score();
    }

    Stream<Action> all() {
        Stream<HeldGpus> namespaces = grader.scheduler() == SchedulerKind.KUBERNETES
                ? grader.evidence().namespaces().stream()
                : Stream.empty();
        return Stream.concat(namespaces.map(this::quota), Stream.of(carbon(), cooling(), hardware()))
                .flatMap(Optional::stream);
    }

    private Action.Gain gain(Grader changed, double reservedGpuHours, @Nullable Double facilityKwh) {
        return grader.gain(site.costOfFacility(facilityKwh), reservedGpuHours, changed.score());
    }

    private Optional<Action> quota(HeldGpus namespace) {
        double hours = grader.evidence().hoursCovered();
        double granted = grader.quota(namespace);
        double needed = namespace.mostAtOnce() == null ? granted : Numbers.ceil(namespace.mostAtOnce());
        if (hours == 0 || needed == 0 || needed >= granted) {
            return Optional.empty();
        }
        Map<String, Double> quotas = new TreeMap<>(site.quotas());
        quotas.put(namespace.name(), needed);
        return Optional.of(new Action(
                Action.Kind.QUOTA,
                "account",
                namespace.name(),
                "Lower the quota of namespace " + AdviceWording.shown(namespace.name()) + " to " + Text.gpus(needed),
                "It is granted " + Text.gpus(granted) + " and never held more than " + Text.number(needed)
                        + " at once.",
                "Set requests.nvidia.com/gpu to " + (long) needed
                        + " in its ResourceQuota, and grant the rest to teams that wait.",
                gain(grader.with(site.withQuotas(quotas)), (granted - needed) * hours, null),
                null));
    }

    private Optional<Action> carbon() {
        Site.Carbon traced = new Site.Carbon(
                /* method= */ GRID_AVERAGE,
                site.carbon().recsSameYear(),
                site.carbon().ppaDocumented(),
                /* renewablesClaimed= */ false,
                /* claimedKg= */ null,
                site.carbon().annualMwh(),
                site.carbon().gridRegion(),
                site.carbon().gridKgPerMwh());
        Grader changed = grader.with(site.withCarbon(traced));
        Scorecard.Flux flux = before.flux();
        if (flux == null || requireNonNull(changed.score().flux()).score() <= flux.score()) {
            return Optional.empty();
        }
        String claim = Boolean.TRUE.equals(flux.untraceable())
                ? ", and the " + Text.number(requireNonNull(flux.claimedKg()) / 1000)
                        + " t claimed cannot be traced: the grid implies "
                        + Text.number(requireNonNull(flux.gridImpliedKg()) / 1000) + " t"
                : "";
        return Optional.of(new Action(
                Action.Kind.CARBON_ACCOUNTING,
                SETTING,
                "carbon.method",
                "Report carbon at the grid's average intensity",
                "This site's method is " + flux.method() + claim + ".",
                "State the location-based figure, or sign a power purchase agreement. This changes the accounts, not the emissions.",
                gain(changed, 0, null),
                null));
    }

    /** Whether this plant can reach its benchmark is not in the data, so the gain is an upper bound. */
    private Optional<Action> cooling() {
        Scorecard.Cool cool = before.cool();
        if (cool == null) {
            return Optional.empty();
        }
        double target = Math.max(1, cool.benchmark() + cool.climate());
        if (!Numbers.below(target, cool.pue())) {
            return Optional.empty();
        }
        Site.Cooling now = site.cooling();
        Grader changed = grader.with(site.withCooling(
                new Site.Cooling(now.type(), now.built(), now.climateZone(), target, now.facilityMwh())));
        return Optional.of(new Action(
                Action.Kind.COOLING,
                SETTING,
                "cooling.pue",
                String.format(Locale.ROOT, "Bring the PUE from %.2f to %.2f", cool.pue(), target),
                String.format(
                        Locale.ROOT,
                        "The benchmark for %s cooling built in %d, in climate zone %s, is %.2f.",
                        now.type(),
                        now.built(),
                        now.climateZone(),
                        target),
                "Look at set points, containment and free cooling before buying plant. The gain counts the GPUs' energy only.",
                null,
                gain(changed, 0, Numbers.product(grader.evidence().energy().kwh(), cool.pue() - target))));
    }

    /** Replaces the GPUs that fit the work least by as many of the model that fits it best. */
    private Optional<Action> hardware() {
        String workload = site.hardware().workload();
        if (before.core() == null || workload == null) {
            return Optional.empty();
        }
        Core core = grader.settings().core();
        Site.Gpus worst = Collections.min(
                site.hardware().gpus(), Comparator.comparingDouble(gpus -> core.fit(gpus.model(), workload)));
        String best = Collections.max(core.models(), Comparator.comparingDouble(model -> core.fit(model, workload)))
                .toUpperCase(Locale.ROOT);
        List<Site.Gpus> fleet = new ArrayList<>(site.hardware().gpus());
        fleet.set(fleet.indexOf(worst), new Site.Gpus(best, worst.count(), grader.year(), null, null, null));
        Grader changed = grader.with(site.withHardware(new Site.Hardware(workload, fleet)));
        String letter = requireNonNull(changed.score().core()).letter();
        // A purchase is worth naming only if a better model earns a better letter.
        if (core.listed(worst.model()).isEmpty()
                || core.fit(best, workload) <= core.fit(worst.model(), workload)
                || letter.compareTo(before.core().letter()) >= 0) {
            return Optional.empty();
        }
        return Optional.of(new Action(
                Action.Kind.HARDWARE,
                SETTING,
                "hardware.gpus",
                "At the next purchase, replace the " + Text.number(worst.count()) + " "
                        + AdviceWording.shown(worst.model()) + " GPUs first",
                String.format(
                        Locale.ROOT,
                        "They fit %s work at %.2f, the least of this fleet; the %s fits it at %.2f.",
                        workload,
                        core.fit(worst.model(), workload),
                        best,
                        core.fit(best, workload)),
                "The gain is the grade with as many new " + best
                        + " GPUs. It counts neither their price nor their power.",
                null,
                gain(changed, 0, null)));
    }
}
