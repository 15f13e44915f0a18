package dev.headroom.tools.datasets;

import dev.headroom.result.ValidationResult;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A public trace in the catalogue.
 *
 * @param name also the name of its reader
 * @param terms what a user must accept before a download
 * @param release the file of jobs comes first
 * @param recipe what is known of how the published figures were worked out
 * @param recipeDiffers whether the reader has a published recipe other than its default
 * @param paper a published flexibility study of the trace
 */
public record Dataset(
        String name,
        String title,
        String credit,
        String licence,
        String licenceUrl,
        @Nullable String terms,
        List<Download> downloads,
        List<ReleaseFile> release,
        String publishedBy,
        String recipe,
        boolean recipeDiffers,
        List<Published> published,
        @Nullable Paper paper) {

    /** A file to download. A checksum that is not {@code confirmed} may itself be wrong. */
    public record Download(
            URI url, @Nullable Long bytes, @Nullable String sha256, boolean confirmed) {
        String fileName() {
            return url.getPath().substring(url.getPath().lastIndexOf('/') + 1);
        }
    }

    /** The data rows that the files of this name have in the full release. */
    public record ReleaseFile(String file, long rows) {}

    /** The cluster and the months {@code [from, to)} that a paper studied, and what it found by number of calls. */
    public record Paper(
            String credit, String cluster, String from, String to, List<ValidationResult.CallFigure> figures) {}

    /** A field of the ACE result or of a filter's figures, with the digits that were published. */
    public record Published(
            String field, BigDecimal value, @Nullable String reading) {
        boolean agreesWith(@Nullable Double measured) {
            return measured != null
                    && BigDecimal.valueOf(measured)
                                    .setScale(value.scale(), RoundingMode.HALF_UP)
                                    .compareTo(value)
                            == 0;
        }
    }

    /** What a user is shown before a download. */
    String notice() {
        return title + " (" + credit + ")\nLicence: " + licence + ", " + licenceUrl
                + (terms == null ? "" : "\nTerms of use. " + terms);
    }
}
