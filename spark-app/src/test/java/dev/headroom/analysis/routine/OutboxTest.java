package dev.headroom.analysis.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.analysis.routine.NoticeHistory.Told;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.routine.Kill;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutboxTest {
    private static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");
    private static final Duration QUIET = Duration.ofDays(1);
    private final Storage storage = Storage.standalone();
    private final NoticeSettings rules = NoticeSettings.of(Settings.defaults());

    @TempDir
    Path folder;

    private Outbox open(Path place) {
        return new Outbox(storage, storage.path(place.toString()), storage.path(place + "/" + NoticeHistory.FILE));
    }

    private void tell(Path place, Instant now, Set<String> subjects, String... users) {
        Outbox outbox = open(place);
        List<Told> told = new ArrayList<>();
        for (String user : users) {
            if (!outbox.history().within(QUIET, now).containsKey(user)) {
                Told entry = new Told(user, "usage", now);
                Set<String> own = subjects.stream()
                        .map(subject -> NoticeHistory.digest(user, subject))
                        .collect(Collectors.toSet());
                outbox.add(entry, own, out -> NoticeMail.write("Hello\n\ntext", user, own, rules, now, out));
                told.add(entry);
            }
        }
        try (Outputs outputs = new Outputs(storage)) {
            outbox.commit(outbox.history().with(told, QUIET, now), outputs);
        }
    }

    @Test
    void aKillAtAnyPointLosesNoMailRepeatsNoneAndLeavesNoDraftAfterTheNextRun() throws IOException {
        boolean killed = true;
        int changes = 0;
        for (; killed; changes++) {
            Path place = folder.resolve("outbox-" + changes);
            killed = Kill.after(changes, place, () -> tell(place, NOW, Set.of("a"), "ann", "bob"));
            List<String> sent = new ArrayList<>();
            for (int run = 1; run <= 2; run++) {
                for (String mail : List.of("ann.eml", "bob.eml")) {
                    if (Files.deleteIfExists(place.resolve(mail))) {
                        sent.add(mail);
                    }
                }
                tell(place, NOW.plusSeconds(run), Set.of("a"), "ann", "bob");
            }
            assertThat(sent).as("killed after %d", changes).containsExactlyInAnyOrder("ann.eml", "bob.eml");
            assertThat(place.toFile().list()).containsExactly(NoticeHistory.FILE);
        }
        assertThat(changes).isGreaterThan(8);
    }

    @Test
    void aWaitingNoticeIsReplacedOnlyByOneWithTheSameSubjects() {
        Set<String> many = IntStream.range(0, 2000).mapToObj(Integer::toString).collect(Collectors.toSet());
        tell(folder, NOW, many, "ann");
        tell(folder, NOW.plus(QUIET), many, "ann");
        assertThat(open(folder).waitingFiles()).containsExactly("ann.eml");
        tell(folder, NOW.plus(QUIET.multipliedBy(2)), Set.of("other"), "ann");
        assertThat(open(folder).waitingFiles()).containsExactlyInAnyOrder("ann.eml", "ann+2.eml");
    }
}
