package dev.headroom.analysis.assessment;

import dev.headroom.core.WarningCode;

/** The warnings about an assessment. */
public enum AssessWarning implements WarningCode {
    CARBON_UNTRACEABLE("The site's carbon claim is untraceable: it rests on certificates, and is far"
            + " below what its grid implies."),
    GPU_MODEL_UNKNOWN("CORE has no figures for the GPU {} and gives it the fit of any other; it knows" + " {}."),
    GPUS_NEWER_THAN_TRACE("The site's {} GPUs date from {}, after this trace ends; CORE counts them as" + " new."),
    QUOTAS_NOT_KUBERNETES("The site's quotas are left out: they apply only where the scheduler is" + " kubernetes."),
    QUOTAS_UNUSED("No job ran in these namespaces, so their quotas are left out: {}."),
    STUDY_CLUSTER_UNNAMED("The records name no cluster, so nothing shows that the {} is of this one; the"
            + " setting input.cluster-name gives them a name."),
    STUDY_OTHER_PARTITIONS("The {} covers other partitions than this assessment."),
    STUDY_OTHER_STATES("The {} covers other job states than this assessment.");

    private final String template;

    AssessWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
