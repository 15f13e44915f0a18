package dev.headroom.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import dev.headroom.core.Message;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningCondition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Reads the warnings that stores of formats 1 and 2, and earlier studies, hold as finished text. */
public final class EarlierWarnings {
    private static final String ROWS_FOLLOW = " left out:\n";

    /** These are the beginnings of the texts that say that there is no telemetry. */
    private static final String[] NO_TELEMETRY = {
        "sacct records only each step's peak",
        "Every gres/gpuutil in the export is 0",
        "The export says nothing of GPU use",
        "No step in the export has gres/gpuutil",
        "PBS records which GPUs jobs held",
        "The package holds no GPU samples"
    };

    /** These texts tell how things stood at an ingest. The next reading of the same format says so again if it still holds. */
    private static final Map<String, String> PASSING = Map.of(
            "A run of the collector was killed or still goes on", "claw",
            "The package holds a single sample", "claw",
            "Runaway jobs", "sacct",
            "Jobs that sacct shows as running", "sacct",
            "The export holds no job", "sacct",
            "No job in the export has a GPU", "sacct",
            "The PBS records hold no job", "pbs",
            "No PBS job asks for", "pbs",
            "The list has no pod", "kubernetes");

    private EarlierWarnings() {}

    /** Reads a warning in either form. */
    public static final class Reader extends JsonDeserializer<Warning> {
        @Override
        public Warning deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return parser.hasToken(JsonToken.VALUE_STRING)
                    ? of(parser.getText())
                    : context.readValue(parser, Warning.class);
        }
    }

    public static Warning of(String text) {
        if (text.equals(TraceWarning.SYNTHETIC.template())) {
            return TraceWarning.SYNTHETIC.of();
        }
        int rows = text.indexOf(ROWS_FOLLOW);
        return TraceWarning.EARLIER_RELEASE
                .of(Message.worded(rows < 0 ? text : text.substring(0, rows) + " left out."))
                .only(
                        StringUtils.startsWithAny(text, NO_TELEMETRY)
                                ? WarningCondition.WITHOUT_TELEMETRY
                                : WarningCondition.ALWAYS);
    }

    /** Reads a file's note, in which <code>{n}</code> stands for its count. */
    static Warning ofNote(String note, long count) {
        List<Message> pieces = List.of(StringUtils.splitByWholeSeparatorPreserveAllTokens(note, "{n}")).stream()
                .map(Message::worded)
                .toList();
        return TraceWarning.EARLIER_RELEASE
                .of(pieces.size() == 2 ? Message.of("{}{n}{}", pieces.get(0), pieces.get(1)) : Message.worded(note))
                .times(count);
    }

    static boolean isOutdated(Warning warning, List<Ingestion> later) {
        return warning.is(TraceWarning.EARLIER_RELEASE)
                && PASSING.entrySet().stream()
                        .anyMatch(passing -> warning.toString().startsWith(passing.getKey())
                                && later.stream()
                                        .anyMatch(reading -> reading.sources().contains(passing.getValue())));
    }
}
