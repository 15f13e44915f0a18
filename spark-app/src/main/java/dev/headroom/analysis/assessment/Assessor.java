package dev.headroom.analysis.assessment;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.headroom.analysis.advice.SchedulerKind;
import dev.headroom.core.Json;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.core.Times;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.fleet.Site;
import dev.headroom.model.Span;
import dev.headroom.result.AceResult;
import dev.headroom.result.Action;
import dev.headroom.result.Assessment;
import dev.headroom.result.Basis;
import dev.headroom.result.ClusterProfile;
import dev.headroom.result.EnergyUse;
import dev.headroom.result.FlexResult;
import dev.headroom.result.Scorecard;
import dev.headroom.result.Simulation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Puts an assessment together. It reads no clock and no path, so the same inputs give the same bytes. */
public record Assessor(
        Evidence evidence, Site site, SchedulerKind scheduler, AssessSettings settings, Wording wording) {
    private static final int FORMAT_VERSION = 1;
    private static final int CLUSTERS_NAMED = 20;

    public Assessment assess(@Nullable FlexResult flexibility, @Nullable Simulation simulation) {
        boolean pseudonymised = settings.privacy().pseudonymise;
        ShownStudy<FlexResult> study = flexibility == null ? null : ShownStudy.of(flexibility, evidence, wording);
        ShownStudy<Simulation> replay = simulation == null ? null : ShownStudy.of(simulation, evidence, wording);
        Grader grader = new Grader(evidence, site, scheduler, settings);
        Scorecard scores = grader.score();
        Map<String, Object> facts =
                site.equals(Site.UNKNOWN) ? Map.of() : Json.mapper().convertValue(site, new TypeReference<>() {});
        List<Action> actions = new Atlas(grader).actions();
        List<String> warnings = warnings(scores, grader.year(), study, replay);
        ClusterProfile profile = profile(MissingEvidence.of(grader, scores));
        Function<String, Assessment> withHash = sha256 -> new Assessment(
                /* formatVersion= */ FORMAT_VERSION,
                sha256,
                /* inputSha256= */ evidence.inputSha256(),
                /* synthetic= */ evidence.ace().synthetic(),
                pseudonymised,
                warnings,
                profile,
                scores,
                actions,
                /* recoverable= */ new Atlas(grader).recoverable(actions),
                /* fleet= */ evidence.fleet(),
                /* pools= */ evidence.pools(),
                /* bill= */ Chargeback.byAccount(evidence.chargeback()),
                /* ace= */ evidence.ace(),
                /* usage= */ evidence.usage(),
                /* energy= */ energy(),
                /* flexibility= */ study == null ? null : study.result(),
                /* simulation= */ replay == null ? null : replay.result(),
                /* site= */ facts,
                /* settings= */ settings.recorded());
        return withHash.apply(DigestUtils.sha256Hex(withHash.apply("").toJson()));
    }

    private ClusterProfile profile(List<ClusterProfile.Gap> gaps) {
        Span period = evidence.period();
        return new ClusterProfile(
                /* name= */ site.name(),
                /* scheduler= */ scheduler == SchedulerKind.OTHER ? null : Text.label(scheduler),
                /* sources= */ evidence.ace().sources(),
                /* clusters= */ evidence.clusters().stream()
                        .limit(CLUSTERS_NAMED)
                        .toList(),
                /* from= */ period == null ? null : Instant.ofEpochMilli(period.from()),
                /* to= */ period == null ? null : Instant.ofEpochMilli(period.to()),
                /* zone= */ Times.zoneName(evidence.zone()),
                /* calendar= */ evidence.calendar(),
                /* startsRecorded= */ evidence.startsRecorded(),
                /* currency= */ site.prices().currency(),
                /* gpuModels= */ evidence.gpuModels(),
                /* partialGpuJobs= */ evidence.partialGpuJobs(),
                /* jobSizes= */ evidence.ace().coverageBySize(),
                /* telemetry= */ evidence.telemetry(),
                /* inputPath= */ evidence.ace().inputPath(),
                gaps);
    }

    private Assessment.Energy energy() {
        EnergyUse total = evidence.energy();
        AceResult ace = evidence.ace();
        Assessment.Cost electricity = site.cost(0, null, total.kwh());
        Basis basis = ace.utilizationBasis();
        return new Assessment.Energy(
                total,
                total.kwh() == null
                        ? null
                        : new Assessment.Cost(
                                total.gpuHoursMeasured() + total.gpuHoursModelled(),
                                electricity.kwh(),
                                electricity.co2Kg(),
                                electricity.money()),
                basis == null || basis == Basis.ASSUMED
                        ? null
                        : site.cost(
                                Numbers.tidy(ace.gpuHoursRequested() - ace.gpuHoursUsed()),
                                evidence.fleet().total().unusedCost(),
                                basis == Basis.MEAN ? total.wastedKwh() : null),
                evidence.cap(),
                evidence.applications());
    }

    private List<String> warnings(
            Scorecard scores, @Nullable Integer year, @Nullable ShownStudy<?> study, @Nullable ShownStudy<?> replay) {
        List<Warning> warnings = new ArrayList<>(settings.privacy().warnings());
        warnings.addAll(evidence.fleetWarnings());
        if (study != null) {
            warnings.addAll(study.doubts());
        }
        if (replay != null) {
            warnings.addAll(replay.doubts());
        }
        if (scores.flux() != null && Boolean.TRUE.equals(scores.flux().untraceable())) {
            warnings.add(AssessWarning.CARBON_UNTRACEABLE.of());
        }
        Core core = settings.core();
        for (Site.Gpus gpus :
                scores.core() == null ? List.<Site.Gpus>of() : site.hardware().gpus()) {
            if (core.listed(gpus.model()).isEmpty()) {
                warnings.add(
                        AssessWarning.GPU_MODEL_UNKNOWN.of(Text.quote(gpus.model()), String.join(", ", core.models())));
            }
            if (year != null && gpus.year() != null && gpus.year() > year) {
                warnings.add(AssessWarning.GPUS_NEWER_THAN_TRACE.of(Text.quote(gpus.model()), gpus.year()));
            }
        }
        Set<String> unused = new TreeSet<>(site.quotas().keySet());
        evidence.namespaces().forEach(namespace -> unused.remove(namespace.name()));
        if (!site.quotas().isEmpty() && scheduler != SchedulerKind.KUBERNETES) {
            warnings.add(AssessWarning.QUOTAS_NOT_KUBERNETES.of());
        } else if (!unused.isEmpty()) {
            warnings.add(AssessWarning.QUOTAS_UNUSED.of(Text.shorten(String.join(", ", unused), 200)));
        }
        return Stream.concat(evidence.ace().warnings().stream(), wording.of(warnings).stream())
                .toList();
    }
}
