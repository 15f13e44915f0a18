package dev.headroom.ingest.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Decoding;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Text;
import dev.headroom.model.Ingestion;
import dev.headroom.store.Store;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.commons.io.input.UnixLineEndingInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Turns what a user named into plain text files: it walks folders and globs, and unpacks and converts what needs it. */
public final class InputFinder {

    private static final int MAX_FOLDER_DEPTH = 32;
    private static final int MAX_ARCHIVE_DEPTH = 4;

    private final Storage storage;
    private final Staging staging;
    private final Predicate<List<String>> readAsFrame;
    private final Map<Path, Found> originals = new LinkedHashMap<>();
    private boolean syntheticMarker;

    /** What one input holds; {@code unusable} says of each other file why it is of no use. */
    public record Found(List<InputFile> files, List<String> unusable) {}

    private record Search(Predicate<String> wanted, Found found) {}

    public InputFinder(Storage storage, Staging staging) {
        this(storage, staging, columns -> false);
    }

    /** @param readAsFrame tells by its columns whether a Parquet file is read as a DataFrame */
    public InputFinder(Storage storage, Staging staging, Predicate<List<String>> readAsFrame) {
        this.readAsFrame = readAsFrame;
        this.storage = storage;
        this.staging = staging;
    }

    /** The one table in a small file, held in memory. Of several sheets or members, it is the one that fits. */
    public static InputFile smallFile(Storage storage, Path path, Predicate<InputFile> fits) {
        try (Staging staging = new Staging(storage, Settings.defaults().with("input.limits.unpacked-size", "1GiB"))) {
            Found found = new Found(new ArrayList<>(), new ArrayList<>());
            String name = Storage.display(path);
            new InputFinder(storage, staging).examine(name, path, true, 0, new Search(any -> true, found));
            List<InputFile> files = found.files().size() > 1
                    ? found.files().stream().filter(fits).toList()
                    : found.files();
            if (files.size() != 1) {
                throw new InputException(
                        found.files().isEmpty() && !found.unusable().isEmpty()
                                ? found.unusable().get(0)
                                : name + " holds " + Text.count(files.size(), "table")
                                        + " with the columns that are needed; save the right one as a file of its own");
            }
            return InputFile.of(
                    files.get(0).name(), path, storage.readBytes(files.get(0).path(), name));
        }
    }

    public boolean foundSyntheticMarker() {
        return syntheticMarker;
    }

    public List<Path> originals() {
        return List.copyOf(originals.keySet());
    }

    public Found find(String input, Predicate<String> wanted) {
        Search search = new Search(wanted, new Found(new ArrayList<>(), new ArrayList<>()));
        Path path = storage.path(input);
        Optional<FileStatus> literal = storage.status(path);
        for (FileStatus match : literal.map(List::of).orElseGet(() -> glob(input, path))) {
            if (match.isFile()) {
                syntheticMarker |= storage.status(new Path(match.getPath().getParent(), Ingestion.SYNTHETIC_MARKER))
                        .isPresent();
            }
            walk(match, literal.isPresent() && match.isFile(), 0, search);
        }
        return search.found();
    }

    private List<FileStatus> glob(String input, Path pattern) {
        try {
            FileStatus[] matches = input.matches("(?s).*[*?\\[{].*")
                    ? storage.fileSystem(pattern).globStatus(pattern)
                    : null;
            if (matches == null || matches.length == 0) {
                throw new InputException(input + (matches == null ? " does not exist" : " matches no file"));
            }
            return Arrays.stream(matches).sorted().toList();
        } catch (IOException | IllegalArgumentException e) {
            throw InputException.cannot("list " + input, e);
        }
    }

    private void walk(FileStatus entry, boolean named, int depth, Search search) {
        Path path = entry.getPath();
        if (depth > MAX_FOLDER_DEPTH) {
            throw new InputException(Storage.display(path) + " lies more than " + MAX_FOLDER_DEPTH
                    + " folders deep; is there a loop of links?");
        }
        if (entry.isDirectory()) {
            boolean store = Store.exists(storage, path);
            if (depth == 0 && (store || Store.unfinished(storage, path))) {
                throw new InputException(Storage.display(path)
                        + (store
                                ? " is a store, which can only be read by itself and needs no ingest"
                                : " is not a store: an ingest into it never finished, so run it again"));
            }
            if (!store) {
                storage.list(path).stream()
                        .filter(child -> !hidden(child.getPath().getName()))
                        .forEach(child -> walk(child, false, depth + 1, search));
            }
        } else if (named
                || (worthOpening(Storage.display(path), search) && !EarlierResults.isCompanion(storage, path))) {
            Found found = originals.computeIfAbsent(path, unseen -> {
                Search within = new Search(search.wanted(), new Found(new ArrayList<>(), new ArrayList<>()));
                examine(Storage.display(path), path, named, 0, within);
                return within.found();
            });
            if (!named && EarlierResults.isOne(path, found.files())) {
                originals.remove(path);
            } else {
                search.found().files().addAll(found.files());
                search.found().unusable().addAll(found.unusable());
            }
        }
    }

    /** Also what macOS and Office leave beside files. */
    private static boolean hidden(String fileName) {
        return fileName.startsWith(".")
                || fileName.startsWith("~$")
                || fileName.equals("__MACOSX")
                || fileName.equals("_SUCCESS");
    }

    private boolean worthOpening(String name, Search search) {
        String fileName = InputFile.fileName(name);
        if (fileName.equals(Ingestion.SYNTHETIC_MARKER)) {
            syntheticMarker = true;
            return false;
        }
        boolean ownOutput = fileName.endsWith(".jobs.parquet") || (syntheticMarker && fileName.equals("truth.json"));
        return !hidden(fileName)
                && !ownOutput
                && (search.wanted().test(fileName) || fileName.matches("(?i).*\\.(tar|tgz|zip)"));
    }

    private void examine(String name, Path path, boolean named, int depth, Search search) {
        long length = storage.status(path).map(FileStatus::getLen).orElse(0L);
        if (depth > MAX_ARCHIVE_DEPTH) {
            throw new InputException(name + " is packed more than " + MAX_ARCHIVE_DEPTH + " times over");
        }
        try (FSDataInputStream in = storage.open(path)) {
            byte[] head = length == 0 ? new byte[0] : in.readNBytes(InputFile.HEAD_BYTES);
            Optional<String> unusable = FileKinds.whyUnusable(head);

            if (unusable.isPresent()) {
                search.found().unusable().add(name + " " + unusable.get());
            } else if (ParquetInput.isParquet(head)) {
                ParquetInput input = ParquetInput.of(name, path, storage);
                // Spark passes over a file whose name begins like that of a marker.
                if (readAsFrame.test(input.names()) && !path.getName().matches("[_.].*")) {
                    search.found()
                            .files()
                            .add(InputFile.ofParquet(name, path, length, fingerprint(head, in, length), input));
                } else {
                    staging.countPacked(depth == 0 ? length : 0);
                    Path text = ParquetRows.stage(
                            name, path, input, storage, staging.allowanceFor(name, () -> length), staging);
                    examine(name, text, named, depth + 1, search);
                }
            } else if (Archives.isPacked(head)) {
                staging.countPacked(depth == 0 ? length : 0);
                List<Archives.Member> members =
                        Archives.unpack(name, in, length, staging, member -> worthOpening(member, search));
                if (members.isEmpty() && named && name.matches("(?i).*\\.xls[xm]")) {
                    search.found().unusable().add(name + " is empty");
                }
                members.forEach(member -> examine(
                        member.name(), member.path(), named && member.name().equals(name), depth + 1, search));
            } else if (FileKinds.isWide(head) || FileKinds.endsLinesInReturns(head)) {
                in.seek(0);
                InputStream text = FileKinds.isWide(head)
                        ? ReaderInputStream.builder()
                                .setReader(new InputStreamReader(in, Decoding.charset(head)))
                                .setCharset(UTF_8)
                                .get()
                        : in;
                Path plain = staging.copy(new UnixLineEndingInputStream(new BufferedInputStream(text), false));
                examine(name, plain, named, depth + 1, search);
            } else {
                search.found()
                        .files()
                        .add(new InputFile(
                                name,
                                path,
                                length,
                                fingerprint(head, in, length),
                                () -> storage.open(path),
                                staging.limits().lineBytes(),
                                named));
            }
        } catch (IOException e) {
            throw InputException.cannot("read " + name, e);
        }
    }

    private static String fingerprint(byte[] head, FSDataInputStream in, long length) throws IOException {
        CRC32 ends = new CRC32();
        ends.update(head);
        if (length > head.length) {
            in.seek(Math.max(head.length, length - InputFile.HEAD_BYTES));
            ends.update(in.readNBytes(InputFile.HEAD_BYTES));
        }
        return Long.toHexString(length) + "-" + Long.toHexString(ends.getValue());
    }
}
