package dev.headroom.tools.datasets;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headroom.core.InputException;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.model.Ingestion;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Downloads a trace of the catalogue. A file gets its name only when it is whole and checked. */
public record Fetcher(Storage storage, Policy policy, FetchListener listener) {
    private static final String LFS_POINTER = "version https://git-lfs";

    /**
     * How to download.
     *
     * @param mirror the address of a folder that holds the same files, in place of the publisher's
     * @param retries after tries that got no further
     * @param timeout the longest silence of a server
     * @param firstPause before the first retry; it doubles with each
     */
    public record Policy(
            boolean acceptTerms, @Nullable String mirror, int retries, Duration timeout, Duration firstPause) {}

    /** Files that are already in the folder are checked, and never replaced. */
    public List<Path> fetch(Dataset dataset, Path folder) {
        listener.message(dataset.notice());
        if (dataset.terms() != null && !policy.acceptTerms()) {
            throw new InputException(dataset.name()
                    + " has terms of use; if you accept them, run the command again with --accept-terms");
        }
        if (storage.status(new Path(folder, Ingestion.SYNTHETIC_MARKER)).isPresent()) {
            throw new InputException("cannot download into " + Storage.display(folder)
                    + ": it holds a generated trace; name another folder");
        }
        // Closing removes the folder again if this run made it and nothing arrived.
        try (Outputs outputs = new Outputs(storage)) {
            return dataset.downloads().stream()
                    .map(download -> fetch(download, new Path(folder, download.fileName()), outputs))
                    .toList();
        }
    }

    private Path fetch(Dataset.Download download, Path target, Outputs outputs) {
        if (storage.status(target).filter(FileStatus::isFile).isPresent()) {
            checkPresent(download, target);
            return target;
        }
        URI url = addressOf(download);
        outputs.check(target);
        // Hidden, so that a reader of the folder passes over it.
        Path part = new Path(target.getParent(), "." + target.getName() + ".part");
        if (download.sha256() == null) {
            // Nothing could show that what an earlier run left belongs to the same file.
            storage.discard(part);
        }
        String found = transfer(download, url, part);
        if (download.sha256() != null && !found.equals(download.sha256())) {
            listener.message(target.getName() + ": the checksum differs; downloading it once more from the start");
            storage.discard(part);
            found = transfer(download, url, part);
        }
        if (download.confirmed() && !found.equals(download.sha256())) {
            storage.discard(part);
            throw new InputException(
                    "cannot download " + url + ": " + mismatch(download, found) + "; nothing was kept");
        }
        publish(part, target);
        listener.message(verdict(download, found));
        return target;
    }

    private void checkPresent(Dataset.Download download, Path file) {
        String found = Checksum.sha256(storage, file);
        String fault =
                download.confirmed() && !found.equals(download.sha256()) ? mismatch(download, found) : faultOf(file);
        if (fault != null) {
            throw new InputException(
                    Storage.display(file) + " is already there, but " + fault + "; move it away to download it");
        }
        listener.message(verdict(download, found) + " It was already there.");
    }

    private String transfer(Dataset.Download download, URI url, Path part) {
        boolean whole = storage.status(part).isPresent()
                && Checksum.sha256(storage, part).equals(download.sha256());
        if (!whole) {
            new ResumableDownload(this, download, url, part).complete();
        }
        String fault = faultOf(part);
        if (fault != null) {
            storage.discard(part);
            throw new InputException("cannot download " + url + ": " + fault);
        }
        return Checksum.sha256(storage, part);
    }

    /** What plainly is not the data, whatever is known of its checksum. */
    private @Nullable String faultOf(Path file) {
        try (InputStream in = storage.open(file)) {
            String head = new String(in.readNBytes(LFS_POINTER.length()), US_ASCII);
            if (head.isEmpty()) {
                return "the file is empty";
            }
            return head.equals(LFS_POINTER) ? "the file is a Git LFS pointer, not the data" : null;
        } catch (IOException e) {
            throw InputException.cannot("read " + Storage.display(file), e);
        }
    }

    private void publish(Path part, Path target) {
        try {
            if (!storage.publish(part, target)) {
                throw new IOException("another run has just written it");
            }
        } catch (IOException e) {
            throw InputException.cannot("write " + Storage.display(target), e);
        }
    }

    private static String verdict(Dataset.Download download, String found) {
        if (download.sha256() == null) {
            return "Warning: the catalogue has no checksum for " + download.fileName() + "; its SHA-256 is " + found
                    + ".";
        }
        return found.equals(download.sha256())
                ? download.fileName() + ": the checksum matches."
                : "Warning: " + download.fileName() + " is kept, though " + mismatch(download, found)
                        + ". That checksum has a single source, and may be what is wrong.";
    }

    private static String mismatch(Dataset.Download download, String found) {
        return "its SHA-256 is " + found + ", and the catalogue has " + download.sha256();
    }

    private URI addressOf(Dataset.Download download) {
        String mirror = policy.mirror();
        if (mirror == null) {
            return download.url();
        }
        try {
            URI url = new URI(mirror.replaceFirst("/*$", "/") + download.fileName());
            if (url.getUserInfo() != null) {
                throw new InputException("--mirror cannot hold a user name or password");
            }
            if (url.getHost() == null
                    || url.getPort() > 0xFFFF
                    || !Set.of("http", "https").contains(String.valueOf(url.getScheme()))) {
                throw new URISyntaxException(mirror, "not a web address");
            }
            return url;
        } catch (URISyntaxException e) {
            throw new InputException("--mirror must be an http or https address, not " + Text.quote(mirror), e);
        }
    }
}
