package dev.headroom.tools.generate;

import static dev.headroom.model.Ingestion.SYNTHETIC_MARKER;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a synthetic trace, its true answers and the marker that labels it, all or nothing. */
public final class Generator {
    public static final String TRUTH = "truth.json";

    private static final int FORMAT_VERSION = 1;
    private static final Pattern OWN_FILE_NAME = Pattern.compile("(\\w+/)?\\w[\\w.-]*");

    private Generator() {}

    /**
     * Writes into a folder that is new, empty or holds an earlier generated trace, which is replaced.
     *
     * @return the names of the data files, relative to the folder
     */
    public static List<String> generate(GenerationPlan plan, Storage storage, Path root) {
        List<String> earlier = earlierFiles(storage, root);
        try (Outputs outputs = new Outputs(storage)) {
            outputs.check(new Path(root, TRUTH));
            TraceFolder folder = new TraceFolder(storage, outputs, root);
            TrueAnswers answers = plan.has(GenerationPlan.Option.ARCHIVE)
                    ? writePacked(plan, storage, root, folder)
                    : write(plan, folder);
            List<String> files = List.copyOf(folder.drafts().keySet());
            markersFor(files).forEach(marker -> outputs.write(new Path(root, marker), markerText(plan)));
            outputs.write(new Path(root, TRUTH), Json.pretty(truthFile(plan, answers, files)));
            outputs.commit();
            removeLeftovers(storage, root, earlier, files);
            return files;
        } catch (IOException e) {
            throw InputException.cannot("write to " + Storage.display(root), e);
        } catch (UncheckedIOException e) {
            throw InputException.cannot("write to " + Storage.display(root), Objects.requireNonNull(e.getCause()));
        }
    }

    /** A folder within the trace can be an input by itself, so each gets a marker. */
    private static Set<String> markersFor(List<String> files) {
        Set<String> markers = new TreeSet<>(List.of(SYNTHETIC_MARKER));
        files.forEach(file -> markers.add(file.substring(0, file.indexOf('/') + 1) + SYNTHETIC_MARKER));
        return markers;
    }

    /** Removes the earlier trace's files that this one did not replace, and the folders that only they filled. */
    private static void removeLeftovers(Storage storage, Path root, List<String> earlier, List<String> files) {
        Set<String> leftovers = new TreeSet<>(earlier);
        leftovers.addAll(markersFor(earlier));
        leftovers.removeAll(files);
        leftovers.removeAll(markersFor(files));
        for (String name : leftovers) {
            Path file = new Path(root, name);
            if (!storage.isFolder(file)) {
                storage.discard(file);
            }
            if (storage.isFolder(file.getParent())
                    && storage.list(file.getParent()).isEmpty()) {
                storage.discard(file.getParent());
            }
        }
    }

    /** Refuses a folder with other content, since the marker would label real files beside it as synthetic. */
    private static List<String> earlierFiles(Storage storage, Path root) {
        Path truth = new Path(root, TRUTH);
        if (storage.list(root).stream()
                .allMatch(entry -> entry.getPath().getName().startsWith("."))) {
            return List.of();
        }
        if (storage.status(new Path(root, SYNTHETIC_MARKER)).isEmpty()
                || storage.status(truth).isEmpty()) {
            throw new InputException("cannot generate into " + Storage.display(root)
                    + ": it holds files that are not a generated trace; name a new or empty folder");
        }
        try {
            List<String> files = new ArrayList<>();
            Json.mapper()
                    .readTree(storage.readText(truth))
                    .at("/generated/files")
                    .forEach(file -> files.add(file.asText()));
            return files.stream().filter(OWN_FILE_NAME.asMatchPredicate()).toList();
        } catch (JsonProcessingException e) {
            throw Json.fault(Storage.display(truth), e);
        }
    }

    private static TrueAnswers writePacked(GenerationPlan plan, Storage storage, Path root, TraceFolder folder)
            throws IOException {
        // A tar entry states its size first, so the members are written out, packed and never committed.
        try (Outputs scratch = new Outputs(storage)) {
            TraceFolder members = new TraceFolder(storage, scratch, root);
            TrueAnswers answers = write(plan, members);
            new TraceArchiver(storage, markerText(plan)).pack(plan.layout(), members.drafts(), folder);
            return answers;
        }
    }

    private static TrueAnswers write(GenerationPlan plan, TraceFolder folder) {
        return switch (plan.layout()) {
            case MIT_SUPERCLOUD -> MitWriter.write(plan, folder);
            case PHILLY -> PhillyWriter.write(plan, folder);
            case HELIOS -> HeliosWriter.write(plan, folder);
            case ALIBABA_PAI -> PaiWriter.write(plan, folder);
            case SWF -> SwfWriter.write(plan, folder);
            case TITAN -> TitanWriter.write(plan, folder);
            case JOB_TABLE -> JobTableWriter.write(plan, folder);
            case SACCT -> SacctWriter.write(plan, folder);
        };
    }

    private static String markerText(GenerationPlan plan) {
        return "These files are synthetic: 'headroom generate' invented them in the layout of "
                + plan.layout().source() + ".\nThey say nothing about any real cluster. Keep this file beside them, so"
                + " that results are labelled.\n";
    }

    private static Map<String, @Nullable Object> truthFile(
            GenerationPlan plan, TrueAnswers answers, List<String> files) {
        Map<String, Object> generated = new LinkedHashMap<>(answers.facts());
        generated.put("capacity", answers.capacity());
        generated.put("job_rows", answers.jobRows());
        generated.put("source", plan.layout().source());
        generated.put("jobs", plan.jobs());
        generated.put("days", plan.days());
        generated.put("seed", plan.seed());
        generated.put("files", files);
        Map<String, @Nullable Object> truth = answers.truth().fields();
        truth.put("format_version", FORMAT_VERSION);
        truth.put("synthetic", true);
        truth.put("generated", generated);
        if (answers.publishedRecipe() != null) {
            truth.put("published_recipe", answers.publishedRecipe().fields());
        }
        return truth;
    }
}
