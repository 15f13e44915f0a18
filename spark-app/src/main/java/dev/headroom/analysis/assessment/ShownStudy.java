package dev.headroom.analysis.assessment;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.model.Job;
import dev.headroom.result.FlexResult;
import dev.headroom.result.FlexStudy;
import dev.headroom.result.Result;
import dev.headroom.result.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The part of a flexibility study or a simulation that an assessment may show as its cluster's.
 *
 * @param doubts why it may yet be of other jobs
 */
record ShownStudy<R extends Result>(R result, List<String> doubts) {
    private static final int CLUSTERS_NAMED = 10;
    private static final Kind STUDY =
            new Kind("flexibility study", "run `headroom flex` on this input, or leave out --flex");
    private static final Kind SIMULATION =
            new Kind("simulation", "run `headroom simulate` on this input, or leave out --simulation");

    /** Refuses a result that is plainly of other jobs. The settings go, since they hold paths and users' names. */
    static ShownStudy<FlexResult> of(FlexResult whole, Evidence evidence, boolean hideNames) {
        STUDY.checkOrigin(whole, evidence);
        List<FlexStudy> own = whole.studies().stream()
                .filter(study -> evidence.clusters().contains(study.cluster()))
                .toList();
        if (own.isEmpty()) {
            throw STUDY.refusal(
                    named(whole.studies().stream().map(FlexStudy::cluster)), named(evidence.clusters().stream()));
        }
        List<String> otherTitles = whole.studies().stream()
                .filter(study -> !own.contains(study))
                .map(study -> study.title() + ": ")
                .toList();
        List<String> warnings = whole.warnings().stream()
                .filter(warning -> otherTitles.stream().noneMatch(warning::startsWith))
                .map(warning -> Redaction.warning(warning, hideNames))
                .toList();
        FlexResult shown = new FlexResult(
                /* formatVersion= */ whole.formatVersion(),
                /* singleCall= */ own.get(0).singleCall(),
                /* multiCall= */ own.get(0).multiCall(),
                /* studies= */ own,
                /* synthetic= */ whole.synthetic(),
                /* relativeTimes= */ whole.relativeTimes(),
                /* assumptions= */ whole.assumptions(),
                warnings,
                /* settings= */ Map.of(),
                /* period= */ whole.period());
        return new ShownStudy<>(shown, STUDY.doubts(own.get(0).cluster(), whole.settings(), evidence));
    }

    /** The same for a simulation, of which only the offer is shown. */
    static ShownStudy<Simulation> of(Simulation whole, Evidence evidence, boolean hideNames) {
        SIMULATION.checkOrigin(whole, evidence);
        if (!evidence.clusters().contains(whole.cluster())) {
            throw SIMULATION.refusal(named(Stream.of(whole.cluster())), named(evidence.clusters().stream()));
        }
        List<String> warnings = whole.warnings().stream()
                .map(warning -> Redaction.warning(warning, hideNames))
                .toList();
        Simulation shown = new Simulation(
                /* formatVersion= */ whole.formatVersion(),
                /* cluster= */ whole.cluster(),
                /* sizeUnit= */ whole.sizeUnit(),
                /* unit= */ whole.unit(),
                /* scheduler= */ whole.scheduler(),
                /* zone= */ whole.zone(),
                /* from= */ whole.from(),
                /* to= */ whole.to(),
                /* period= */ whole.period(),
                /* jobs= */ whole.jobs(),
                /* meanWaitSeconds= */ whole.meanWaitSeconds(),
                /* watts= */ whole.watts(),
                /* cappableShare= */ whole.cappableShare(),
                /* calls= */ whole.calls(),
                /* offer= */ whole.offer(),
                /* noOffer= */ whole.noOffer(),
                /* baseline= */ whole.baseline(),
                /* recordedWaits= */ whole.recordedWaits(),
                /* whatIfs= */ List.of(),
                /* timeline= */ List.of(),
                /* synthetic= */ whole.synthetic(),
                /* relativeTimes= */ whole.relativeTimes(),
                /* assumptions= */ whole.assumptions(),
                warnings,
                /* settings= */ Map.of());
        return new ShownStudy<>(shown, SIMULATION.doubts(whole.cluster(), whole.settings(), evidence));
    }

    private record Kind(String noun, String remedy) {
        void checkOrigin(Result whole, Evidence evidence) {
            if (whole.synthetic() != evidence.ace().synthetic()) {
                throw refusal(origin(whole.synthetic()), origin(evidence.ace().synthetic()));
            }
        }

        List<String> doubts(String cluster, Map<String, Object> studied, Evidence evidence) {
            Map<String, Object> assessed = evidence.ace().settings();
            List<String> doubts = new ArrayList<>();
            if (cluster.equals(Job.UNNAMED_CLUSTER)) {
                doubts.add("The records name no cluster, so nothing shows that the " + noun + " is of this one;"
                        + " the setting input.cluster-name gives them a name.");
            }
            if (!Objects.equals(studied.get("select.partition"), assessed.get("select.partition"))) {
                doubts.add("The " + noun + " covers other partitions than this assessment.");
            }
            if (!Objects.equals(studied.get("select.states"), assessed.get("select.states"))) {
                doubts.add("The " + noun + " covers other job states than this assessment.");
            }
            return doubts;
        }

        InputException refusal(String studied, String assessed) {
            return new InputException("the " + noun + " is of " + studied + ", and the jobs to assess are of "
                    + assessed + "; " + remedy);
        }
    }

    private static String origin(boolean synthetic) {
        return synthetic ? "synthetic data" : "real records";
    }

    private static String named(Stream<String> clusters) {
        return clusters.distinct()
                .limit(CLUSTERS_NAMED)
                .map(Text::quote)
                .collect(Collectors.joining(", ", "cluster ", ""));
    }
}
