package dev.headroom.grid.solver;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.core.Json;
import dev.headroom.core.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * A solution as a file. {@code flexibility} and {@code upper_bound} are those of the sum over calls under either
 * objective, so that one checker serves both; a firm solution adds its own two fields.
 *
 * @param sumBound a proven bound on the sum over calls
 */
public record SolutionJson(Instance instance, Solution solution, Objective objective, Effort effort, double sumBound) {
    public void writeTo(OutputStream out) throws IOException {
        try (JsonGenerator json = Json.mapper().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            double sum = Arrays.stream(solution.callSizes()).sum();
            json.writeStartObject();
            json.writeNumberField("format_version", InstanceFiles.FORMAT_VERSION);
            json.writeStringField("objective", Text.label(objective));
            json.writeStringField("effort", Text.label(effort));
            json.writeNumberField("flexibility", sum);
            json.writeNumberField("upper_bound", Math.max(sum, sumBound));
            if (objective == Objective.FIRM) {
                json.writeNumberField("firm_flexibility", solution.flexibility());
                json.writeNumberField("firm_upper_bound", solution.upperBound());
            }
            json.writeNumberField("gap", solution.gap());
            json.writeNumberField("preemptions", solution.preemptions());
            json.writeNumberField("extra_steps", solution.extraSteps(instance));
            json.writeFieldName("call_sizes");
            json.writeArray(solution.callSizes(), 0, solution.callSizes().length);
            json.writeArrayFieldStart("schedule");
            for (int[] runs : solution.schedule()) {
                json.writeStartArray();
                for (int i = 0; i < runs.length; i += 2) {
                    json.writeArray(runs, i, 2);
                }
                json.writeEndArray();
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }
}
