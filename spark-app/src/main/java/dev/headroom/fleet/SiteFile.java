package dev.headroom.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.InputException;
import dev.headroom.core.Numbers;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the operator's site file, as conf/site.example.conf shows it. Any fact may be left out; none may be wrong. */
public final class SiteFile {
    private static final int FIRST_YEAR = 1950;
    private static final int LAST_YEAR = 2100;
    private static final double MOST_PUE = 5;
    private static final double MOST_AMOUNT = 1e9;
    private static final int MOST_GPUS = 10_000_000;

    private SiteFile() {}

    /** Reads the file that the settings name. Without one, nothing is known of the site. */
    public static Site of(Storage storage, Settings settings) {
        String file = FleetSettings.of(settings).siteFile();
        return file == null ? Site.UNKNOWN : read(storage, file, settings);
    }

    public static Site read(Storage storage, String file, Settings settings) {
        SiteFileGroup root = new SiteFileGroup(Settings.parse(storage, file).root(), "")
                .allowing("name", "scheduler", "year", "cooling", "hardware", "carbon", "prices", "quotas");
        if (root.keys().isEmpty()) {
            throw new InputException(file + " holds no site facts; conf/site.example.conf shows them");
        }
        SiteSettings words = SiteSettings.of(settings);
        Integer year = root.whole("year", FIRST_YEAR, LAST_YEAR);
        SiteFileGroup prices = root.group("prices").allowing("currency", "per-kwh", "per-gpu-hour");
        prices.needs("per-kwh", "currency");
        prices.needs("per-gpu-hour", "currency");
        return new Site(
                root.text("name"),
                root.choice("scheduler", List.of("slurm", "kubernetes", "other")),
                year,
                cooling(root.group("cooling"), words),
                hardware(root.group("hardware"), words, requireNonNullElse(year, LAST_YEAR), prices.has("currency")),
                carbon(root.group("carbon"), words),
                new Site.Prices(
                        prices.text("currency"),
                        prices.number("per-kwh", 0, MOST_AMOUNT),
                        prices.number("per-gpu-hour", 0, MOST_AMOUNT)),
                quotas(root.group("quotas")));
    }

    private static Site.Cooling cooling(SiteFileGroup given, SiteSettings words) {
        given.allowing("type", "built", "climate-zone", "pue", "facility-mwh", "it-mwh");
        given.either("pue", "it-mwh");
        given.needs("it-mwh", "facility-mwh");
        Double pue = given.number("pue", 1, MOST_PUE);
        Double facility = given.number("facility-mwh", 0.01, MOST_AMOUNT);
        Double it = given.number("it-mwh", 0.01, MOST_AMOUNT);
        if (facility != null && it != null) {
            pue = facility / it;
            if (pue < 1 || pue > MOST_PUE) {
                throw given.invalid(
                        "facility-mwh",
                        "from 1 to " + Text.number(MOST_PUE) + " times it-mwh, since their ratio is the PUE");
            }
        }
        return new Site.Cooling(
                given.choice("type", words.coolingTypes()),
                given.whole("built", FIRST_YEAR, LAST_YEAR),
                given.choice("climate-zone", words.climateZones()),
                pue,
                facility);
    }

    private static Site.Hardware hardware(SiteFileGroup given, SiteSettings words, int lastYear, boolean currency) {
        given.allowing("workload", "gpus");
        List<SiteFileGroup> entries = given.groups("gpus");
        List<Site.Gpus> all =
                entries.stream().map(entry -> gpus(entry, lastYear, currency)).toList();
        for (int i = 0; i < all.size(); i++) {
            for (Site.Gpus earlier : all.subList(0, i)) {
                checkPools(entries.get(i), all.get(i), earlier, all);
            }
        }
        return new Site.Hardware(given.choice("workload", words.workloads()), all);
    }

    /** Refuses two entries that would leave a job's pool, or a pool's price, in doubt. */
    private static void checkPools(SiteFileGroup entry, Site.Gpus gpus, Site.Gpus earlier, List<Site.Gpus> all) {
        if (gpus.pool().equalsIgnoreCase(earlier.pool())) {
            if (gpus.perGpuHour() != null
                    && earlier.perGpuHour() != null
                    && !gpus.perGpuHour().equals(earlier.perGpuHour())) {
                throw entry.fault(
                        "per-gpu-hour",
                        "differs from that of an earlier entry of the pool " + Text.quote(gpus.pool())
                                + "; a pool has one price");
            }
            return;
        }
        String both = " in two pools, " + Text.quote(earlier.pool()) + " and " + Text.quote(gpus.pool());
        for (String partition : gpus.partitions()) {
            if (earlier.partitions().contains(partition)) {
                throw entry.fault(
                        "partitions",
                        "puts the partition " + Text.quote(partition) + both
                                + "; give both entries the same pool, or leave out their partitions so that jobs belong by GPU model");
            }
        }
        boolean byModel = all.stream()
                .filter(other -> other.pool().equalsIgnoreCase(gpus.pool())
                        || other.pool().equalsIgnoreCase(earlier.pool()))
                .allMatch(other -> other.partitions().isEmpty());
        if (byModel && gpus.model().equalsIgnoreCase(earlier.model())) {
            throw entry.fault("model", "puts the " + Text.quote(gpus.model()) + both + "; list each pool's partitions");
        }
    }

    private static Site.Gpus gpus(SiteFileGroup given, int lastYear, boolean currency) {
        given.allowing(
                "model",
                "count",
                "year",
                "pool",
                "partitions",
                "per-gpu-hour",
                "purchase-price",
                "tflops",
                "embodied-kg",
                "mig-configured",
                "mig-active");
        for (String price : List.of("per-gpu-hour", "purchase-price")) {
            if (given.has(price) && !currency) {
                throw given.fault(price, "needs prices.currency");
            }
        }
        given.needs("mig-active", "mig-configured");
        given.needs("mig-configured", "mig-active");
        String model = given.text("model");
        Integer count = given.whole("count", 1, MOST_GPUS);
        if (model == null || count == null) {
            throw given.missing(model == null ? "model" : "count");
        }
        Integer configured = given.whole("mig-configured", 1, MOST_GPUS);
        Double active = configured == null
                ? null
                : Numbers.product(given.number("mig-active", 0, configured), 1.0 / configured);
        return new Site.Gpus(
                model,
                count,
                given.whole("year", FIRST_YEAR, lastYear),
                given.number("tflops", 0.01, MOST_AMOUNT),
                given.number("embodied-kg", 0, MOST_AMOUNT),
                active,
                requireNonNullElse(given.text("pool"), model).strip(),
                given.names("partitions"),
                given.number("per-gpu-hour", 0, MOST_AMOUNT),
                given.number("purchase-price", 0, MOST_AMOUNT));
    }

    private static Site.Carbon carbon(SiteFileGroup given, SiteSettings words) {
        given.allowing(
                "method",
                "recs-same-year",
                "ppa-documented",
                "renewables-claimed",
                "claimed-tonnes",
                "annual-mwh",
                "grid-region",
                "grid-kg-per-mwh");
        given.either("grid-region", "grid-kg-per-mwh");
        String region = given.choice("grid-region", words.kgPerMwhByRegion().keySet());
        return new Site.Carbon(
                given.choice("method", words.carbonMethods()),
                given.flag("recs-same-year"),
                given.flag("ppa-documented"),
                given.flag("renewables-claimed"),
                Numbers.product(given.number("claimed-tonnes", 0, MOST_AMOUNT), 1000.0),
                given.number("annual-mwh", 0.01, MOST_AMOUNT),
                region,
                region == null
                        ? given.number("grid-kg-per-mwh", 0, 2000)
                        : words.kgPerMwhByRegion().get(region));
    }

    private static Map<String, Double> quotas(SiteFileGroup given) {
        Map<String, Double> quotas = new TreeMap<>();
        given.keys().stream()
                .filter(given::has)
                .forEach(namespace -> quotas.put(namespace, requireNonNull(given.number(namespace, 0.01, MOST_GPUS))));
        return quotas;
    }
}
