package dev.headroom.ingest.format.slurm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.Json;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.model.Measurement;
import dev.headroom.result.Basis;
import dev.headroom.result.InputPath;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The summary that Princeton's jobstats keeps in AdminComment: the only time averages that sacct can carry.
 *
 * @param gpus how many the job had; 0 if the summary does not say
 * @param dropped how many of its utilizations are impossible
 * @param fault why it cannot be read, as a warning
 */
record JobstatsSummary(
        @Nullable Measurement measurement,
        int gpus,
        int dropped,
        @Nullable Warning fault) {
    private static final JobstatsSummary ABSENT = new JobstatsSummary(null, 0, 0, null);
    private static final Pattern BLOB = Pattern.compile("JS1:([A-Za-z0-9+/=]*)");

    static JobstatsSummary read(String comment, SacctSettings rules) {
        Matcher blob = BLOB.matcher(comment);
        if (!blob.find()
                || blob.group(1).equalsIgnoreCase("Short")
                || blob.group(1).equalsIgnoreCase("None")) {
            return ABSENT;
        }
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(blob.group(1))))) {
            byte[] json = in.readNBytes(rules.maxJobstatsBytes() + 1);
            if (json.length > rules.maxJobstatsBytes()) {
                return faulty("unpack to more than " + Text.count(rules.maxJobstatsBytes(), "byte")
                        + " (setting input.slurm.max-jobstats-size)");
            }
            return of(Json.mapper().readTree(json), rules.idleUtilization());
        } catch (IOException | IllegalArgumentException e) {
            return faulty("are damaged or cut short");
        }
    }

    /** The summary without the rest of the comment. */
    static String blobIn(String comment) {
        Matcher blob = BLOB.matcher(comment);
        return blob.find() ? blob.group() : "";
    }

    private static JobstatsSummary faulty(String cause) {
        return new JobstatsSummary(null, 0, 0, SacctWarning.JOBSTATS_UNREADABLE.of(cause));
    }

    private static JobstatsSummary of(JsonNode summary, double idleUtilization) {
        List<Double> utilizations = new ArrayList<>();
        List<Double> memoryShares = new ArrayList<>();
        int dropped = 0;
        for (JsonNode node : summary.path("nodes")) {
            for (JsonNode percent : node.path("gpu_utilization")) {
                if (percent.isNumber() && percent.doubleValue() >= 0 && percent.doubleValue() <= 100) {
                    utilizations.add(percent.doubleValue() / 100);
                } else if (!percent.isNull()) {
                    dropped++;
                }
            }
            node.path("gpu_used_memory").fields().forEachRemaining(used -> {
                double share = used.getValue().asDouble(-1)
                        / node.path("gpu_total_memory").path(used.getKey()).asDouble(Double.NaN);
                if (share >= 0 && share <= 1) {
                    memoryShares.add(share);
                }
            });
        }
        Measurement measurement = null;
        if (!utilizations.isEmpty()) {
            long idle = utilizations.stream()
                    .filter(utilization -> !Numbers.below(idleUtilization, utilization))
                    .count();
            measurement = Measurement.reported(InputPath.SACCT, Basis.MEAN, mean(utilizations))
                    .withGpus(utilizations.size(), (int) idle)
                    .withMemoryShare(memoryShares.isEmpty() ? null : mean(memoryShares));
        }
        return new JobstatsSummary(measurement, Math.max(0, summary.path("gpus").asInt()), dropped, null);
    }

    private static double mean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).sum() / values.size();
    }
}
