package dev.headroom.fleet;

import dev.headroom.core.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The words that a site file may use. They are the keys of the tables in assess.conf. */
record SiteSettings(
        List<String> coolingTypes,
        List<String> climateZones,
        List<String> workloads,
        List<String> carbonMethods,
        Map<String, Double> kgPerMwhByRegion) {

    static SiteSettings of(Settings settings) {
        Map<String, Double> regions = new TreeMap<>();
        keys(settings, "assess.flux.regions")
                .forEach(name -> regions.put(name, settings.nonNegative("assess.flux.regions." + name)));
        return new SiteSettings(
                keys(settings, "assess.cool.benchmarks"),
                keys(settings, "assess.cool.climate"),
                settings.texts("assess.core.workloads"),
                keys(settings, "assess.flux.methods"),
                regions);
    }

    private static List<String> keys(Settings settings, String table) {
        return settings.keys(table).stream()
                .filter(key -> settings.isSet(table + "." + key))
                .toList();
    }
}
