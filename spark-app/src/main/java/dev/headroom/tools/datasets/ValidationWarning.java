package dev.headroom.tools.datasets;

import dev.headroom.core.WarningCode;

/** The warnings about the validation of a public trace. */
public enum ValidationWarning implements WarningCode {
    RELEASE_NOT_CONFIRMED("The input is taken for the full release by its row counts; no checksum" + " confirms it."),
    PAPER_STUDY_LEFT_OUT("The paper's study of {} is left out: {}."),
    PAPER_STUDY_CHANGED("Your settings under flex or select change the study, so it is not the paper's.");

    private final String template;

    ValidationWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
