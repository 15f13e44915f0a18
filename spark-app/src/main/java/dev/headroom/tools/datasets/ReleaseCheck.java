package dev.headroom.tools.datasets;

import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.model.InputCounts;
import dev.headroom.model.Provenance;
import dev.headroom.result.ValidationResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * Whether an input is the full release of a trace.
 *
 * @param doubts why it is not; none if it is
 */
record ReleaseCheck(List<ValidationResult.FileRows> files, List<String> doubts, List<Warning> warnings) {
    private static final Pattern NO_DATA = Pattern.compile("header|blank");

    /** Matching checksums settle it. Without them, every file must have exactly the release's number of rows. */
    static ReleaseCheck of(Dataset dataset, Provenance provenance, List<Path> inputs, Storage storage) {
        List<ValidationResult.FileRows> files = dataset.release().stream()
                .map(file -> new ValidationResult.FileRows(
                        file.file(),
                        file.rows(),
                        countsOf(provenance, file).stream()
                                .mapToLong(ReleaseCheck::dataRows)
                                .sum()))
                .toList();
        List<String> doubts = new ArrayList<>();
        if (provenance.synthetic()) {
            doubts.add("The input is synthetic, not the release.");
        } else if (checksumsMatch(dataset, inputs, storage)
                && files.stream().allMatch(ReleaseCheck::nearlyAsCatalogued)) {
            return new ReleaseCheck(files, List.of(), List.of());
        }
        files.stream()
                .filter(file -> file.inputRows() != file.releaseRows())
                .forEach(file -> doubts.add("The input is not the full release: it has "
                        + Text.count(file.inputRows(), "row") + " of " + file.file() + ", and the release has "
                        + Text.number((double) file.releaseRows()) + "."));
        return new ReleaseCheck(
                files, doubts, doubts.isEmpty() ? List.of(ValidationWarning.RELEASE_NOT_CONFIRMED.of()) : List.of());
    }

    /** A count from a third party may be a row or two out; more means further data beside the release. */
    private static boolean nearlyAsCatalogued(ValidationResult.FileRows file) {
        return Math.abs(file.inputRows() - file.releaseRows()) <= 2;
    }

    static List<InputCounts> countsOf(Provenance provenance, Dataset.ReleaseFile file) {
        Pattern name = Pattern.compile("(?s)(.*[/!])?" + Pattern.quote(file.file()) + "(\\.\\w+)?");
        return provenance.inputs().stream()
                .filter(input -> name.matcher(input.file()).matches())
                .toList();
    }

    static long dataRows(InputCounts input) {
        return input.rows()
                - input.rowsSkipped().entrySet().stream()
                        .filter(skipped -> NO_DATA.matcher(skipped.getKey()).find())
                        .mapToLong(Map.Entry::getValue)
                        .sum();
    }

    private static boolean checksumsMatch(Dataset dataset, List<Path> inputs, Storage storage) {
        return dataset.downloads().stream()
                .allMatch(download -> download.sha256() != null
                        && inputs.stream()
                                .filter(input -> input.getName().equals(download.fileName()))
                                .anyMatch(
                                        input -> Checksum.sha256(storage, input).equals(download.sha256())));
    }
}
