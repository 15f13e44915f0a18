package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNull;

import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.routine.IdleJobs.IdleJob;
import dev.headroom.analysis.routine.NoticeHistory.Told;
import dev.headroom.core.Json;
import dev.headroom.core.Message;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.model.JobSelection;
import dev.headroom.model.TraceWarnings;
import dev.headroom.result.Basis;
import dev.headroom.store.TraceTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/** Drafts a notice for each user who has something new to hear, and the history that says so. */
public final class NoticeWriter {
    private static final String USAGE = "usage";

    private NoticeWriter() {}

    public static NoticeBatch write(
            TraceTables tables, IdleJobs idle, Settings settings, Outputs outputs, Path folder, Instant now) {
        NoticeSettings rules = NoticeSettings.of(settings);
        Storage storage = tables.jobs().scope().storage();
        NoticeTemplate template = NoticeTemplate.read(storage, rules);
        Path historyFile =
                rules.history() == null ? new Path(folder, NoticeHistory.FILE) : storage.path(rules.history());
        NoticeHistory history = NoticeHistory.read(storage, historyFile);
        List<Warning> warnings = new ArrayList<>();
        Map<String, UserFinding> usageByUser = rules.onlyIdle() ? Map.of() : usage(tables, settings, warnings);
        Map<String, List<IdleJob>> idleByUser = idle.jobs().stream()
                .filter(job -> job.user() != null)
                .collect(Collectors.groupingBy(job -> requireNonNull(job.user())));
        if (rules.onlyIdle() && idle.jobs().stream().anyMatch(job -> job.user() == null)) {
            warnings.add(RoutineWarning.NOTICE_IDLE_WITHOUT_USER.of());
        }
        Set<String> users = new TreeSet<>(usageByUser.keySet());
        users.addAll(idleByUser.keySet());

        NoticeTemplate.Occasion occasion = new NoticeTemplate.Occasion(
                idle, AceSettings.of(settings), JobSelection.of(settings, tables.provenance()));
        Set<String> waiting = storage.list(folder).stream()
                .map(file -> file.getPath().getName())
                .filter(name -> name.endsWith(NoticeMail.SUFFIX))
                .collect(Collectors.toCollection(HashSet::new));
        Map<String, Set<String>> recent = history.within(rules.quietFor(), now);
        List<Told> told = new ArrayList<>();
        List<String> files = new ArrayList<>();
        for (String user : users) {
            List<IdleJob> running = idleByUser.getOrDefault(user, List.of());
            List<String> topics =
                    new ArrayList<>(running.stream().map(NoticeWriter::topic).toList());
            if (usageByUser.containsKey(user)) {
                topics.add(USAGE);
            }
            Set<String> known = recent.getOrDefault(user, Set.of());
            if (known.containsAll(topics)) {
                continue;
            }
            String file = NoticeMail.fileName(user);
            // A notice that still waits was not read, so the one that replaces it leaves nothing out.
            if (!waiting.remove(file)) {
                topics.removeAll(known);
            }
            String text = template.fill(
                    occasion,
                    user,
                    running.stream().filter(job -> topics.contains(topic(job))).toList(),
                    topics.contains(USAGE) ? usageByUser.get(user) : null);
            outputs.write(new Path(folder, file), out -> NoticeMail.write(text, user, rules, now, out));
            if (NoticeSettings.address(user, rules.domain()).isEmpty()) {
                warnings.add(RoutineWarning.NOTICE_NO_ADDRESS.of(Message.user(user), Message.file(file)));
            }
            topics.forEach(topic -> told.add(new Told(user, topic, now)));
            files.add(file);
        }
        if (!waiting.isEmpty()) {
            warnings.add(RoutineWarning.NOTICE_UNSENT.of().times(waiting.size()));
        }
        outputs.write(historyFile, Json.pretty(history.with(told, rules.quietFor(), now)));
        Set<String> worded = new LinkedHashSet<>(TraceWarnings.worded(tables.provenance(), settings, warnings));
        if (rules.onlyIdle() || idle.jobsRunning() > 0) {
            worded.addAll(idle.warnings());
        }
        return new NoticeBatch(idle.synthetic(), List.copyOf(worded), files, users.size() - files.size());
    }

    private static Map<String, UserFinding> usage(TraceTables tables, Settings settings, List<Warning> warnings) {
        Ace ace = new Ace(tables.jobs(), tables.provenance(), settings);
        if (ace.scorer().basis() == null || ace.scorer().basis() == Basis.ASSUMED) {
            warnings.add(RoutineWarning.NOTICE_NO_EVIDENCE.of());
        }
        long ownerless = ace.jobs().filter(job -> job.user() == null).count();
        if (ownerless > 0) {
            warnings.add(RoutineWarning.NOTICE_JOBS_WITHOUT_USER.of().times(ownerless));
        }
        return UserFinding.of(ace, IdleSettings.of(settings), NoticeSettings.of(settings)).stream()
                .collect(Collectors.toMap(UserFinding::user, found -> found));
    }

    private static String topic(IdleJob job) {
        return "idle " + job.cluster() + " " + job.jobId();
    }
}
