package dev.headroom.tools.collect;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.ingest.format.claw.PackagePart;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes that take turns in one thread, so that a slow tool holds up no others. */
record ProbeThread(Duration interval, List<Probe> probes) {

    /** Everything that the settings leave switched on. It contacts nothing yet. */
    static List<ProbeThread> all(CollectSettings settings, Storage storage, String host, Privacy privacy) {
        CollectSettings.Timing timing = settings.timing();
        Instant from = Instant.now().minus(timing.since());
        List<Endpoint> inference = settings.node().inference().stream()
                .map(address -> new Endpoint(address, settings.node().limits()))
                .toList();
        CollectSettings.Programs programs = settings.programs();
        List<ProbeThread> threads = new ArrayList<>(List.of(
                new ProbeThread(timing.interval(), gpuProbes(settings, host, privacy)),
                new ProbeThread(timing.interval(), List.of(new InferenceProbe(inference, privacy))),
                new ProbeThread(timing.historyInterval(), List.of(new SacctProbe(programs.sacct(), from, privacy))),
                new ProbeThread(timing.podInterval(), List.of(new PodProbe(programs.kubectl(), privacy)))));
        CollectSettings.Prometheus prometheus = settings.prometheus();
        if (prometheus.server() != null) {
            threads.add(
                    new ProbeThread(timing.historyInterval(), List.of(prometheus(prometheus, storage, from, privacy))));
        }
        return threads.stream()
                .map(thread -> new ProbeThread(
                        thread.interval,
                        thread.probes.stream()
                                .filter(probe -> settings.wanted().contains(probe.part()))
                                .toList()))
                .filter(thread -> !thread.probes.isEmpty())
                .toList();
    }

    static Probe prometheus(CollectSettings.Prometheus settings, Storage storage, Instant from, Privacy privacy) {
        ServerAddress server = withToken(requireNonNull(settings.server()), settings.tokenFile(), storage);
        return new PrometheusProbe(new Endpoint(server, settings.limits()), settings, from, privacy);
    }

    /** Each uses what the one before it found. */
    private static List<Probe> gpuProbes(CollectSettings settings, String host, Privacy privacy) {
        CollectSettings.Node node = settings.node();
        Path root = Path.of(node.systemRoot());
        SlurmAllocations slurm = settings.wanted().contains(PackagePart.SCONTROL)
                ? new SlurmAllocations(
                        settings.programs().scontrol(),
                        host,
                        root,
                        settings.timing().interval(),
                        InstantSource.system())
                : null;
        GpuOwners owners = new GpuOwners(root, slurm);
        ExternalCommand nvidiaSmi = settings.programs().nvidiaSmi();
        Endpoint exporter = new Endpoint(node.dcgmExporter(), node.limits());
        DcgmProbe dcgm = new DcgmProbe(exporter, host, node.exporters(), owners, privacy);
        return List.of(
                new ProcessProbe(nvidiaSmi, host, owners),
                dcgm,
                new NvidiaSmiProbe(nvidiaSmi, host, owners, dcgm::covers));
    }

    private static ServerAddress withToken(ServerAddress server, @Nullable String file, Storage storage) {
        if (file == null) {
            return server;
        }
        String token = storage.readText(storage.path(file)).strip();
        if (!token.matches("\\p{Graph}+")) {
            throw new InputException(file + " must hold a token on one line, and nothing else");
        }
        return server.withToken(token);
    }
}
