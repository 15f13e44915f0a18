package dev.headroom.ingest.files;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.result.InputPath;
import java.util.List;
import java.util.Set;

/** A format. To add one, implement this in a package of its own and list it in {@code ingest.Sources}. */
public interface Source {
    /** What users give to {@code --source}. */
    String name();

    /** Completes the sentence "NAME is read from ...", for when nothing of the kind is found. */
    String expects();

    /** The input paths that this format can serve, if it is not a public trace. */
    default Set<InputPath> inputPaths() {
        return Set.of(InputPath.TRACE);
    }

    /** Whether a file of this name is worth unpacking when the user names this source. */
    default boolean mayRead(String fileName) {
        return true;
    }

    /** Whether a file can be read without the others, so that an append can pass over those that the store holds. */
    default boolean readsFilesSeparately() {
        return false;
    }

    /** Refuses bad values in the settings that only this format reads. */
    default void check(Settings settings) {}

    /** Whether the file is of this format, even if it is faulty; {@link #read} then says how. */
    boolean recognises(InputFile file, Settings settings);

    /**
     * Reads files through the runner.
     *
     * @param files those that it recognised, and those that the user named with this source though it did not
     */
    void read(List<InputFile> files, ParseRunner runner);

    /** The fault of an input that lacks a file without which the given ones are of no use. */
    default InputException lacking(String fileName, List<InputFile> given) {
        return new InputException("there is no " + fileName + ", or an empty one, beside "
                + given.get(0).name() + "; " + name() + " is read from " + expects());
    }
}
