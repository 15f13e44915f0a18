package dev.headroom.analysis.routine;

import dev.headroom.analysis.routine.NoticeHistory.Told;
import dev.headroom.core.InputException;
import dev.headroom.core.Json;
import dev.headroom.core.Outputs;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The folder in which notices wait to be sent. A notice appears there exactly once, even if the run is killed: it is
 * first a hidden draft, named after an entry of the new history. Writing the history commits the drafts. This run or
 * the next then renames each draft whose entry is in the history, and deletes any other.
 */
final class Outbox {
    private static final Pattern DRAFT = Pattern.compile("\\.draft-(?<entry>[0-9a-f]{16})-(?<stem>.+)");

    private final Storage storage;
    private final Path folder;
    private final Path historyFile;
    private final NoticeHistory history;

    /** The subjects of each waiting notice, by the file's name. They are empty for a file that does not state them. */
    private final Map<String, Set<String>> waiting = new HashMap<>();

    private final Map<Path, Storage.Content> drafts = new LinkedHashMap<>();

    /** Finishes what a killed run left, and reads the waiting notices. */
    Outbox(Storage storage, Path folder, Path historyFile) {
        this.storage = storage;
        this.folder = folder;
        this.historyFile = historyFile;
        Outputs.removeDrafts(storage, folder);
        history = settleDrafts();
        for (FileStatus file : storage.list(folder)) {
            if (file.getPath().getName().endsWith(NoticeMail.SUFFIX)) {
                waiting.put(file.getPath().getName(), subjectsOf(file.getPath()));
            }
        }
    }

    private Set<String> subjectsOf(Path mail) {
        try (InputStream in = storage.open(mail)) {
            return NoticeMail.subjects(in);
        } catch (IOException | InputException e) {
            // It was sent just now, or it is not ours. Its name stays taken either way.
            return Set.of();
        }
    }

    NoticeHistory history() {
        return history;
    }

    Set<String> waitingFiles() {
        return waiting.keySet();
    }

    /** Returns the subjects that a new notice must leave out, since a notice that it cannot replace has them. */
    Set<String> toldByOthers(Set<String> subjects) {
        return waiting.containsValue(subjects)
                ? Set.of()
                : subjects.stream()
                        .filter(subject -> waiting.values().stream().anyMatch(held -> held.contains(subject)))
                        .collect(Collectors.toSet());
    }

    /** Adds a notice, and returns its file's name. It replaces a waiting notice only if that has the same subjects. */
    String add(Told entry, Set<String> subjects, Storage.Content mail) {
        String name = waiting.keySet().stream()
                .filter(file -> subjects.equals(waiting.get(file)))
                .sorted()
                .findFirst()
                .orElseGet(() -> freeName(NoticeMail.fileStem(entry.user())));
        String stem = name.substring(0, name.length() - NoticeMail.SUFFIX.length());
        drafts.put(new Path(folder, ".draft-" + entry.digest() + "-" + stem), mail);
        return name;
    }

    private String freeName(String stem) {
        String name = stem + NoticeMail.SUFFIX;
        for (int number = 2; waiting.containsKey(name); number++) {
            name = stem + "+" + number + NoticeMail.SUFFIX;
        }
        return name;
    }

    /** Writes the added notices and the history that records them. */
    void commit(NoticeHistory updated, Outputs outputs) {
        try {
            outputs.write(historyFile, Json.pretty(updated));
            for (Map.Entry<Path, Storage.Content> draft : drafts.entrySet()) {
                storage.write(draft.getKey(), draft.getValue());
            }
            outputs.commit();
        } catch (IOException e) {
            throw InputException.cannot("write a notice into " + Storage.display(folder), e);
        } finally {
            settleDrafts();
        }
    }

    /** Renames or deletes each draft, and returns the history by which it decided. */
    private NoticeHistory settleDrafts() {
        NoticeHistory stored = NoticeHistory.read(storage, historyFile);
        List<Matcher> found = storage.list(folder).stream()
                .map(file -> DRAFT.matcher(file.getPath().getName()))
                .filter(Matcher::matches)
                .toList();
        Set<String> committed = found.isEmpty()
                ? Set.of()
                : stored.told().stream().map(Told::digest).collect(Collectors.toSet());
        for (Matcher name : found) {
            Path draft = new Path(folder, name.group());
            Path mail = new Path(folder, name.group("stem") + NoticeMail.SUFFIX);
            try {
                if (committed.contains(name.group("entry"))) {
                    storage.move(draft, mail);
                } else {
                    storage.discard(draft);
                }
            } catch (IOException e) {
                throw InputException.cannot("write " + Storage.display(mail), e);
            }
        }
        return stored;
    }
}
