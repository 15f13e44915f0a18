package dev.headroom.ingest.format.kubernetes;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.distributed.Records;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.format.dcgm.DcgmSource;
import dev.headroom.ingest.format.dcgm.TelemetryCommands;
import dev.headroom.model.FileRole;
import dev.headroom.model.Job;
import dev.headroom.result.InputPath;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Lists of pods, and what else people export from Kubernetes in the hope of a GPU figure. */
public final class KubernetesSource implements Source {
    /** The field in which the collector says when it made a list. */
    public static final String LISTED_AT = "listedAt";

    private static final String LIST_PODS = "\n  kubectl get pods --all-namespaces -o json > pods.json";
    private static final Pattern PODS =
            Pattern.compile("\"kind\"\\s*:\\s*\"(?i:Pod(List)?)\"|\"containers\"\\s*:\\s*\\[");
    private static final Pattern API_LIST = Pattern.compile("\"apiVersion\"\\s*:\\s*\"v1\"\\s*,\\s*\"items\"");
    private static final Pattern TOP = Pattern.compile(
            "(?i)CPU ?\\(cores\\).{1,80}MEMORY ?\\(bytes\\)|\"(Pod|Node)Metrics(List)?\"|(apiVersion\"?: ?\"?)metrics\\.k8s\\.io/");
    private static final Pattern NOT_JSON = Pattern.compile(
            "(?m)^(NAMESPACE +)?NAME +READY +STATUS |^[- ] ?kind: (?i:Pod)\\r?$|^kind: (?i:Pod(List)?)\\r?$");

    private final DcgmSource series = new DcgmSource();

    @Override
    public String name() {
        return "kubernetes";
    }

    @Override
    public String expects() {
        return "the output of 'kubectl get pods -o json', and DCGM series with pod labels";
    }

    @Override
    public Set<InputPath> inputPaths() {
        return Set.of(InputPath.K8S_METRICS);
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return holdsPods(file) || whyUseless(file).isPresent() || series.recognises(file, settings);
    }

    private static boolean holdsPods(InputFile file) {
        String head = file.head().stripLeading();
        return (head.startsWith("{") || head.startsWith("["))
                && head.contains("\"metadata\"")
                && (PODS.matcher(head).find() || API_LIST.matcher(head).find())
                && !TOP.matcher(head).find();
    }

    private static Optional<PodWarning> whyUseless(InputFile file) {
        if (TOP.matcher(file.head()).find()) {
            return Optional.of(PodWarning.KUBECTL_TOP);
        }
        return NOT_JSON.matcher(file.head()).find() ? Optional.of(PodWarning.PODS_NOT_JSON) : Optional.empty();
    }

    @Override
    public boolean readsFilesSeparately() {
        return true;
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        List<InputFile> pods =
                files.stream().filter(KubernetesSource::holdsPods).toList();
        List<InputFile> samples = files.stream()
                .filter(file -> !holdsPods(file) && series.recognises(file, runner.settings()))
                .toList();
        for (InputFile file : files) {
            if (!pods.contains(file) && !samples.contains(file)) {
                PodWarning cause = whyUseless(file).orElse(PodWarning.NOT_PODS);
                Warning fault = cause.of(cause == PodWarning.KUBECTL_TOP ? TelemetryCommands.RANGE_QUERY : LIST_PODS)
                        .example(Message.file(file.name()));
                if (pods.isEmpty() && samples.isEmpty() && runner.counts().isEmpty()) {
                    throw new InputException(fault.asMessage());
                }
                runner.warn(fault);
            }
        }
        readPods(pods, runner);
        if (!samples.isEmpty()) {
            series.read(samples, runner);
        }
    }

    /** Reads files that each hold one or more outputs of {@code kubectl get pods -o json}. */
    public static void readPods(List<InputFile> files, ParseRunner runner) {
        if (files.isEmpty()) {
            return;
        }
        String cluster = runner.cluster(Job.UNNAMED_CLUSTER);
        Records<PodRow> rows = runner.parse(
                files,
                FileRole.JOBS,
                PodRow.class,
                file -> PodListParser.of(cluster, files.indexOf(file), file.length()));
        CutLists lists = rows.summarize(CutLists::new);
        if (lists.anyGpuJob()) {
            runner.warnings().refute(PodWarning.NO_GPU_PODS);
        } else {
            runner.warn(PodWarning.NO_GPU_PODS.of(LIST_PODS));
        }
        runner.add(lists.attempts(rows));
    }
}
