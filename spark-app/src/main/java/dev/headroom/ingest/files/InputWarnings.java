package dev.headroom.ingest.files;

import dev.headroom.core.Warning;
import dev.headroom.core.WarningCode;
import dev.headroom.core.WarningTally;
import dev.headroom.model.FileRole;
import dev.headroom.model.InputCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Gathers the warnings that sources give on the driver while they read one input. */
public final class InputWarnings {
    private final WarningTally general = new WarningTally();
    private final Set<String> refuted = new TreeSet<>();
    private final Map<String, SplitCounts> parsed = new HashMap<>();
    private final Map<String, List<Warning>> byFile = new HashMap<>();
    private final List<InputCounts> subjects = new ArrayList<>();

    /** Warns of one file, for the time that it covers. */
    public void ofFile(String file, Warning warning) {
        byFile.computeIfAbsent(file, name -> new ArrayList<>()).add(warning);
    }

    /** Sets the warnings about something that changes, such as a collector's run. They replace those of earlier ingests. */
    public void replace(String subject, List<Warning> current) {
        subjects.add(InputCounts.empty(subject, subject, FileRole.TELEMETRY).with(current));
    }

    /** States that this input shows these warnings to be untrue, whichever other input gave them. */
    public void refute(WarningCode... untrue) {
        Stream.of(untrue).map(WarningCode::code).forEach(refuted::add);
    }

    void add(Warning warning) {
        general.add(warning);
    }

    void parsed(String file, SplitCounts total) {
        parsed.put(file, total);
    }

    List<Warning> general() {
        return general.toList();
    }

    List<String> refuted() {
        return List.copyOf(refuted);
    }

    /** Returns the files' counts with their warnings, and an entry without rows for each subject. */
    List<InputCounts> addedTo(List<InputCounts> files) {
        return Stream.concat(files.stream().map(this::addedTo), subjects.stream())
                .toList();
    }

    private InputCounts addedTo(InputCounts file) {
        SplitCounts total = parsed.get(file.file());
        List<Warning> more = byFile.get(file.file());
        return total == null || more == null
                ? file
                : file.with(more.stream().map(total::dated).toList());
    }
}
