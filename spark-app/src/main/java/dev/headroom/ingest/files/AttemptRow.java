package dev.headroom.ingest.files;

import dev.headroom.model.Attempt;
import dev.headroom.model.Span;
import org.jspecify.annotations.Nullable;

/** A parser's own record that may hold an attempt. The attempts tell which time a file's warnings concern. */
public interface AttemptRow {
    @Nullable
    Attempt attempt();

    default @Nullable Span span() {
        Attempt attempt = attempt();
        return attempt == null ? null : Span.of(attempt);
    }
}
