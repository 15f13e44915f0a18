package dev.headroom.ingest.format.dcgm;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.format.dcgm.Sighting.Kind;
import dev.headroom.model.JobTag;
import dev.headroom.model.Metric;
import dev.headroom.model.SampleSink;
import dev.headroom.model.SeriesKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens the way into the samples table for each series of one split. */
final class SeriesFeeds {
    static final String OTHER_METRIC = "other metric";
    static final String NO_TIME = "no timestamp";

    private static final Pattern METRIC_NAME = Pattern.compile("[a-zA-Z_:][\\w:.]*");
    /** Up to here a double holds every whole number. */
    private static final double LARGEST_JOB_ID = 0x1p53;

    private final String file;
    private final SeriesIdentifier naming;
    private final ParseOutput<Sighting> out;
    private final Set<Sighting> sightings = new HashSet<>();

    /** By a metric's name and a host, how many values there are of each {@link Kind}. */
    private final Map<List<String>, long[]> valueCounts = new LinkedHashMap<>();

    SeriesFeeds(String file, SeriesIdentifier naming, ParseOutput<Sighting> out) {
        this.file = file;
        this.naming = naming;
        this.out = out;
        out.beforeFinish(this::emitValueCounts);
    }

    private void emitValueCounts() {
        valueCounts.forEach((metricAndHost, counts) -> {
            // A host whose values say nothing is listed too, with a count of 0, since it follows the other hosts.
            for (Kind kind : List.of(Kind.VALUES_FIT, Kind.VALUES_TOO_SMALL, Kind.VALUES_TOO_LARGE)) {
                if (counts[kind.ordinal()] > 0 || kind == Kind.VALUES_FIT) {
                    out.emit(new Sighting(kind, metricAndHost.get(0), metricAndHost.get(1), counts[kind.ordinal()]));
                }
            }
        });
    }

    /** None for a series that is passed over, which is counted here; its rows are the caller's to count. */
    Optional<Feed> open(@Nullable String metricName, Map<String, String> labels) {
        if (metricName == null) {
            return open(namelessField(), labels);
        }
        Optional<SeriesField> field = naming.settings().exporters().named(metricName);
        if (field.isEmpty()) {
            out.passOver(METRIC_NAME.matcher(metricName).matches() ? metricName : "(no metric's name)", labels);
        }
        return field.flatMap(known -> open(known, labels));
    }

    private SeriesField namelessField() {
        SeriesField stated = naming.namelessField();
        if (stated == null) {
            throw new InputException(Message.of(
                    "{} has series without a metric name, as PromQL functions and arithmetic leave"
                            + " them. Export the bare metric, or say what they hold: {input.metric}=DCGM_FI_DEV_GPU_UTIL",
                    file));
        }
        out.note(TelemetryWarning.NAMELESS_SERIES.of(stated.name()));
        return stated;
    }

    Optional<Feed> open(SeriesField field, Map<String, String> given) {
        SeriesLabels labels = new SeriesLabels(field.exporter(), given);
        SeriesKey key = naming.key(field, labels).orElse(null);
        if (key == null) {
            out.passOver(field.name(), given);
            return Optional.empty();
        }
        sight(key.job(), labels);
        String caveat = field.exporter().caveat();
        if (caveat != null && field.metric() == Metric.GPU_UTIL) {
            out.note(TelemetryWarning.EXPORTER_CAVEAT.of(caveat));
        }
        if (key.slice() != null && labels.first(LabelKind.PARTITION) != null) {
            out.note(TelemetryWarning.AMD_PARTITIONS.of());
        }
        return Optional.of(new Feed(field, key));
    }

    private void sight(@Nullable JobTag job, SeriesLabels labels) {
        String exported = labels.first(LabelKind.EXPORTED_POD);
        String plain = labels.first(LabelKind.POD);
        if (exported != null) {
            sight(Kind.EXPORTED_POD, JobTag.ofPod(labels.first(LabelKind.EXPORTED_NAMESPACE), exported));
            if (plain != null && !plain.equals(exported)) {
                sight(Kind.EXPORTER_POD, JobTag.ofPod(labels.first(LabelKind.NAMESPACE), plain));
            }
        } else if (job != null && job.pod()) {
            sight(Kind.POD, job);
        }
    }

    private void sight(Kind kind, JobTag pod) {
        Sighting sighting = new Sighting(kind, pod.id(), "", 1);
        if (sightings.add(sighting)) {
            out.emit(sighting);
        }
    }

    /** Takes the values of one series, in its field's own unit. */
    final class Feed {
        final SeriesField field;
        private final SeriesKey key;
        private final SampleSink.Channel channel;
        private final double divisor;
        private final long[] counts;
        /** Where the value is the job, each job gets a series. */
        private final Map<Long, SampleSink.Channel> byJob = new HashMap<>();

        private Feed(SeriesField field, SeriesKey key) {
            this.field = field;
            this.key = key;
            channel = out.samples().channel(key);
            divisor = naming.units().divisor(field, key.host());
            counts = valueCounts.computeIfAbsent(
                    List.of(field.name(), key.host()), any -> new long[Kind.values().length]);
        }

        void add(long epochMillis, double value) {
            if (field.unit() == SeriesUnit.JOB_ID) {
                addJobId(epochMillis, value);
            } else if (key.metric() != Metric.HELD) {
                channel.add(epochMillis, value / divisor);
                Kind kind = key.metric() == Metric.DEVICE_INFO ? null : UnitCheck.judge(field, value);
                if (kind != null) {
                    counts[kind.ordinal()]++;
                }
            } else if (key.job() != null && field.metric() != Metric.HELD) {
                // The value says nothing, but the label says who is there.
                channel.add(epochMillis, 1);
            } else if (key.job() != null && value > 0) {
                channel.add(epochMillis, Math.min(1, value));
            }
        }

        private void addJobId(long epochMillis, double value) {
            if (!(value >= 0 && value < LARGEST_JOB_ID && value == Math.rint(value))) {
                out.dropValues(1);
            } else if (value > 0) {
                byJob.computeIfAbsent((long) value, this::channelOf).add(epochMillis, 1);
            }
        }

        private SampleSink.Channel channelOf(long job) {
            return out.samples()
                    .channel(key.withJob(key.inputPath(), new JobTag(Long.toString(job), null, null, null)));
        }

        /** For a series that is complete. */
        void close() {
            channel.close();
            byJob.values().forEach(SampleSink.Channel::close);
        }
    }
}
