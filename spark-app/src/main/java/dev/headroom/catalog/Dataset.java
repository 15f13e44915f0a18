package dev.headroom.catalog;

import java.math.BigDecimal;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A public trace in the catalogue.
 *
 * @param name also the name of its reader
 * @param terms what a user must accept before a download
 * @param caveat to be repeated beside every result
 * @param recipe what is known of how the published figures were worked out
 */
public record Dataset(
        String name,
        String title,
        String credit,
        String licence,
        String licenceUrl,
        @Nullable String terms,
        @Nullable String caveat,
        List<Download> downloads,
        List<ReleaseFile> release,
        String publishedBy,
        String recipe,
        List<Published> published) {

    /** A file to download. A checksum that is not {@code confirmed} may itself be wrong. */
    public record Download(
            URI url, @Nullable Long bytes, @Nullable String sha256, boolean confirmed) {
        String fileName() {
            return url.getPath().substring(url.getPath().lastIndexOf('/') + 1);
        }
    }

    /** The data rows that the files of this name have in the full release. */
    public record ReleaseFile(String file, long rows) {}

    /** A field of the ACE result, with the digits that were published. */
    public record Published(String field, BigDecimal value) {}

    /** What a user is shown before a download. */
    public String notice() {
        return title + " (" + credit + ")\nLicence: " + licence + ", " + licenceUrl
                + (terms == null ? "" : "\nTerms of use. " + terms);
    }
}
