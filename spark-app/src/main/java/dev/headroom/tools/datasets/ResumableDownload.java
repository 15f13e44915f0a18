package dev.headroom.tools.datasets;

import dev.headroom.core.InputException;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Brings one address into a partial file, going on from what is already there and trying again after a failure. */
final class ResumableDownload {
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int LONGEST_PAUSE_FACTOR = 32;
    /** For files of unknown size. The largest in the catalogue has 1 GB. */
    private static final long MOST_BYTES = 8L << 30;

    private final Storage storage;
    private final Fetcher.Policy policy;
    private final FetchListener listener;
    private final Dataset.Download download;
    private final URI url;
    private final Path part;
    private @Nullable String entityTag;

    ResumableDownload(Fetcher fetcher, Dataset.Download download, URI url, Path part) {
        storage = fetcher.storage();
        policy = fetcher.policy();
        listener = fetcher.listener();
        this.download = download;
        this.url = url;
        this.part = part;
    }

    /** A try that gets further than any before it does not count as a retry, so a poor line still finishes. */
    void complete() {
        long furthest = stored();
        int retries = 0;
        while (true) {
            try {
                request();
                return;
            } catch (IOException e) {
                retries = stored() > furthest ? 0 : retries + 1;
                furthest = Math.max(furthest, stored());
                if (retries > policy.retries()) {
                    throw failure(reason(e) + (stored() > 0 ? "; run the command again to go on from there" : ""));
                }
                listener.message(download.fileName() + ": " + reason(e) + "; trying again");
                pause(policy.firstPause()
                        .multipliedBy(Math.min(LONGEST_PAUSE_FACTOR, 1L << Math.min(30, Math.max(0, retries - 1)))));
            }
        }
    }

    /** An {@link IOException} is worth another try; an {@link InputException} is not. */
    private void request() throws IOException {
        long offset = canAppend() ? stored() : 0;
        // The newer HttpClient has no time limit on a body that stalls.
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        try {
            connection.setConnectTimeout((int) policy.timeout().toMillis());
            connection.setReadTimeout((int) policy.timeout().toMillis());
            connection.setRequestProperty("Accept", "*/*");
            connection.setRequestProperty("Accept-Encoding", "identity");
            if (offset > 0) {
                connection.setRequestProperty("Range", "bytes=" + offset + "-");
                if (entityTag != null) {
                    connection.setRequestProperty("If-Range", entityTag);
                }
            }
            int status = connection.getResponseCode();
            if (status == HttpURLConnection.HTTP_OK) {
                receive(connection, 0, connection.getContentLengthLong());
            } else if (status == HttpURLConnection.HTTP_PARTIAL) {
                receive(connection, offset, totalOfRange(connection, offset));
            } else if (status == RANGE_NOT_SATISFIABLE && offset > 0) {
                storage.discard(part);
                throw new IOException("the server cannot go on from byte " + offset);
            } else if (status < 0
                    || status >= 500
                    || status == TOO_MANY_REQUESTS
                    || status == HttpURLConnection.HTTP_CLIENT_TIMEOUT) {
                throw new IOException("the server answered HTTP " + status);
            } else {
                throw failure("the server answered HTTP " + status);
            }
        } finally {
            connection.disconnect();
        }
    }

    private long totalOfRange(HttpURLConnection connection, long offset) throws IOException {
        Matcher range = CONTENT_RANGE.matcher(String.valueOf(connection.getHeaderField("Content-Range")));
        if (!range.matches() || Long.parseLong(range.group(1)) != offset) {
            storage.discard(part);
            throw new IOException("the server sent another part than was asked for");
        }
        return Long.parseLong(range.group(2));
    }

    private void receive(HttpURLConnection connection, long offset, long statedTotal) throws IOException {
        if (String.valueOf(connection.getContentType()).startsWith("text/html")) {
            throw failure("the server sent a web page, not the data; a proxy or a log-in page may be in the way");
        }
        Long expected = download.bytes();
        if (expected != null && statedTotal >= 0 && statedTotal != expected) {
            throw failure("the server offers " + Text.count(statedTotal, "byte") + ", and the release has "
                    + Text.count(expected, "byte"));
        }
        long total = expected == null ? statedTotal : expected;
        String tag = connection.getHeaderField("ETag");
        entityTag = tag == null || tag.startsWith("W/") ? null : tag;
        long received;
        try (InputStream in = connection.getInputStream();
                OutputStream out = openPart(offset > 0)) {
            received = copy(in, out, offset, total);
        }
        if (received < total) {
            throw new IOException("the connection closed after " + Text.count(received, "byte") + " of "
                    + Text.number((double) total));
        }
    }

    private long copy(InputStream in, OutputStream out, long offset, long total) throws IOException {
        long most = total < 0 ? MOST_BYTES : Math.min(total, MOST_BYTES);
        byte[] buffer = new byte[1 << 16];
        long received = offset;
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            received += read;
            if (received > most) {
                storage.discard(part);
                throw failure("the server sent more than " + Text.count(most, "byte"));
            }
            try {
                out.write(buffer, 0, read);
            } catch (IOException e) {
                throw cannotWrite(e);
            }
            listener.progress(download.fileName(), received, total);
        }
        return received;
    }

    private OutputStream openPart(boolean append) {
        try {
            FileSystem fileSystem = storage.fileSystem(part);
            return append ? fileSystem.append(part) : fileSystem.create(part, true);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Object stores cannot, so there each try starts from the first byte. */
    private boolean canAppend() throws IOException {
        return storage.fileSystem(part).hasPathCapability(part, CommonPathCapabilities.FS_APPEND);
    }

    private long stored() {
        return storage.status(part).map(FileStatus::getLen).orElse(0L);
    }

    private void pause(Duration length) {
        try {
            Thread.sleep(length.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("interrupted");
        }
    }

    private static String reason(IOException e) {
        if (e instanceof UnknownHostException) {
            return "the host's name cannot be resolved";
        }
        return e.getMessage() == null ? e.getClass().getSimpleName() : e.getMessage();
    }

    private InputException failure(String cause) {
        return new InputException("cannot download " + url + ": " + cause);
    }

    private InputException cannotWrite(IOException e) {
        return InputException.cannot("write " + Storage.display(part), e);
    }
}
