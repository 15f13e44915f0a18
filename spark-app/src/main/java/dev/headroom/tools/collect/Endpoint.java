package dev.headroom.tools.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** Asks a server over HTTP. */
final class Endpoint {
    private static final Pattern TOO_MUCH = Pattern.compile("too many samples|exceeded maximum resolution");
    private static final Pattern TIMED_OUT = Pattern.compile("\"errorType\"\\s*:\\s*\"timeout\"");

    /** It follows no redirect, which could take a credential to another host. */
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ServerAddress address;
    private final ProbeLimits limits;

    Endpoint(ServerAddress address, ProbeLimits limits) {
        this.address = address;
        this.limits = limits;
    }

    String host() {
        return address.host();
    }

    /** The text that a program exposes for Prometheus. */
    String scrape() throws Unavailable {
        return new String(get(address.path().isEmpty() ? "/metrics" : "", ""), UTF_8);
    }

    byte[] get(String subPath, String parameters) throws Unavailable {
        HttpRequest.Builder request = HttpRequest.newBuilder(address.uri(subPath, parameters));
        if (address.authorization() != null) {
            request.header("Authorization", address.authorization());
        }
        CompletableFuture<HttpResponse<InputStream>> answer =
                client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        try {
            return limits.await(() -> body(answer));
        } finally {
            answer.cancel(true);
            if (!answer.isCompletedExceptionally()) {
                Uncheck.run(answer.join().body()::close);
            }
        }
    }

    private byte[] body(Future<HttpResponse<InputStream>> answer)
            throws IOException, InterruptedException, Unavailable {
        HttpResponse<InputStream> response;
        try {
            response = answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof ConnectException
                    ? new Unavailable(Unavailable.Kind.ABSENT, "nothing answers at " + address)
                    : new Unavailable("cannot talk to " + address, e);
        }
        byte[] body = limits.readAll(response.body());
        int status = response.statusCode();
        if (status == 200) {
            return body;
        }
        String text = new String(body, UTF_8);
        // Prometheus gives these codes for other causes too, which asking for less would not mend.
        if ((status == 400 || status == 422) && TOO_MUCH.matcher(text).find()) {
            throw new Unavailable(Unavailable.Kind.TOO_LARGE, address + " found too many samples for one answer");
        }
        if (status == 503 && TIMED_OUT.matcher(text).find()) {
            throw new Unavailable(Unavailable.Kind.TOO_LARGE, address + " ran out of time for the query");
        }
        Unavailable.Kind kind = status == 404 ? Unavailable.Kind.ABSENT : Unavailable.Kind.FAILED;
        String hint = status == 401 || status == 403
                ? "; check the login or token"
                : status / 100 == 3 ? "; redirects are not followed" : "";
        throw new Unavailable(kind, address + " answered with status " + status + hint);
    }

    @Override
    public String toString() {
        return address.origin();
    }
}
