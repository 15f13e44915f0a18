package dev.headroom.ingest.files;

import dev.headroom.core.Storage;
import dev.headroom.core.StudyFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/** Knows Headroom's own results when they lie among the inputs. They are no input, and the next run may replace them. */
final class EarlierResults {
    private static final Pattern JSON_START = Pattern.compile("\\{\\s*\"format_version\" : \\d+,\\s*\"");

    /** For each result that comes as a folder, the names of the files beside its JSON. */
    private static final Map<String, Pattern> COMPANIONS = Map.of(
            "assessment.json",
            Pattern.compile("report\\.html|chargeback\\.csv|job-(scores|energy)\\.(csv|parquet)"),
            StudyFormat.FILE,
            Pattern.compile("flex\\.html|(baseline|draws|calls)\\.parquet"),
            StudyFormat.SIMULATION_FILE,
            Pattern.compile("simulation\\.html|(runs|pauses|caps|calls)\\.(csv|parquet)"));

    private EarlierResults() {}

    /** Tells by its name, and by the result beside it, whether a file belongs to a result. */
    static boolean isCompanion(Storage storage, Path file) {
        return COMPANIONS.entrySet().stream()
                .anyMatch(result -> result.getValue().matcher(file.getName()).matches()
                        && storage.status(new Path(file.getParent(), result.getKey()))
                                .isPresent());
    }

    /** Tells by what a file holds whether it is a result. */
    static boolean isOne(Path file, List<InputFile> content) {
        if (content.size() != 1) {
            return false;
        }
        String head = content.get(0).head();
        return file.getName().endsWith(".json")
                ? JSON_START.matcher(head).lookingAt()
                : file.getName().matches("(?i).*\\.(parquet|csv)") && head.startsWith("format_version,");
    }
}
