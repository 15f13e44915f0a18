package dev.headroom.ingest.files;

import dev.headroom.core.Settings;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns one split into records, on an executor. It throws {@code InputException} for a fault of the whole file. */
@FunctionalInterface
public interface SplitParser<T extends Record> extends Serializable {
    void parse(SplitInput in, ParseOutput<T> out) throws IOException;

    /** Whether each split can be parsed by itself. */
    default boolean splittable() {
        return true;
    }

    /**
     * For JSON that is not split by lines: the keys of the arrays of records, with "" for one at the top (see also
     * {@link JsonCutter#AT_TOP}). A large file is then cut between records, and each piece comes as a document of the same shape.
     */
    default Set<String> jsonArrays() {
        return Set.of();
    }

    /**
     * Lets a parser that guessed how the file is written check its guess, on the driver. It returns another parser if
     * the file must be parsed again.
     *
     * @param reports what the splits {@linkplain ParseOutput#report reported}, in their order
     */
    default Optional<SplitParser<T>> corrected(InputFile file, Settings settings, List<Serializable> reports) {
        return Optional.empty();
    }

    /** A parser that is given whole documents: each file in one piece, unless it names {@link #jsonArrays}. */
    static <T extends Record> SplitParser<T> whole(SplitParser<T> parser, String... jsonArrays) {
        record Whole<T extends Record>(SplitParser<T> parser, boolean splittable, Set<String> jsonArrays)
                implements SplitParser<T> {
            @Override
            public void parse(SplitInput in, ParseOutput<T> out) throws IOException {
                parser.parse(in, out);
            }
        }
        return new Whole<>(parser, false, Set.of(jsonArrays));
    }
}
