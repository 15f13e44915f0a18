package dev.headroom.tools.collect;

import dev.headroom.core.Text;
import dev.headroom.ingest.format.claw.PackagePart;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Logs each GPU with the time, the node and the job in front, none of which nvidia-smi gives in a form to join by.
 *
 * @param measuredAlready by UUID; a GPU is sampled by one tool at a time
 */
record NvidiaSmiProbe(ExternalCommand nvidiaSmi, String host, GpuOwners owners, Predicate<String> measuredAlready)
        implements Probe {
    private static final String QUERY =
            "--query-gpu=index,uuid,name,mig.mode.current,utilization.gpu,memory.used,memory.total,power.draw";
    private static final String VIDEO = ",utilization.encoder,utilization.decoder";
    private static final Pattern UUID = Pattern.compile("GPU-[\\w-]+");

    @Override
    public PackagePart part() {
        return PackagePart.NVIDIA_SMI;
    }

    @Override
    public void take(Instant now, PackageWriter out) throws Unavailable {
        List<String> rows = query().lines().filter(line -> line.contains(",")).toList();
        if (rows.size() < 2 || !rows.get(0).contains("utilization.gpu")) {
            throw new Unavailable(Text.quote(nvidiaSmi.path()) + " lists no GPU");
        }
        List<String> gpus = rows.subList(1, rows.size());
        gpus.forEach(row -> owners.number(uuid(row), index(row)));
        StringBuilder lines = new StringBuilder();
        for (String row : gpus) {
            String uuid = uuid(row);
            if (!measuredAlready.test(uuid)) {
                Set<String> jobs = owners.jobsOn(uuid, index(row), out);
                for (String job : jobs.isEmpty() ? Set.of("") : jobs) {
                    lines.append(String.join(", ", now.toString(), host, job, row))
                            .append('\n');
                }
            }
        }
        if (!lines.isEmpty()) {
            out.append(part(), "timestamp, hostname, " + GpuOwners.LABEL + ", " + rows.get(0) + "\n", lines.toString());
        }
    }

    /** An older driver knows no fields for the video engines, and refuses a query that has them. */
    private String query() throws Unavailable {
        try {
            return nvidiaSmi.text(Map.of(), QUERY + VIDEO, "--format=csv");
        } catch (Unavailable e) {
            if (e.kind() != Unavailable.Kind.REFUSED) {
                throw e;
            }
            return nvidiaSmi.text(Map.of(), QUERY, "--format=csv");
        }
    }

    private static String uuid(String row) {
        return UUID.matcher(row).results().findFirst().map(MatchResult::group).orElse("none");
    }

    private static String index(String row) {
        return row.substring(0, row.indexOf(',')).strip();
    }
}
