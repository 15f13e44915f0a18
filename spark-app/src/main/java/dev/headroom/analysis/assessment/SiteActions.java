package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;

import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.survey.HeldGpus;
import dev.headroom.result.Action;
import dev.headroom.result.Scorecard;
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
        return Stream.concat(namespaces.map(this::quota), Stream.of(carbon(), cooling()))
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
}
