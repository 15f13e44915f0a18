package dev.headroom.model;

import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import java.util.List;
import java.util.stream.Stream;

/** Chooses and words the warnings of a result. */
public final class TraceWarnings {
    private TraceWarnings() {}

    /** Returns a result's {@code warnings}: those of the trace that concern the selection, and then its own. */
    public static List<String> worded(Provenance provenance, Settings settings, List<Warning> own) {
        return Wording.of(settings).of(chosen(provenance, JobSelection.of(settings, provenance), own));
    }

    /** Returns the same as data. */
    public static List<Warning> chosen(Provenance provenance, JobSelection selection, List<Warning> own) {
        return Stream.concat(
                        provenance.warnings().stream()
                                .filter(warning ->
                                        warning.concerns(selection.cluster(), selection.from(), selection.to())),
                        own.stream())
                .toList();
    }
}
