package dev.headroom.ingest.join;

import dev.headroom.core.Numbers;
import dev.headroom.ingest.join.Allocation.MatchedBy;
import dev.headroom.model.Attempt;
import dev.headroom.model.Placement;
import dev.headroom.model.SeriesKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Settles which candidate devices were an attempt's, now that all its nodes and days are known. A job keeps the same
 * GPUs for its whole run, and never gets more than its record gives it.
 */
final class DeviceChoice {
    private static final int LABEL_LAG_MILLIS = 300_000;

    private final Attempt record;
    private final double idleUtilization;
    private final boolean labelled;
    private final boolean bySize;
    private final List<PartialUse> chosen = new ArrayList<>();

    /** For each device that is surely the attempt's, how much of the request it fills. */
    private final Map<String, Double> known = new HashMap<>();

    private final Map<String, List<PartialUse>> candidates = new TreeMap<>();
    private final Set<String> hosts = new HashSet<>();

    private DeviceChoice(Attempt record, double idleUtilization, boolean labelled) {
        this.record = record;
        this.idleUtilization = idleUtilization;
        this.labelled = labelled;
        bySize = AttemptDay.countsSize(record.gpus(), AttemptDay.sliced(record), record.access());
    }

    /** Returns the partial sums that count for the attempt; none if it is in doubt whether its GPUs worked. */
    static List<PartialUse> of(List<PartialUse> partials, Attempt record, double idleUtilization) {
        if (partials.stream().noneMatch(partial -> partial.matchedBy().candidate())) {
            return partials;
        }
        DeviceChoice choice = new DeviceChoice(
                record, idleUtilization, partials.stream().anyMatch(partial -> partial.matchedBy() == MatchedBy.LABEL));
        partials.forEach(choice::add);
        choice.choose();
        return choice.chosen;
    }

    /** Two exporters may show one GPU under its number on the node and under its number in the job. One is kept. */
    static List<PartialUse> oneNumbering(List<PartialUse> all) {
        if (all.stream().noneMatch(PartialUse::numberedByJob)) {
            return all;
        }
        boolean byJob =
                all.stream().noneMatch(partial -> !partial.numberedByJob() && partial.matchedBy() == MatchedBy.LABEL);
        return all.stream().filter(partial -> partial.numberedByJob() == byJob).toList();
    }

    /** Whether these are only single unlabelled scrapes, as when a label comes a scrape late or goes a scrape early. */
    static boolean changeOver(PartialUse partial) {
        return partial.matchedBy() != MatchedBy.LABEL
                && partial.sampleSums().stream()
                        .allMatch(sums -> sums.scrapes() == 1 && sums.stepMillis() <= LABEL_LAG_MILLIS);
    }

    private void add(PartialUse partial) {
        hosts.add(partial.host());
        if (partial.matchedBy().candidate()) {
            // A candidate's partial sums are of one device.
            candidates
                    .computeIfAbsent(partial.sampleSums().get(0).device(), device -> new ArrayList<>())
                    .add(partial);
        } else {
            chosen.add(partial);
            partial.sampleSums().forEach(sums -> known.put(sums.device(), amount(sums.series())));
        }
    }

    private double amount(SeriesKey device) {
        return bySize && device.share() != SeriesKey.UNKNOWN_SHARE ? device.share() : 1;
    }

    private double amount(List<PartialUse> ofDevice) {
        return amount(ofDevice.get(0).sampleSums().get(0).series());
    }

    private void choose() {
        // These are its own devices, on days on which they had no label.
        known.keySet().stream().sorted().forEach(device -> {
            List<PartialUse> own = candidates.remove(device);
            if (own != null) {
                take(own, MatchedBy.RECORD);
            }
        });
        double sure = known.values().stream().mapToDouble(amount -> amount).sum();
        double lacking = record.gpus() - sure;
        if (!Numbers.below(0, lacking) || candidates.isEmpty()) {
            return;
        }
        Set<String> nodes = record.placements().stream().map(Placement::host).collect(Collectors.toSet());
        long seen = nodes.stream().filter(hosts::contains).count();
        double possible =
                sure + candidates.values().stream().mapToDouble(this::amount).sum();
        // A node without telemetry is taken to offer as many devices as the others do.
        if (nodes.size() > 1 && !Numbers.below(record.gpus(), possible * nodes.size() / (double) seen)) {
            MatchedBy matchedBy = seen == nodes.size() && !labelled ? MatchedBy.RECORD : MatchedBy.ELIMINATION;
            candidates.values().forEach(device -> take(device, matchedBy));
        } else if (seen == nodes.size()) {
            takeIdle(lacking);
        }
    }

    /**
     * Takes a device that is the attempt's. Without any label, the times at which all of a node's free devices were idle
     * are left out, because they would measure the job only while it does nothing.
     */
    private void take(List<PartialUse> ofDevice, MatchedBy matchedBy) {
        for (PartialUse partial : ofDevice) {
            if (partial.matchedBy() == MatchedBy.ONLY_CANDIDATE
                    || (labelled && partial.matchedBy() != MatchedBy.CONTESTED)) {
                chosen.add(partial.with(matchedBy));
            } else if (partial.matchedBy() == MatchedBy.IDLE_ON_FULL_NODE) {
                chosen.add(partial);
            }
        }
    }

    /** Takes idle devices for those that the attempt lacks. Its own were free all along, so the longest free come first. */
    private void takeIdle(double lacking) {
        List<List<PartialUse>> longestFirst = candidates.values().stream()
                .sorted(Comparator.comparingLong(device -> -samples(device)))
                .toList();
        long most = samples(longestFirst.get(0));
        if (longestFirst.stream().anyMatch(device -> 2 * samples(device) >= most && works(device))) {
            // The labelled GPUs alone would give a figure that is known to be wrong.
            chosen.clear();
            return;
        }
        double left = lacking;
        for (List<PartialUse> device : longestFirst) {
            List<PartialUse> usable = device.stream()
                    .filter(partial -> labelled || partial.matchedBy() == MatchedBy.IDLE_ON_FULL_NODE)
                    .toList();
            if (samples(usable) > 0 && !works(device) && !Numbers.below(left, amount(device))) {
                left -= amount(device);
                chosen.addAll(usable);
            }
        }
    }

    private static Stream<SampleSums> sampleSums(Collection<PartialUse> partials) {
        return partials.stream().flatMap(partial -> partial.sampleSums().stream());
    }

    private static long samples(List<PartialUse> ofDevice) {
        return sampleSums(ofDevice).mapToLong(SampleSums::samples).sum();
    }

    private boolean works(List<PartialUse> ofDevice) {
        double work = sampleSums(ofDevice)
                .mapToDouble(sums -> Math.max(sums.sum(), sums.video() * (double) sums.samples()))
                .sum();
        return Numbers.below(idleUtilization, work / (double) Math.max(1, samples(ofDevice)));
    }
}
