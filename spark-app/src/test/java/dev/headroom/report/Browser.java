package dev.headroom.report;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A headless Chromium with one tab, driven through its DevTools socket on loopback. It can resolve no host name. */
final class Browser implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 90;

    private final Process process;
    private final BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
    private final List<JsonNode> events = new ArrayList<>();
    private WebSocket socket;
    private String session = "";
    private int lastId;

    /** Skips the calling test where no Chromium is on the PATH. */
    Browser(Path profile) throws IOException {
        Optional<Path> program = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        Assumptions.assumeTrue(program.isPresent(), "needs chromium on the PATH");
        List<String> command = new ArrayList<>(List.of(
                program.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile,
                "about:blank"));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            connect(profile.resolve("DevToolsActivePort"));
        } catch (Exception e) {
            close();
            throw new IOException("cannot drive " + program.get(), e);
        }
    }

    private void connect(Path portFile) throws Exception {
        for (int tries = 0;
                tries < 10 * PATIENCE_SECONDS
                        && process.isAlive()
                        && (!Files.exists(portFile)
                                || Files.readAllLines(portFile).size() < 2);
                tries++) {
            Thread.sleep(100);
        }
        URI address = URI.create("ws://127.0.0.1:" + String.join("", Files.readAllLines(portFile)));
        StringBuilder message = new StringBuilder();
        socket = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(address, new WebSocket.Listener() {
                    @Override
                    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
                        message.append(part);
                        if (last) {
                            inbox.add(message.toString());
                            message.setLength(0);
                        }
                        return WebSocket.Listener.super.onText(from, part, last);
                    }
                })
                .get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        String tab = send("Target.createTarget", Map.of("url", "about:blank"))
                .path("targetId")
                .asText();
        session = send("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
                .path("sessionId")
                .asText();
        for (String domain : List.of("Page", "Network", "Runtime", "Log")) {
            send(domain + ".enable", Map.of());
        }
    }

    JsonNode send(String method, Map<String, Object> parameters) throws IOException, InterruptedException {
        Map<String, Object> call = new HashMap<>(Map.of("id", ++lastId, "method", method, "params", parameters));
        if (!session.isEmpty()) {
            call.put("sessionId", session);
        }
        socket.sendText(Json.mapper().writeValueAsString(call), true).join();
        JsonNode answer = next();
        while (answer.path("id").asInt() != lastId) {
            answer = next();
        }
        assertThat(answer.has("error")).as("%s", answer.path("error")).isFalse();
        return answer.path("result");
    }

    private JsonNode next() throws IOException, InterruptedException {
        JsonNode message = Json.mapper()
                .readTree(requireNonNull(inbox.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "the browser went silent"));
        if (message.has("method")) {
            events.add(message);
        }
        return message;
    }

    /** Loads a page in a window of this width, and forgets the events before. */
    void open(Path page, int width) throws IOException, InterruptedException {
        send(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        events.clear();
        send("Page.navigate", Map.of("url", page.toUri().toString()));
        while (events("Page.loadEventFired").isEmpty()) {
            next();
        }
    }

    JsonNode evaluate(String expression) throws IOException, InterruptedException {
        JsonNode result = send("Runtime.evaluate", Map.of("expression", expression, "returnByValue", true));
        assertThat(result.has("exceptionDetails")).as("%s", result).isFalse();
        return result.at("/result/value");
    }

    List<String> requests() {
        return events("Network.requestWillBeSent").stream()
                .map(event -> event.at("/request/url").asText())
                .filter(url -> !url.startsWith("data:"))
                .toList();
    }

    /** Whatever reached the console, and any dialog. */
    List<JsonNode> complaints() {
        return Stream.of(
                        "Log.entryAdded",
                        "Runtime.consoleAPICalled",
                        "Runtime.exceptionThrown",
                        "Page.javascriptDialogOpening")
                .flatMap(method -> events(method).stream())
                .toList();
    }

    private List<JsonNode> events(String method) {
        return events.stream()
                .filter(event -> event.path("method").asText().equals(method))
                .map(event -> event.path("params"))
                .toList();
    }

    @Override
    public void close() {
        List<ProcessHandle> family = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        family.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
