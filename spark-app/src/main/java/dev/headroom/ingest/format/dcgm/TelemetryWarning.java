package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.WarningCode;

/** The warnings about files of telemetry. */
public enum TelemetryWarning implements WarningCode {
    ROUNDED_JOB_IDS("Job ids such as 5.12E+07, which a spreadsheet has rounded, were dropped: {n}."),
    AMBIGUOUS_NUMBERS("Telemetry values such as 1,050 or 1.050, whose mark may set off thousands or"
            + " decimals, were dropped: {n}. Save the file with commas between cells and no thousands separators."),
    PARTIAL_ANSWERS(
            "Answers that the server marked as partial, so that samples or whole GPUs may" + " be missing: {n}."),
    GRAFANA_COLUMNS("Columns of a Grafana download whose legend names no metric or no GPU were left" + " out. {}"),
    NAMELESS_SERIES(
            "Series without a metric name were read as {} (from the setting input.metric," + " else the file's name)."),
    AMD_PARTITIONS(
            "On a partitioned AMD GPU only partition 0 has activity and power, and they are"
                    + " the whole GPU's. A job is measured only while it has partition 0 and no other job has a partition of that GPU."),
    SINGLE_GPU_ASSUMED("A log without an index or uuid column was read as that of a single GPU."),
    SMI_MIG("nvidia-smi cannot measure a GPU in MIG mode; export"
            + " DCGM_FI_PROF_GR_ENGINE_ACTIVE from dcgm-exporter for its slices."),
    TELEMETRY_ZONE_ASSUMED(
            "The telemetry's times name no zone and were read as UTC; if they are local," + " give {input.zone}."),
    DMON_TIMES("The times of dcgmi dmon's rows were counted from its start and delay. Each"
            + " round takes a little longer than the delay, so late samples are placed too early."),
    PROMETHEUS_WARNED("Prometheus warned that its answer may be incomplete: {examples}."),
    RATIO_IN_PERCENT("The metric {} is named as a ratio, but has values from 2 to 100, as under DCGM 4.6. It was"
            + " read as a percentage on the hosts that show no fractions."),
    OTHER_UNIT("The values of {} do not suit the unit of its name, and were left out. State its unit under"
            + " exporters, as 'headroom settings exporters' shows."),
    EXPORTER_CAVEAT("{}"),
    SAMPLES_WITHOUT_TIME("{examples} holds {n sample} without a timestamp, which cannot be used: a"
            + " single scrape has no duration. {}"),
    NO_READABLE_SAMPLES("{examples} {n holds/hold} no readable GPU sample."),
    NO_SAMPLES(
            "{examples} {n holds/hold} no samples; check the query's metric name and" + " period. Export them with:{}"),
    OTHER_METRICS_ONLY("{examples} {n holds/hold} other metrics{}, but no GPU utilization, memory or"
            + " power under a name that 'headroom settings exporters' lists. Export them with:{}");

    private final String template;

    TelemetryWarning(String template) {
        this.template = template;
    }

    @Override
    public String template() {
        return template;
    }
}
