package dev.headroom.collect;

import dev.headroom.source.claw.Part;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Scrapes dcgm-exporter, and adds the Slurm job where the exporter names none. */
final class DcgmProbe implements Probe {
    static final String METRICS = "DCGM_FI_DEV_GPU_UTIL|DCGM_FI_PROF_GR_ENGINE_ACTIVE|DCGM_FI_PROF_SM_ACTIVE"
            + "|DCGM_FI_DEV_FB_USED|DCGM_FI_DEV_FB_FREE|DCGM_FI_DEV_FB_TOTAL|DCGM_FI_DEV_POWER_USAGE";
    private static final Pattern WANTED = Pattern.compile("(" + METRICS + ")\\b");
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    private final Endpoint endpoint;
    private final String host;
    private final List<String> ownerLabels;
    private final GpuOwners owners;
    private final Privacy privacy;
    private final Set<String> covered = new HashSet<>();

    DcgmProbe(Endpoint endpoint, String ownHost, List<String> jobLabels, GpuOwners owners, Privacy privacy) {
        this.endpoint = endpoint;
        this.owners = owners;
        this.privacy = privacy;
        host = LOOPBACK.contains(endpoint.host()) ? ownHost : endpoint.host();
        ownerLabels = Stream.concat(jobLabels.stream().map(Privacy::plain), Stream.of("pod", "gpuiid"))
                .toList();
    }

    @Override
    public Part part() {
        return Part.DCGM_EXPORTER;
    }

    @Override
    public void take(Instant now, PackageWriter out) throws Unavailable {
        covered.clear();
        StringBuilder lines = new StringBuilder();
        for (Scrape found : Scrape.of(endpoint, WANTED, "DCGM")) {
            Scrape sample = found.label(List.of("hostname")).isPresent() ? found : found.with("Hostname", host);
            String uuid = sample.label(List.of("uuid")).orElse("");
            if (sample.metric().endsWith("GPU_UTIL") || sample.metric().endsWith("GR_ENGINE_ACTIVE")) {
                covered.add(uuid);
            }
            // A process names its GPU but not its MIG slice, so slices keep the labels that they have.
            Set<String> jobs = sample.label(ownerLabels).isPresent() ? Set.of() : owners.jobsOn(uuid);
            if (jobs.isEmpty()) {
                lines.append(sample.line(now, privacy));
            } else {
                out.noteLabelsByProcess();
                jobs.forEach(
                        job -> lines.append(sample.with(GpuOwners.LABEL, job).line(now, privacy)));
            }
        }
        out.append(part(), "", lines.toString());
    }

    /** Whether the last scrape measured this GPU. */
    boolean covers(String uuid) {
        return covered.contains(uuid);
    }
}
