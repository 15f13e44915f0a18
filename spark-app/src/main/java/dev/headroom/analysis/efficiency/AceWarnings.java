package dev.headroom.analysis.efficiency;

import dev.headroom.analysis.efficiency.AceTotals.Figure;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.model.Provenance;
import dev.headroom.model.TraceWarning;
import dev.headroom.result.AceResult;
import dev.headroom.result.Basis;
import dev.headroom.result.GroupFigures;
import java.util.ArrayList;
import java.util.List;

/** The warnings that a reader must see before trusting the score. */
record AceWarnings(Provenance provenance, BasisTotals survey, Scorer scorer) {

    List<Warning> of(GroupFigures all, AceTotals totals, List<AceResult.BasisSummary> otherBases) {
        List<Warning> warnings = new ArrayList<>();
        aboutSelection(all, warnings);
        warnings.addAll(totals.outside.warnings(
                provenance, "That work is in the totals and the score, and is left out of load and power over time."));
        aboutCoverage(all, totals, warnings);
        if (scorer.basis() == Basis.PEAK) {
            warnings.add(AceWarning.PEAK_BASIS.of());
        }
        Double assumed = scorer.rules().assumedUtilization();
        if (assumed != null) {
            warnings.add(AceWarning.ASSUMED_USE.of(
                    Text.percent(assumed),
                    (scorer.basis() == Basis.ASSUMED
                            ? "; the score is that assumption, and no job is flagged."
                            : "; they are kept out of the score.")));
        }
        otherBases.stream()
                .filter(other -> other.basis() != Basis.ASSUMED)
                .forEach(other -> warnings.add(AceWarning.OTHER_BASIS
                        .of((other.basis() == Basis.PEAK ? "their peak: " : "their time average: "))
                        .times(other.jobs())));
        if (totals.sums.count(Figure.CAPPED) > 0) {
            warnings.add(AceWarning.USE_CAPPED.of().times(totals.sums.count(Figure.CAPPED)));
        }
        return warnings;
    }

    private void aboutSelection(GroupFigures all, List<Warning> warnings) {
        boolean windowed = scorer.selection().windowed();
        if (all.jobsSubmitted() == 0) {
            warnings.add(survey.gpuJobs == 0 ? AceWarning.NO_GPU_JOBS.of() : AceWarning.EMPTY_WINDOW.of());
        }
        if (windowed && survey.withoutTimes > 0) {
            warnings.add(AceWarning.JOBS_WITHOUT_TIME.of().times(survey.withoutTimes));
        }
        if (windowed && survey.withoutStart > 0) {
            warnings.add(AceWarning.JOBS_WITHOUT_START.of().times(survey.withoutStart));
        }
        if (windowed && provenance.relativeTimes()) {
            warnings.add(TraceWarning.RELATIVE_TIMES.of());
        }
    }

    private void aboutCoverage(GroupFigures all, AceTotals totals, List<Warning> warnings) {
        Double coverage = all.measurementCoverage();
        double least = scorer.rules().coverageWarning();
        if (coverage != null && scorer.basis() == null) {
            warnings.add(AceWarning.NO_SCORE.of());
        } else if (coverage != null && scorer.basis() != Basis.ASSUMED && Numbers.below(coverage, least)) {
            warnings.add(AceWarning.LOW_COVERAGE.of(Text.percent(coverage)));
        }
        Double present = totals.sums.ratio(Figure.PRESENT_HOURS, Figure.SAMPLED_HOURS);
        if (present != null && Numbers.below(present, least)) {
            warnings.add(AceWarning.SAMPLES_MISSING.of(Text.percent(present)));
        }
    }
}
