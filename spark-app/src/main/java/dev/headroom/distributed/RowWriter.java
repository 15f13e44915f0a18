package dev.headroom.distributed;

import dev.headroom.core.Storage;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/** Writes the records of one file. */
interface RowWriter {
    void write(Object row) throws IOException;

    /** Completes the file and closes it. */
    void finish() throws IOException;

    /** Opens a file, on an executor. */
    interface Factory extends Serializable {
        RowWriter open(Storage storage, Path file) throws IOException;
    }
}
