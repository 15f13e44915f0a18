package dev.headroom.analysis.assessment;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.model.EarlierWarnings;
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
import org.jspecify.annotations.Nullable;

/**
 * The part of a flexibility study or a simulation that an assessment may show as its cluster's.
 *
 * @param doubts why it may yet be of other jobs
 */
record ShownStudy<R extends Result>(R result, List<Warning> doubts) {
    private static final int CLUSTERS_NAMED = 10;
    private static final Kind STUDY = new Kind(
            "flexibility study",
            Message.of("run `headroom flex` on this input, or leave out {--flex|the study's folder}"));
    private static final Kind SIMULATION = new Kind(
            "simulation",
            Message.of("run `headroom simulate` on this input, or leave out {--simulation|the simulation's folder}"));

    /** Refuses a result that is plainly of other jobs. The settings go, since they hold paths and users' names. */
    static ShownStudy<FlexResult> of(FlexResult whole, Evidence evidence, Wording wording) {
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
        List<String> warnings = wording.of(data(whole.warningData(), whole.warnings()).stream()
                .filter(warning -> otherTitles.stream().noneMatch(warning.toString()::startsWith))
                .toList());
        FlexResult shown = new FlexResult(
                /* formatVersion= */ whole.formatVersion(),
                /* singleCall= */ own.get(0).singleCall(),
                /* multiCall= */ own.get(0).multiCall(),
                /* studies= */ own,
                /* synthetic= */ whole.synthetic(),
                /* relativeTimes= */ whole.relativeTimes(),
                /* assumptions= */ whole.assumptions(),
                warnings,
                /* warningData= */ null,
                /* settings= */ Map.of(),
                /* period= */ whole.period());
        return new ShownStudy<>(shown, STUDY.doubts(own.get(0).cluster(), whole.settings(), evidence));
    }

    /** The same for a simulation, whose timeline is not shown. */
    static ShownStudy<Simulation> of(Simulation whole, Evidence evidence, Wording wording) {
        SIMULATION.checkOrigin(whole, evidence);
        if (!evidence.clusters().contains(whole.cluster())) {
            throw SIMULATION.refusal(named(Stream.of(whole.cluster())), named(evidence.clusters().stream()));
        }
        List<String> warnings = wording.of(data(whole.warningData(), whole.warnings()));
        Simulation shown = new Simulation(
                /* formatVersion= */ whole.formatVersion(),
                /* cluster= */ whole.cluster(),
                /* sizeUnit= */ whole.sizeUnit(),
                /* unit= */ whole.unit(),
                /* scheduler= */ whole.scheduler(),
                /* poolOrigin= */ whole.poolOrigin(),
                /* pools= */ whole.pools(),
                /* currency= */ whole.currency(),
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
                /* whatIfs= */ whole.whatIfs(),
                /* alternatives= */ whole.alternatives(),
                /* timeline= */ List.of(),
                /* synthetic= */ whole.synthetic(),
                /* relativeTimes= */ whole.relativeTimes(),
                /* assumptions= */ whole.assumptions(),
                warnings,
                /* warningData= */ null,
                /* settings= */ Map.of());
        return new ShownStudy<>(shown, SIMULATION.doubts(whole.cluster(), whole.settings(), evidence));
    }

    /** An earlier release stored only the text. */
    private static List<Warning> data(@Nullable List<Warning> stored, List<String> texts) {
        return stored != null ? stored : texts.stream().map(EarlierWarnings::of).toList();
    }

    private record Kind(String noun, Message remedy) {
        void checkOrigin(Result whole, Evidence evidence) {
            if (whole.synthetic() != evidence.ace().synthetic()) {
                throw refusal(origin(whole.synthetic()), origin(evidence.ace().synthetic()));
            }
        }

        List<Warning> doubts(String cluster, Map<String, Object> studied, Evidence evidence) {
            Map<String, Object> assessed = evidence.ace().settings();
            List<Warning> doubts = new ArrayList<>();
            if (cluster.equals(Job.UNNAMED_CLUSTER)) {
                doubts.add(AssessWarning.STUDY_CLUSTER_UNNAMED.of(noun));
            }
            if (!Objects.equals(studied.get("select.partition"), assessed.get("select.partition"))) {
                doubts.add(AssessWarning.STUDY_OTHER_PARTITIONS.of(noun));
            }
            if (!Objects.equals(studied.get("select.states"), assessed.get("select.states"))) {
                doubts.add(AssessWarning.STUDY_OTHER_STATES.of(noun));
            }
            return doubts;
        }

        InputException refusal(String studied, String assessed) {
            return new InputException(Message.of(
                    "the {} is of {}, and the jobs to assess are of {}; {}", noun, studied, assessed, remedy));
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
