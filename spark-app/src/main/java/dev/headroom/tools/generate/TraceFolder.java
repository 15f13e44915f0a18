package dev.headroom.tools.generate;

import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;

/** The files of a trace while they are being written. None has its name until the outputs are committed. */
final class TraceFolder {
    private final Storage storage;
    private final Outputs outputs;
    private final Path root;
    private final Map<String, Path> draftByName = new LinkedHashMap<>();

    TraceFolder(Storage storage, Outputs outputs, Path root) {
        this.storage = storage;
        this.outputs = outputs;
        this.root = root;
    }

    TextFile create(String name) {
        return create(name, ',');
    }

    TextFile create(String name, char delimiter) {
        return new TextFile(Uncheck.apply(storage::create, draft(name)), delimiter);
    }

    Path draft(String name) {
        return draftByName.computeIfAbsent(name, unused -> outputs.draft(new Path(root, name)));
    }

    Map<String, Path> drafts() {
        return new LinkedHashMap<>(draftByName);
    }
}
