package dev.headroom.tools.collect;

import dev.headroom.core.Text;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** How long, and for how much, to wait on a tool. */
record ProbeLimits(Duration timeout, int maxBytes) {

    /** Does the work in a thread of its own, as a read from a pipe cannot be interrupted. The caller closes its source. */
    <T> T await(Callable<T> work) throws Unavailable {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "collect-wait");
        thread.setDaemon(true);
        thread.start();
        try {
            return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new Unavailable("no whole answer within " + Text.number(timeout.toMillis() / 1000.0) + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable("interrupted");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Unavailable known ? known : new Unavailable("the answer broke off", e);
        } finally {
            task.cancel(true);
        }
    }

    byte[] readAll(InputStream in) throws IOException, Unavailable {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        if (bytes.length > maxBytes) {
            throw new Unavailable(
                    Unavailable.Kind.TOO_LARGE,
                    "the answer is longer than " + Text.count(maxBytes, "byte") + " (setting collect.max-answer-size)");
        }
        return bytes;
    }
}
