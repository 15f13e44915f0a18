package dev.headroom.settings;

import dev.headroom.analysis.assessment.AssessSettings;
import dev.headroom.analysis.compare.CompareSettings;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.analysis.routine.IdleSettings;
import dev.headroom.analysis.routine.NoticeSettings;
import dev.headroom.analysis.routine.RoutineSettings;
import dev.headroom.core.Settings;
import dev.headroom.fleet.FleetSettings;
import dev.headroom.grid.offer.SimulationSettings;
import dev.headroom.grid.study.FlexSettings;
import dev.headroom.ingest.InputReader;
import dev.headroom.ingest.join.JoinSettings;
import dev.headroom.model.JobSelection;
import dev.headroom.tools.collect.CollectSettings;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Each task, with the settings records that it reads. A task's check runs before any of its input is read. */
@SuppressWarnings("ImmutableEnumChecker") // The list is immutable, and its readers keep no state.
public enum SettingsCheck {
    READ(List.of(InputReader::check, JoinSettings::of)),
    ANALYZE(List.of(JobSelection::check, AceSettings::of, PowerModel::new)),
    FLEX(List.of(JobSelection::check, JobSelection::checkAllOwners, FlexSettings::of, PowerModel::new)),
    SIMULATE(List.of(SimulationSettings::of, JobSelection::check, JobSelection::checkAllOwners, PowerModel::new)),
    ASSESS(List.of(JobSelection::check, AssessSettings::of, FleetSettings::of)),
    COMPARE(List.of(JobSelection::check, CompareSettings::check, AceSettings::of, PowerModel::new)),
    IDLE(List.of(JobSelection::check, IdleSettings::of, IdleSettings::checkNoWindow)),
    NOTICES(List.of(JobSelection::check, AceSettings::of, IdleSettings::of, NoticeSettings::of)),
    ROUTINE(List.of(RoutineSettings::of, IdleSettings::checkNoWindow, InputReader::check, AssessSettings::of)),
    COLLECT(List.of(CollectSettings::of));

    private final List<Consumer<Settings>> readers;

    SettingsCheck(List<Consumer<Settings>> readers) {
        this.readers = readers;
    }

    /**
     * Refuses a bad value in any setting, and a conflict among this task's. Those of other tasks may still be mended,
     * by a later {@code Trace.set} or by another command's flags.
     */
    public Settings check(Settings settings) {
        WarningCodes.check(settings);
        readers.forEach(reader -> reader.accept(settings));
        Settings provisional = settings.provisional();
        Arrays.stream(values())
                .filter(task -> task != this)
                .forEach(task -> task.readers.forEach(reader -> reader.accept(provisional)));
        return settings;
    }
}
