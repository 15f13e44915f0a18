package dev.headroom.analysis.assessment;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Storage;
import dev.headroom.core.StudyFormat;
import dev.headroom.result.FlexResult;
import dev.headroom.result.Simulation;
import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** Reads the result of a flexibility study or of a simulation, for an assessment to show. */
public final class StudyFile {
    private StudyFile() {}

    /** {@code place} is the study's folder or its flex.json. */
    public static Path find(Storage storage, String place) {
        return find(storage, place, StudyFormat.FILE);
    }

    /** {@code place} is the simulation's folder or its simulation.json. */
    public static Path findSimulation(Storage storage, String place) {
        return find(storage, place, StudyFormat.SIMULATION_FILE);
    }

    private static Path find(Storage storage, String place, String name) {
        Path given = storage.path(place);
        return storage.isFolder(given) ? new Path(given, name) : given;
    }

    public static FlexResult read(Storage storage, Path file) {
        return read(storage, file, FlexResult.class, "flex", StudyFormat.VERSION, "studies");
    }

    public static Simulation readSimulation(Storage storage, Path file) {
        return read(storage, file, Simulation.class, "simulate", StudyFormat.SIMULATION_VERSION, "baseline");
    }

    /** @param mark a field that only this kind of result fills */
    private static <R> R read(Storage storage, Path file, Class<R> type, String command, int version, String mark) {
        String name = Storage.display(file);
        JsonNode tree;
        try {
            tree = Json.mapper().readTree(storage.readText(file));
        } catch (JsonProcessingException e) {
            throw Json.fault(name, e);
        }
        String refusal = name + " is not the result of `headroom " + command + "`, in format " + version;
        if (tree.path("format_version").asInt() != version
                || tree.path(mark).isEmpty()
                || !tree.path("settings").isObject()) {
            throw new InputException(refusal);
        }

        // The first release wrote no period, and the second only the text of its warnings.
        ((ObjectNode) tree).putIfAbsent("warning_data", NullNode.getInstance());
        ((ObjectNode) tree).putIfAbsent("period", NullNode.getInstance());
        if (type == Simulation.class) {
            EarlierSimulation.complete((ObjectNode) tree);
        }
        try {
            return Json.mapper()
                    .readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(tree);
        } catch (IOException e) {
            throw new InputException(refusal, e);
        }
    }
}
