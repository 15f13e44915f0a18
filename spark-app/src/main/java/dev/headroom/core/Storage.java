package dev.headroom.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** File access on any Hadoop file system, with failures turned into messages. Tasks can capture it. */
public final class Storage implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Pattern HAS_SCHEME = Pattern.compile("^[a-zA-Z][a-zA-Z0-9+.-]*:/.*", Pattern.DOTALL);
    private static final String SPARK_PREFIX = "spark.hadoop.";
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_TEXT_BYTES = 64 << 20;

    private transient Configuration configuration;

    public Storage(Configuration configuration) {
        this.configuration = configuration;
    }

    /** For work without Spark. It takes the Hadoop settings that spark-submit passes as system properties. */
    public static Storage standalone() {
        Configuration configuration = new Configuration();
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(SPARK_PREFIX))
                .forEach(name -> configuration.set(name.substring(SPARK_PREFIX.length()), System.getProperty(name)));
        return new Storage(configuration);
    }

    /** Writes a file's content. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** The full path of what a user typed. */
    public Path path(String name) {
        if (name.isEmpty()) {
            throw new InputException("a path is empty");
        }
        try {
            boolean uri = HAS_SCHEME.matcher(name).matches();
            Path path = uri ? new Path(name) : new Path(null, null, name.startsWith("/") ? name : "./" + name);
            return fileSystem(path).makeQualified(path);
        } catch (IOException | IllegalArgumentException e) {
            throw InputException.cannot("use the path " + name, e);
        }
    }

    /** A path as people write it: without the scheme where it is local. */
    public static String display(Path path) {
        return isLocal(path) ? path.toUri().getPath() : path.toString();
    }

    public static boolean isLocal(Path path) {
        return "file".equals(path.toUri().getScheme());
    }

    public Configuration configuration() {
        return configuration;
    }

    public FileSystem fileSystem(Path path) throws IOException {
        String scheme = requireNonNullElse(
                path.toUri().getScheme(),
                FileSystem.getDefaultUri(configuration).getScheme());
        if (scheme.matches("s3[an]?")) {
            return S3Faults.connect(path, configuration);
        }
        if (!scheme.equals("file")) {
            return path.getFileSystem(configuration);
        }
        FileSystem local = new PlainLocalFileSystem.Raw();
        local.initialize(URI.create("file:///"), configuration);
        return local;
    }

    public Optional<FileStatus> status(Path path) {
        try {
            return Optional.of(fileSystem(path).getFileStatus(path));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw InputException.cannot("read " + display(path), e);
        }
    }

    public boolean isFolder(Path path) {
        return status(path).filter(FileStatus::isDirectory).isPresent();
    }

    /** A folder's entries by name; none if it is not a folder. */
    public List<FileStatus> list(Path folder) {
        try {
            return isFolder(folder)
                    ? Arrays.stream(fileSystem(folder).listStatus(folder))
                            .sorted()
                            .toList()
                    : List.of();
        } catch (IOException e) {
            throw InputException.cannot("list " + display(folder), e);
        }
    }

    public FSDataInputStream open(Path file) {
        try {
            return fileSystem(file).open(file, BUFFER_BYTES);
        } catch (IOException e) {
            if (status(file).isEmpty()) {
                throw new InputException(display(file) + " does not exist", e);
            }
            throw InputException.cannot("read " + display(file), e);
        }
    }

    /** A small file's text, without its byte-order mark. */
    public String readText(Path file) {
        return Decoding.text(readBytes(file, display(file))).replaceFirst("^\uFEFF", "");
    }

    /** A small file, which messages call by this name. */
    public byte[] readBytes(Path file, String name) {
        try (InputStream in = open(file)) {
            byte[] bytes = in.readNBytes(MAX_TEXT_BYTES + 1);
            if (bytes.length > MAX_TEXT_BYTES) {
                throw new InputException(name + " is larger than the 64 MiB allowed for a file of this kind");
            }
            return bytes;
        } catch (IOException e) {
            throw InputException.cannot("read " + name, e);
        }
    }

    public FSDataOutputStream create(Path file) throws IOException {
        return fileSystem(file).create(file, true, BUFFER_BYTES);
    }

    /** Writes a file in place; for results use {@link #replace}. */
    public void write(Path file, Content content) throws IOException {
        try (OutputStream out = new BufferedOutputStream(create(file), BUFFER_BYTES)) {
            content.writeTo(out);
        }
    }

    public void replace(Path file, String text) {
        replace(file, out -> out.write(text.getBytes(UTF_8)));
    }

    /** Writes a file whole or not at all. */
    public void replace(Path file, Content content) {
        try (Outputs outputs = new Outputs(this)) {
            outputs.write(file, content);
            outputs.commit();
        }
    }

    /** Renames in one step. A file that is there is replaced, and its successor keeps its mode. */
    public void move(Path from, Path to) throws IOException {
        if (isLocal(to)) {
            keepMode(local(to), local(from));
            Files.move(local(from), local(to), StandardCopyOption.ATOMIC_MOVE);
            return;
        }
        FileSystem fileSystem = fileSystem(to);
        Optional<FileStatus> replaced = status(to).filter(FileStatus::isFile);
        if (replaced.isPresent()) {
            fileSystem.setPermission(from, replaced.get().getPermission());
        }
        try {
            if (!fileSystem.rename(from, to)) {
                FileContext.getFileContext(to.toUri(), configuration).rename(from, to, Options.Rename.OVERWRITE);
            }
        } catch (org.apache.hadoop.fs.FileAlreadyExistsException e) {
            upload(from, to);
        }
    }

    /** S3 renames onto no object. An upload replaces one in one step, when it is closed. */
    private void upload(Path from, Path to) throws IOException {
        try (InputStream in = open(from);
                FSDataOutputStream out = create(to)) {
            try {
                in.transferTo(out);
            } catch (IOException | RuntimeException e) {
                out.abort();
                throw e;
            }
        }
        discard(from);
    }

    private static void keepMode(java.nio.file.Path replaced, java.nio.file.Path successor) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(successor, PosixFileAttributeView.class);
        if (view == null || !Files.isRegularFile(replaced)) {
            return;
        }
        PosixFileAttributes kept = Files.readAttributes(replaced, PosixFileAttributes.class);
        if (!view.readAttributes().permissions().equals(kept.permissions())) {
            view.setPermissions(kept.permissions());
        }
        try {
            view.setGroup(kept.group());
            view.setOwner(kept.owner());
        } catch (FileSystemException e) {
            // Only a member may give a file to a group, and only root to another owner.
        }
    }

    /** Makes a new folder that only its owner can open. */
    public void makePrivateFolder(Path folder) throws IOException {
        fileSystem(folder).mkdirs(folder.getParent());
        if (isLocal(folder)
                && local(folder).getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectory(
                    local(folder), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            fileSystem(folder).mkdirs(folder, new FsPermission("700"));
        }
    }

    /**
     * Gives a finished file its name, unless another writer took that name first. Over a network, false or an
     * exception may also stand for a success whose answer was lost.
     */
    public boolean publish(Path from, Path to) throws IOException {
        try {
            // A local rename would replace the other writer's file; a link refuses to.
            if (link(from, to)) {
                discard(from);
                return true;
            }
        } catch (FileAlreadyExistsException e) {
            return false;
        }
        try {
            return status(to).isEmpty() && fileSystem(to).rename(from, to);
        } catch (org.apache.hadoop.fs.FileAlreadyExistsException e) {
            return false;
        }
    }

    /** Gives a file a second name, which must be free; false if the file system has no links. */
    public boolean link(Path file, Path name) throws IOException {
        if (!isLocal(name)) {
            return false;
        }
        fileSystem(name).mkdirs(name.getParent());
        try {
            Files.createLink(local(name), local(file));
            return true;
        } catch (FileAlreadyExistsException e) {
            throw e;
        } catch (FileSystemException | UnsupportedOperationException e) {
            return false;
        }
    }

    /** Removes something that Headroom wrote, and tells whether it could. What is left behind changes no result. */
    public boolean discard(Path path) {
        try {
            return fileSystem(path).delete(path, true);
        } catch (IOException e) {
            return false;
        }
    }

    /** Safe beside a run that is writing into the folder. */
    public void discardIfEmpty(Path folder) {
        try {
            if (!isLocal(folder)) {
                fileSystem(folder).delete(folder, false);
            } else if (Files.isDirectory(local(folder), LinkOption.NOFOLLOW_LINKS)) {
                Files.delete(local(folder));
            }
        } catch (IOException e) {
            // It holds something.
        }
    }

    public static java.nio.file.Path local(Path path) {
        return java.nio.file.Path.of(path.toUri().getPath());
    }

    /** A new name in the default file system's temporary folder. */
    public Path temporaryPath() {
        Path root = path("/tmp");
        return new Path(
                isLocal(root) ? path(System.getProperty("java.io.tmpdir")) : root, "headroom-" + UUID.randomUUID());
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        // Configuration's own format compresses each key's history, which costs more than a small task.
        Map<String, String> entries = new HashMap<>();
        configuration.forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        out.writeObject(entries);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        configuration = new Configuration(false);
        ((Map<?, ?>) in.readObject()).forEach((key, value) -> configuration.set((String) key, (String) value));
    }
}
