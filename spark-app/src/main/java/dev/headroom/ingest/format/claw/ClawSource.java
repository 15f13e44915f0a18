package dev.headroom.ingest.format.claw;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningCondition;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.format.dcgm.DcgmSource;
import dev.headroom.ingest.format.kubernetes.KubernetesSource;
import dev.headroom.ingest.format.slurm.SacctSource;
import dev.headroom.model.ExportWindow;
import dev.headroom.result.InputPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;

/** Hands each file of a collector's package to the reader of its kind. */
public final class ClawSource implements Source {
    private static final Pattern SNAPSHOT =
            Pattern.compile("\"ptl_component\"\\s*:\\s*\"claw\"", Pattern.CASE_INSENSITIVE);
    private static final String COLLECT = "\n  headroom collect --output claw --duration 24h";
    private static final int TAIL_BYTES = 1 << 16;

    @Override
    public String name() {
        return "claw";
    }

    @Override
    public String expects() {
        return "the folder that 'headroom collect' writes, or an archive of it";
    }

    @Override
    public Set<InputPath> inputPaths() {
        return Set.of(InputPath.CLAW);
    }

    @Override
    public boolean recognises(InputFile file, Settings settings) {
        return PackagePart.ofFile(file.fileName()).isPresent() || RunManifest.isOne(file) || isSnapshot(file);
    }

    private static boolean isSnapshot(InputFile file) {
        String head = file.head();
        return file.firstLine().strip().startsWith("{")
                && (SNAPSHOT.matcher(head).find()
                        || (head.contains("\"discovery\"") && head.contains("\"collection_results\"")));
    }

    @Override
    public boolean readsFilesSeparately() {
        return true;
    }

    @Override
    public void read(List<InputFile> files, ParseRunner runner) {
        Map<PackagePart, List<InputFile>> parts = new EnumMap<>(PackagePart.class);
        List<RunManifest> runs = new ArrayList<>();
        for (InputFile file : files) {
            Optional<PackagePart> part = PackagePart.ofFile(file.fileName());
            if (part.isPresent()) {
                parts.computeIfAbsent(part.get(), key -> new ArrayList<>()).add(file);
            } else if (RunManifest.isOne(file) && !file.named()) {
                runs.add(RunManifest.read(file));
            } else {
                throw notAPackage(file);
            }
        }

        List<InputFile> samples = Stream.of(PackagePart.DCGM_EXPORTER, PackagePart.NVIDIA_SMI)
                .flatMap(part -> parts.getOrDefault(part, List.of()).stream())
                .map(file -> withoutTornLine(file, runner.storage()))
                .filter(file -> file.length() > 0)
                .collect(Collectors.toCollection(ArrayList::new));
        boolean oneMoment =
                !samples.isEmpty() && runs.size() == 1 && runs.get(0).durationSeconds() == 0;
        samples.addAll(parts.getOrDefault(PackagePart.PROMETHEUS, List.of()));
        if (parts.containsKey(PackagePart.SACCT)) {
            SacctSource sacct = new SacctSource();
            runner.holds(sacct);
            runner.covers(windows(sacct.readExports(parts.get(PackagePart.SACCT), runner), runs));
        }
        if (parts.containsKey(PackagePart.KUBECTL)) {
            runner.holds(new KubernetesSource());
            KubernetesSource.readPods(parts.get(PackagePart.KUBECTL), runner);
        }
        if (samples.isEmpty() || (oneMoment && !parts.containsKey(PackagePart.PROMETHEUS))) {
            sayWhatIsMissing(samples.isEmpty(), runner);
        }
        if (!samples.isEmpty()) {
            DcgmSource.readAs(InputPath.CLAW, samples, runner);
        }
        runs.forEach(run -> runner.warnings().replace(run.title(), run.warnings()));
        if (parts.containsKey(PackagePart.INFERENCE)) {
            runner.warn(CollectorWarning.COLLECTOR_INFERENCE.of());
        }
    }

    /** Returns one window for each cluster, since the collector's pages follow each other without a gap. */
    private static List<ExportWindow> windows(List<ExportWindow> pages, List<RunManifest> runs) {
        Map<String, ExportWindow> byCluster = pages.stream()
                .collect(Collectors.toMap(ExportWindow::cluster, page -> page, ExportWindow::plus, TreeMap::new));
        runs.forEach(run -> byCluster.replaceAll((cluster, window) -> run.widen(window)));
        return List.copyOf(byCluster.values());
    }

    private static InputException notAPackage(InputFile file) {
        if (isSnapshot(file)) {
            return new InputException(file.name() + " is a discovery snapshot from Plain Theory Labs' CLAW. It shows"
                    + " one moment, in a layout that is not published, and a score needs each job's GPUs and run time"
                    + " and their utilization over that time. Collect those with:" + COLLECT);
        }
        return new InputException(file.name()
                + (RunManifest.isOne(file)
                        ? " only describes a package; give the folder that holds it"
                        : " is no part of a collector's package; give the folder that this writes:" + COLLECT));
    }

    /** The join warns of samples that show one moment, since it sees those of every package. */
    private static void sayWhatIsMissing(boolean noSamples, ParseRunner runner) {
        Warning none = CollectorWarning.COLLECTOR_NO_SAMPLES.of(COLLECT).only(WarningCondition.WITHOUT_TELEMETRY);
        if (runner.counts().isEmpty()) {
            throw new InputException(
                    noSamples
                            ? none.toString()
                            : "The package holds a single sample of each GPU, which has no duration. Sample for a period:"
                                    + COLLECT);
        }
        if (noSamples) {
            runner.warn(none);
        }
    }

    /** A line that the collector was killed in the middle of could hold half a number. */
    private static InputFile withoutTornLine(InputFile file, Storage storage) {
        long from = Math.max(0, file.length() - TAIL_BYTES);
        try (FSDataInputStream in = storage.open(file.path())) {
            in.seek(from);
            long length =
                    from + 1 + new String(in.readNBytes((int) (file.length() - from)), ISO_8859_1).lastIndexOf('\n');
            return file.upTo(length);
        } catch (IOException e) {
            throw InputException.cannot("read " + file.name(), e);
        }
    }
}
