package dev.headroom.ingest.format.dcgm;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.ingest.format.MigProfile;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.model.DeviceNames;
import dev.headroom.model.SeriesKey;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The GPU, or the part of one, that a series' labels name. The first five parts are those of a {@link SeriesKey}.
 *
 * @param laterPartition whether it is a partition of an AMD GPU other than the first, which alone has activity and power
 */
record SeriesDevice(
        String gpu,
        @Nullable String uuid,
        @Nullable String slice,
        double share,
        @Nullable String model,
        boolean laterPartition) {
    private static final Pattern INDEX =
            Pattern.compile("(?i)(?:(?:/dev/)?nvidia|gpu|card|cuda)?[ :_-]?(?<!^-)0*(\\d{1,3})(?:[.,]0+)?");
    private static final Pattern UUID_OR_BUS =
            Pattern.compile("(?i)(GPU|MIG)-[\\w/-]+|[\\da-f]{8}(-[\\da-f]{4,12}){4}|[\\da-f]+(:[\\da-f]{2}){2}\\.\\d");
    private static final Pattern PROFILE_IN_MODEL = Pattern.compile("(?i) MIG \\d.*");

    /** Every node has a GPU 0, so without a node only the UUID tells GPUs apart. */
    static SeriesDevice of(SeriesLabels labels, boolean hostKnown) {
        String index = index(labels);
        boolean indexIsUuid = index != null && UUID_OR_BUS.matcher(index).matches() && !index.contains(":");
        String uuid = labels.all(LabelKind.UUID).findFirst().orElse(indexIsUuid ? index : null);
        String gpu = uuid != null && (index == null || !hostKnown) ? uuid : index != null ? index : device(labels);
        String named = labels.first(LabelKind.MODEL);
        String model = named == null ? null : PROFILE_IN_MODEL.matcher(named).replaceFirst("");
        String tie = uuid == null ? null : DeviceNames.uuid(uuid);

        String partition = number(requireNonNullElse(labels.first(LabelKind.PARTITION), ""))
                .orElse("0");
        int partitions = MigProfile.partitions(
                        requireNonNullElse(labels.first(LabelKind.PARTITION_MODE), ""),
                        String.join(" ", labels.all(LabelKind.MODEL).toList()))
                .orElse(1);
        boolean later = !partition.equals("0");
        if (partitions > 1 || later) {
            return new SeriesDevice(
                    gpu, tie, partition, partitions > 1 ? 1.0 / partitions : SeriesKey.UNKNOWN_SHARE, model, later);
        }

        String profile = labels.first(LabelKind.SLICE_PROFILE);
        String instance = labels.first(LabelKind.SLICE_ID);
        String sliceName = isSlice(index) ? index : isSlice(uuid) ? uuid : profile;
        String slice = instance == null ? sliceName : number(instance).orElse(instance);
        return new SeriesDevice(gpu, tie, slice, slice == null ? 1 : share(profile, named), model, false);
    }

    private static boolean isSlice(@Nullable String name) {
        return name != null && name.toUpperCase(Locale.ROOT).startsWith("MIG-");
    }

    private static Optional<String> number(String text) {
        Matcher digits = INDEX.matcher(text);
        return digits.matches() ? Optional.of(digits.group(1)) : Optional.empty();
    }

    /** Some exporters give a UUID in its place. Any other text would pass for one more GPU. */
    private static @Nullable String index(SeriesLabels labels) {
        String first = labels.first(LabelKind.INDEX);
        if (first == null) {
            return null;
        }
        return number(first)
                .or(() -> Optional.of(first).filter(UUID_OR_BUS.asMatchPredicate()))
                .orElseThrow(() -> BadRow.value("the GPU's index", first, "a whole number up to 999, or a UUID"));
    }

    private static String device(SeriesLabels labels) {
        String name = labels.first(LabelKind.DEVICE);
        if (name == null) {
            throw new BadRow("the series names no GPU (gpu, index or UUID); export it without sum() or avg()");
        }
        return number(name).orElse(name);
    }

    /** NVML ends a slice's name with its profile. */
    private static double share(@Nullable String profile, @Nullable String model) {
        String name = requireNonNullElse(model, "");
        return profile == null
                ? MigProfile.share(name, "").orElse(SeriesKey.UNKNOWN_SHARE)
                : MigProfile.share(profile, name)
                        .orElseThrow(() -> BadRow.value("GPU_I_PROFILE", profile, "a MIG profile such as 3g.20gb"));
    }
}
