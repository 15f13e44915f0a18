package dev.headroom.core;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** The one JSON dialect of Headroom's files: snake_case names, ISO times, keys of maps in order. */
public final class Json {
    /** No export that Headroom reads nests a tenth as deep. */
    public static final int MAX_NESTING = 200;

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_NESTING)
                            .build())
                    .build())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addDeserializer(Instant.class, new InstantReader())
                    .addSerializer(LocalDate.class, ToStringSerializer.instance))
            .build();

    /** Controls that JSON allows unescaped, and that a terminal would obey. */
    private static final Pattern STEERING = Pattern.compile("[\\x7F-\\x9F\\u2028-\\u202E\\u2066-\\u2069]");

    private Json() {}

    private static final class InstantReader extends JsonDeserializer<Instant> {
        @Override
        public Instant deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            String text = parser.getText();
            return Times.parseIso(text, ZoneOffset.UTC)
                    .orElseThrow(() -> context.weirdStringException(text, Instant.class, "not a time"));
        }
    }

    public static ObjectMapper mapper() {
        return MAPPER;
    }

    /** Reads the object at whose start a parser stands, up to its end. */
    @FunctionalInterface
    public interface ObjectVisitor {
        void visit() throws IOException;
    }

    /** Visits the value at which the parser stands if it is an object, and if it is an array, the objects in it. */
    public static void forEachObject(JsonParser json, ObjectVisitor visitor) throws IOException {
        if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                forEachObject(json, visitor);
            }
        } else if (json.currentToken() == JsonToken.START_OBJECT) {
            visitor.visit();
        }
    }

    /** Indented text that ends in a newline. */
    public static String pretty(Object value) {
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        ObjectWriter writer = MAPPER.writer(new DefaultPrettyPrinter().withObjectIndenter(indenter));
        Matcher signs = STEERING.matcher(Uncheck.apply(writer::writeValueAsString, value));
        return signs.replaceAll(sign -> "\\\\u%04X".formatted((int) sign.group().charAt(0))) + "\n";
    }

    /** A parser's complaint as "FILE, line N: cause", without Jackson's own terms. */
    public static InputException fault(String file, JsonProcessingException e) {
        return fault(file, 0, e);
    }

    /** The same where the parser started after so many lines. */
    public static InputException fault(String file, int linesBefore, JsonProcessingException e) {
        JsonLocation at = e.getLocation();
        String place = at == null || at.getLineNr() < 1 ? file : file + ", line " + (linesBefore + at.getLineNr());
        return new InputException(place + ": " + cause(e), e);
    }

    /** The complaint without its place. */
    public static String cause(JsonProcessingException e) {
        if (e.getOriginalMessage().contains("nesting depth")) {
            return "the JSON nests more than " + MAX_NESTING + " levels deep";
        }
        return e.getOriginalMessage().startsWith("Unexpected end-of-input")
                ? "the JSON ends early; the file is probably cut short"
                : "not valid JSON: " + e.getOriginalMessage().replaceAll("(?s)( \\(for |: enable |\n).*", "");
    }
}
