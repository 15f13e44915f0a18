package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.Settings;

/** The commands that make usable telemetry, for messages that say what to export. */
public final class TelemetryCommands {
    /** A week in steps of a minute stays within Prometheus's 11,000 points a series. */
    public static final String RANGE_QUERY = "\n  curl -sG http://PROMETHEUS:9090/api/v1/query_range -o dcgm.json"
            + " --data-urlencode 'query={"
            + ExporterSettings.of(Settings.defaults()).matcher("dcgm"::equals)
            + "}' -d start=$(($(date +%s) / 60 * 60 - 604800)) -d end=$(date +%s) -d step=60";

    public static final String SMI_LOG = "\n  nvidia-smi --format=csv -l 30"
            + " --query-gpu=timestamp,index,uuid,name,utilization.gpu,memory.used,memory.total,power.draw > $(hostname -s).csv";

    static final String DMON_LOG = "\n  dcgmi dmon -e 203,206,207,252,250,155 -d 30000"
            + " | while read -r line; do echo \"$(date +%s) $line\"; done > $(hostname -s).log";

    /** Follows a sentence about telemetry that shows one moment. */
    public static final String OVER_TIME = "Export a range from Prometheus:" + RANGE_QUERY
            + "\nor, without Prometheus, log each node or run 'headroom collect':" + SMI_LOG;

    private TelemetryCommands() {}
}
