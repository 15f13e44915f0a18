package dev.headroom.analysis.compare;

import dev.headroom.core.WarningCode;

/** The warnings about a comparison. */
public enum CompareWarning implements WarningCode {
    COMPARE_NO_COMMON_NAMES(
            "No job name is on both sides, so the two may differ in the kind of work as" + " well as in its cost."),
    COMPARE_BASES_DIFFER(
            "One side's utilization is a time average and the other's a peak; their scores" + " cannot be compared."),
    COMPARE_ENERGY_MODELLED("More of one side's energy is modelled than of the other's; part of the"
            + " difference may be the model's."),
    COMPARE_UNPRICED("The site file has no price for the GPU-hours of {n job}, which the cost per job leaves out."),
    COMPARE_UNFINISHED("Left out, as their cost is not final: {n unfinished job}."),
    COMPARE_UNLABELLED("Left out, as they have no {}: {n job}.");

    private final String template;

    CompareWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
