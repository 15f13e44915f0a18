package dev.headroom.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.result.Assessment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts that only the operator knows. Null is not given.
 *
 * @param year the year in which the GPUs' age is taken
 * @param quotas GPUs by Kubernetes namespace
 */
public record Site(
        @Nullable String name,
        @Nullable String scheduler,
        @Nullable Integer year,
        Cooling cooling,
        Hardware hardware,
        Carbon carbon,
        Prices prices,
        Map<String, Double> quotas) {

    public static final Site UNKNOWN = new Site(
            null,
            null,
            null,
            new Cooling(null, null, null, null, null),
            new Hardware(null, List.of()),
            new Carbon(null, false, false, false, null, null, null, null),
            new Prices(null, null, null),
            Map.of());

    /** {@code facilityMwh} is over a year. */
    public record Cooling(
            @Nullable String type,
            @Nullable Integer built,
            @Nullable String climateZone,
            @Nullable Double pue,
            @Nullable Double facilityMwh) {}

    /** What the GPUs are, and are for. */
    public record Hardware(@Nullable String workload, List<Gpus> gpus) {}

    /**
     * GPUs of one model and year.
     *
     * @param migActiveShare active / configured instances
     * @param pool the model's name, unless the file gives another
     * @param partitions empty where jobs belong to the pool by their GPU model
     * @param purchasePrice of one GPU
     */
    public record Gpus(
            String model,
            int count,
            @Nullable Integer year,
            @Nullable Double tflops,
            @Nullable Double embodiedKg,
            @Nullable Double migActiveShare,
            String pool,
            List<String> partitions,
            @Nullable Double perGpuHour,
            @Nullable Double purchasePrice) {

        /** Creates GPUs that are a pool of their own and have no price. */
        public Gpus(
                String model,
                int count,
                @Nullable Integer year,
                @Nullable Double tflops,
                @Nullable Double embodiedKg,
                @Nullable Double migActiveShare) {
            this(model, count, year, tflops, embodiedKg, migActiveShare, model, List.of(), null, null);
        }
    }

    /** {@code claimedKg} and {@code annualMwh} are over the same year. */
    public record Carbon(
            @Nullable String method,
            boolean recsSameYear,
            boolean ppaDocumented,
            boolean renewablesClaimed,
            @Nullable Double claimedKg,
            @Nullable Double annualMwh,
            @Nullable String gridRegion,
            @Nullable Double gridKgPerMwh) {}

    /** {@code perGpuHour} leaves out electricity. */
    public record Prices(
            @Nullable String currency,
            @Nullable Double perKwh,
            @Nullable Double perGpuHour) {}

    /** With each namespace under another name. */
    public Site renamingNamespaces(UnaryOperator<String> rename) {
        Map<String, Double> renamed = new TreeMap<>();
        quotas.forEach((namespace, gpus) -> renamed.put(rename.apply(namespace), gpus));
        return new Site(name, scheduler, year, cooling, hardware, carbon, prices, renamed);
    }

    /** Tells whether the GPU-hours of every pool have a price. */
    public boolean pricesEveryPool() {
        Set<String> priced = hardware.gpus.stream()
                .filter(gpus -> gpus.perGpuHour != null)
                .map(Gpus::pool)
                .collect(Collectors.toSet());
        return prices.perGpuHour != null
                || (!priced.isEmpty() && hardware.gpus.stream().map(Gpus::pool).allMatch(priced::contains));
    }

    /**
     * Returns what GPU-hours, and the energy of the GPUs alone, come to at this site.
     *
     * @param gpuCost of the hours, at the prices of their pools
     */
    public Assessment.Cost cost(double gpuHours, @Nullable Double gpuCost, @Nullable Double gpuKwh) {
        return cost(gpuHours, gpuHours == 0 ? null : gpuCost, gpuKwh, requireNonNullElse(cooling.pue, 1.0));
    }

    public Assessment.Cost costOfFacility(@Nullable Double kwh) {
        return cost(0, null, kwh, 1);
    }

    private Assessment.Cost cost(double gpuHours, @Nullable Double gpuCost, @Nullable Double energy, double pue) {
        Double kwh = Numbers.product(energy, pue);
        Double money = sumOfKnown(Stream.of(gpuCost, Numbers.product(kwh, prices.perKwh)));
        return new Assessment.Cost(
                gpuHours, kwh, Numbers.product(Numbers.product(kwh, carbon.gridKgPerMwh), 1e-3), money);
    }

    /** Null where none is known. */
    public static @Nullable Double sumOfKnown(Stream<@Nullable Double> amounts) {
        return amounts.filter(Objects::nonNull).reduce(Double::sum).orElse(null);
    }

    public Site withCooling(Cooling cooling) {
        return new Site(name, scheduler, year, cooling, hardware, carbon, prices, quotas);
    }

    public Site withCarbon(Carbon carbon) {
        return new Site(name, scheduler, year, cooling, hardware, carbon, prices, quotas);
    }

    public Site withQuotas(Map<String, Double> quotas) {
        return new Site(name, scheduler, year, cooling, hardware, carbon, prices, quotas);
    }
}
