package dev.headroom.analysis.assessment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.core.Numbers;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.survey.HeldGpus;
import dev.headroom.result.AceResult;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.Scorecard;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Scores a cluster as it was, or as it would have been after a change. */
record Grader(Evidence evidence, Site site, SchedulerKind scheduler, AssessSettings settings) {
    private static final Finding.Saving NOTHING = Finding.Saving.ofReserved(0);

    Scorecard score() {
        return after(NOTHING);
    }

    /** Returns a grader for the same jobs at a changed site. */
    Grader with(Site changed) {
        return new Grader(evidence, changed, scheduler, settings);
    }

    /** The grade's rise is unknown unless both grades have the same parts. */
    Action.Gain gain(Assessment.Cost saved, double reservedGpuHours, Scorecard after) {
        Scorecard.Grade before = score().grade();
        Double from = before.composite();
        Double to = after.grade().composite();
        Double rise = from == null
                        || to == null
                        || !before.weights().equals(after.grade().weights())
                ? null
                : to - from;
        return new Action.Gain(saved.gpuHours(), reservedGpuHours, saved.kwh(), saved.co2Kg(), saved.money(), rise);
    }

    /** Waits are taken as unchanged. A peak or an assumed utilization enters nothing. */
    Scorecard after(Finding.Saving saving) {
        AceResult ace = evidence.ace();
        boolean averaged = ace.utilizationBasis() == Basis.MEAN;
        double requested = Numbers.tidy(ace.gpuHoursRequested() - saving.requested());
        Double rate = averaged ? Numbers.ratio(ace.gpuHoursUsed() - saving.used(), requested) : null;
        Double flagged = averaged
                ? Numbers.ratio((double) (ace.flaggedJobsCount() - saving.flagged()), (double)
                        (ace.jobsAnalyzed() - saving.analyzed()))
                : null;
        Scorecard.Pace pace = scheduler == SchedulerKind.KUBERNETES
                ? settings.pace().ofKubernetes(rate, evidence.queue(), quotaShare(saving))
                : settings.pace().ofQueue(evidence.queue(), flagged);
        Scorecard.Cool cool = settings.cool().of(site.cooling());
        Scorecard.Core core = settings.core().of(site.hardware(), year());
        Scorecard.Flux flux = settings.flux().of(site.carbon(), site.cooling().facilityMwh());
        Map<Grade.Part, Double> parts = new EnumMap<>(Grade.Part.class);
        Optional.ofNullable(rate).ifPresent(score -> parts.put(Grade.Part.ACE, score));
        Optional.ofNullable(pace).ifPresent(part -> parts.put(Grade.Part.PACE, part.score()));
        Optional.ofNullable(cool).ifPresent(part -> parts.put(Grade.Part.COOL, part.score()));
        Optional.ofNullable(core).ifPresent(part -> parts.put(Grade.Part.CORE, part.score()));
        Optional.ofNullable(flux).ifPresent(part -> parts.put(Grade.Part.FLUX, part.score()));
        double coverage = rate == null ? 0 : requested / (ace.gpuHoursAllocated() - saving.allocated());
        // Hours that are measured by a few stray samples are no better known than those without any.
        double known = Math.min(coverage, requireNonNullElse(ace.sampleCoverage(), 1.0));
        Grade.Support support = new Grade.Support(
                ace.jobsAnalyzed(), evidence.period() == null ? null : evidence.hoursCovered() / 24, known);
        return new Scorecard(settings.grade().of(parts, support), rate, pace, cool, core, flux);
    }

    /** Over the namespaces that have both a quota and jobs. */
    private @Nullable Double quotaShare(Finding.Saving saving) {
        double held =
                evidence.namespaces().stream().mapToDouble(HeldGpus::gpuHours).sum();
        double granted = evidence.namespaces().stream().mapToDouble(this::quota).sum();
        return Numbers.ratio(held - saving.allocatedUnderQuota(), granted * evidence.hoursCovered());
    }

    double quota(HeldGpus namespace) {
        return requireNonNull(site.quotas().get(namespace.name()));
    }

    /** The site's, else the one in which the trace ends; never today's, so that a result repeats. */
    @Nullable
    Integer year() {
        if (site.year() != null || evidence.period() == null || !evidence.calendar()) {
            return site.year();
        }
        return Instant.ofEpochMilli(evidence.period().to() - 1)
                .atZone(evidence.zone())
                .getYear();
    }
}
