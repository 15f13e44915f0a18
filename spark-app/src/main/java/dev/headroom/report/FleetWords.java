package dev.headroom.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Text;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.FleetOrigin;
import dev.headroom.result.FleetUse;
import dev.headroom.result.PoolUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sentences about the pools that the terminal and the report share. */
record FleetWords(Assessment assessment) {
    private static final int LONGEST_NAME = 40;
    private static final int HOSTS_NAMED = 5;
    private static final double NEARLY_ALL = 0.99;

    static String name(String pool) {
        return Text.shorten(pool, LONGEST_NAME);
    }

    /** Returns the way from installed to used, then each finding. */
    List<String> findings() {
        return Stream.of(
                        way().stream(),
                        assessment.fleet().imbalances().stream().map(FleetWords::imbalance),
                        emptyNodes().stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** It is empty where the cluster's size is unknown. */
    Optional<String> way() {
        PoolUse total = assessment.fleet().total();
        Double installed = total.gpuHoursInstalled();
        if (installed == null || installed == 0) {
            return Optional.empty();
        }
        double free = requireNonNull(total.gpuHoursUnallocated());
        boolean partly = total.gpuHoursMeasured() < NEARLY_ALL * total.gpuHoursAllocated();
        Basis basis = assessment.ace().utilizationBasis();
        // Hours that were held outside the period have no installed hours to be a share of.
        double held = 1 - free / installed;
        String used = total.gpuHoursUsed() == null || (partly && basis == Basis.PEAK)
                ? ""
                : " and used " + (partly ? "at least " : ReportWords.qualifier(basis))
                        + ReportWords.share(held * total.gpuHoursUsed() / total.gpuHoursAllocated());
        return Optional.of("Of " + Text.amount(installed) + " GPU-hours installed"
                + (inferred(total) ? " (inferred)" : "") + ", jobs held " + ReportWords.share(held) + used + ".");
    }

    static boolean inferred(PoolUse pool) {
        return pool.sizeOrigin() != null && pool.sizeOrigin().inferred();
    }

    static String imbalance(FleetUse.Imbalance found) {
        return "Jobs in " + name(found.fullPool()) + " waited " + Text.duration(found.meanWaitSeconds())
                + " on average, while "
                + name(found.freePool()) + " had " + Text.gpus(Math.max(1, Math.rint(found.gpusFree()))) + " free."
                + (found.movableJobs() == 0
                        ? ""
                        : " " + Text.count(found.movableJobs(), "job") + " with " + Text.amount(found.movableGpuHours())
                                + " GPU-hours used so little that they might run there"
                                + (found.jobs().stream().anyMatch(job -> job.memoryShare() == null)
                                        ? ", if their memory fits."
                                        : "."));
    }

    Optional<String> emptyNodes() {
        return Optional.ofNullable(assessment.fleet().emptyNodes()).map(empty -> {
            String hosts = empty.hosts().stream()
                    .limit(HOSTS_NAMED)
                    .map(FleetWords::name)
                    .collect(Collectors.joining(", "));
            return Text.count(empty.nodes(), "node") + " with " + Text.gpus(empty.gpus())
                    + " stood empty throughout, for "
                    + Text.amount(empty.gpuHours()) + " GPU-hours"
                    + (hosts.isEmpty() ? "" : ": " + hosts + (empty.nodes() > HOSTS_NAMED ? " and others" : "")) + ".";
        });
    }

    /** Says where the pools and their sizes came from. */
    String origin() {
        List<String> sentences = new ArrayList<>();
        sentences.add(
                switch (assessment.fleet().origin()) {
                    case SITE_FILE -> "The pools are those of the site file.";
                    case GIVEN_CAPACITY -> "The pools are those of the capacity file.";
                    case TRACE -> "The pools are those that the trace states.";
                    case TELEMETRY, RECORDS -> "The pools are inferred from the records; a site file can state them.";
                });
        if (Boolean.TRUE.equals(assessment.settings().get("fleet.one-pool"))) {
            sentences.add("The setting fleet.one-pool takes them as one.");
        }
        Set<Optional<FleetOrigin>> sizes = assessment.pools().stream()
                .map(pool -> Optional.ofNullable(pool.sizeOrigin()))
                .collect(Collectors.toSet());
        if (sizes.contains(Optional.of(FleetOrigin.TELEMETRY))) {
            sentences.add("A size marked ~ is inferred: the GPUs that the telemetry shows on the pool's nodes.");
        }
        if (sizes.contains(Optional.of(FleetOrigin.RECORDS))) {
            sentences.add("A size marked ≥ is inferred: the most that the pool's jobs held at once.");
        }
        if (assessment.fleet().total().gpuHoursInstalled() == null) {
            sentences.add(
                    "The installed hours of the whole are unknown: they take all of the cluster's jobs, and its size from the site file or --capacity.");
        }
        return String.join(" ", sentences);
    }
}
