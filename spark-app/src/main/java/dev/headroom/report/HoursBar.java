package dev.headroom.report;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.result.Basis;
import dev.headroom.result.PoolUse;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool's GPU-hours as one bar: used, unused, not measured and never allocated. */
record HoursBar(List<Part> parts) {
    record Part(String name, ChartColour tone, double hours) {}

    static HoursBar ofAllocated(PoolUse pool, @Nullable Basis basis) {
        return of(pool, basis, "Not measured", 0);
    }

    static HoursBar ofInstalled(PoolUse pool, @Nullable Basis basis) {
        return of(pool, basis, "Held, not measured", requireNonNullElse(pool.gpuHoursUnallocated(), 0.0));
    }

    private static HoursBar of(PoolUse pool, @Nullable Basis basis, String unmeasured, double unallocated) {
        boolean peak = basis == Basis.PEAK;
        double used = Math.min(pool.gpuHoursMeasured(), requireNonNullElse(pool.gpuHoursUsed(), 0.0));
        return new HoursBar(Stream.of(
                        new Part(peak ? "Used, at most" : "Used", ChartColour.MAIN, used),
                        new Part(
                                peak ? "Unused, at least" : "Unused",
                                ChartColour.WASTE,
                                pool.gpuHoursMeasured() - used),
                        new Part(unmeasured, ChartColour.MUTED, pool.gpuHoursAllocated() - pool.gpuHoursMeasured()),
                        new Part("Never allocated", ChartColour.SECOND, unallocated))
                .filter(part -> Numbers.below(0, part.hours))
                .toList());
    }

    Html html() {
        double total = parts.stream().mapToDouble(Part::hours).sum();
        return Html.of(
                "<div class='split'>{}</div>",
                Html.each(
                        parts,
                        part -> Html.of(
                                "<i class='{}' style='flex:{}'></i>",
                                part.tone.cssClass(),
                                Math.round(1000 * part.hours / total))));
    }

    Html legend() {
        return Html.of(
                "<div class='legend'>{}<span class='unit'>GPU-hours</span></div>",
                Html.each(
                        parts,
                        part -> Html.of(
                                "<span><i class='{}'></i>{} <b>{}</b></span>",
                                part.tone.cssClass(),
                                part.name,
                                Text.amount(part.hours))));
    }
}
