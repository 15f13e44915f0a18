package dev.headroom.tools.datasets;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.result.ValidationResult;
import java.math.BigDecimal;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The public traces of {@code datasets/catalog.conf}, which the jar carries. */
public final class Catalog {
    private static final String RESOURCE = "headroom/datasets/catalog.conf";

    private Catalog() {}

    static List<Dataset> all() {
        return each(
                ConfigFactory.parseResources(Catalog.class.getClassLoader(), RESOURCE), "datasets", Catalog::dataset);
    }

    public static Dataset named(String name) {
        List<Dataset> all = all();
        return all.stream()
                .filter(dataset -> dataset.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException("the catalogue has no trace " + Text.quote(name) + "; it has "
                        + all.stream().map(Dataset::name).collect(Collectors.joining(", "))));
    }

    private static Dataset dataset(Config entry) {
        return new Dataset(
                entry.getString("name"),
                entry.getString("title"),
                entry.getString("credit"),
                entry.getString("licence"),
                entry.getString("licence-url"),
                optional(entry, "terms"),
                each(entry, "files", Catalog::download),
                each(entry, "release", file -> new Dataset.ReleaseFile(file.getString("file"), file.getLong("rows"))),
                entry.getString("published-by"),
                entry.getString("recipe"),
                entry.getBoolean("recipe-differs"),
                each(
                        entry,
                        "published",
                        figure -> new Dataset.Published(
                                figure.getString("field"),
                                new BigDecimal(figure.getString("value")),
                                figure.hasPath("reading") ? figure.getString("reading") : null)),
                entry.hasPath("paper") ? paper(entry.getConfig("paper")) : null);
    }

    private static Dataset.Paper paper(Config paper) {
        return new Dataset.Paper(
                paper.getString("credit"),
                paper.getString("cluster"),
                paper.getString("from"),
                paper.getString("to"),
                each(
                        paper,
                        "figures",
                        figure -> new ValidationResult.CallFigure(
                                figure.getInt("calls"),
                                figure.getString("normalized"),
                                figure.getString("relative"),
                                null,
                                null)));
    }

    private static Dataset.Download download(Config file) {
        return new Dataset.Download(
                URI.create(file.getString("url")),
                file.hasPath("bytes") ? file.getLong("bytes") : null,
                optional(file, "sha256"),
                file.hasPath("confirmed") ? file.getBoolean("confirmed") : file.hasPath("sha256"));
    }

    private static <T> List<T> each(Config config, String key, Function<Config, T> reader) {
        return config.getConfigList(key).stream().map(reader).toList();
    }

    private static @Nullable String optional(Config config, String key) {
        return config.hasPath(key) ? config.getString(key) : null;
    }
}
