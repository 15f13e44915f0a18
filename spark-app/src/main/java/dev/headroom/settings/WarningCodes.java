package dev.headroom.settings;

import dev.headroom.analysis.assessment.AssessWarning;
import dev.headroom.analysis.compare.CompareWarning;
import dev.headroom.analysis.efficiency.AceWarning;
import dev.headroom.analysis.routine.RoutineWarning;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.core.WarningCode;
import dev.headroom.core.Wording;
import dev.headroom.fleet.FleetWarning;
import dev.headroom.grid.offer.SimulationWarning;
import dev.headroom.grid.study.FlexWarning;
import dev.headroom.grid.workload.WorkloadWarning;
import dev.headroom.ingest.format.FormatWarning;
import dev.headroom.ingest.format.claw.CollectorWarning;
import dev.headroom.ingest.format.dcgm.TelemetryWarning;
import dev.headroom.ingest.format.jobtable.JobTableWarning;
import dev.headroom.ingest.format.kubernetes.PodWarning;
import dev.headroom.ingest.format.pbs.PbsWarning;
import dev.headroom.ingest.format.slurm.SacctWarning;
import dev.headroom.ingest.join.JoinWarning;
import dev.headroom.model.TraceWarning;
import dev.headroom.tools.datasets.ValidationWarning;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Every code that a site can silence. */
final class WarningCodes {
    static final List<String> ALL = Stream.<WarningCode[]>of(
                    FleetWarning.values(),
                    JoinWarning.values(),
                    ValidationWarning.values(),
                    SimulationWarning.values(),
                    WorkloadWarning.values(),
                    FlexWarning.values(),
                    AssessWarning.values(),
                    CompareWarning.values(),
                    AceWarning.values(),
                    CollectorWarning.values(),
                    TelemetryWarning.values(),
                    PodWarning.values(),
                    JobTableWarning.values(),
                    SacctWarning.values(),
                    PbsWarning.values(),
                    FormatWarning.values(),
                    TraceWarning.values(),
                    RoutineWarning.values())
            .flatMap(Arrays::stream)
            .map(WarningCode::code)
            .toList();

    private WarningCodes() {}

    static void check(Settings settings) {
        for (String code : settings.texts(Wording.SILENCE)) {
            if (code.equals(TraceWarning.SYNTHETIC.code())) {
                throw new InputException(
                        "setting " + Wording.SILENCE + ": the warning that data is synthetic cannot be silenced");
            }
            if (!ALL.contains(code)) {
                throw new InputException("setting " + Wording.SILENCE + ": no warning has the code " + Text.quote(code)
                        + "; a warning's code stands in brackets at the end of its first line");
            }
        }
    }
}
