package dev.headroom.analysis.routine;

import static java.util.Objects.requireNonNull;

import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.routine.IdleJobs.IdleJob;
import dev.headroom.analysis.routine.NoticeHistory.Told;
import dev.headroom.core.Message;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import dev.headroom.core.Warning;
import dev.headroom.fleet.Site;
import dev.headroom.fleet.SiteFile;
import dev.headroom.model.JobSelection;
import dev.headroom.model.TraceWarnings;
import dev.headroom.result.Basis;
import dev.headroom.store.CoveredPeriod;
import dev.headroom.store.TraceTables;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a notice for each user who has something new to hear, and the history that says so. */
public final class NoticeWriter {
    private static final String USAGE = "usage";

    private final TraceTables tables;
    private final Settings settings;
    private final NoticeSettings rules;
    private final NoticeTemplate template;
    private final Outbox outbox;
    private final Outputs outputs;
    private final Instant now;
    private final List<String> input;
    private final List<Warning> warnings = new ArrayList<>();

    /**
     * The history goes through {@code outputs}, which are committed with it.
     *
     * @param input the options that name the data, for the command that writes a job's page
     */
    public NoticeWriter(
            Storage storage,
            Outputs outputs,
            TraceTables tables,
            Settings settings,
            Path folder,
            Instant now,
            List<String> input) {
        this.input = input;
        this.tables = tables;
        this.settings = settings;
        this.now = now;
        this.outputs = outputs;
        rules = NoticeSettings.of(settings);
        template = NoticeTemplate.read(storage, rules);
        outbox = new Outbox(
                storage,
                folder,
                rules.history() == null ? new Path(folder, NoticeHistory.FILE) : storage.path(rules.history()));
    }

    /** Tells of the idle jobs, if a list is given, and of low use unless the settings leave that out. */
    public NoticeBatch write(@Nullable IdleJobs idle) {
        return write(idle, USAGE, rules.quietFor());
    }

    /** Tells of low use in the month that the settings select. No user hears of one month twice. */
    public NoticeBatch writeMonthly(YearMonth month) {
        return write(null, USAGE + " " + month, NoticeHistory.KEPT);
    }

    private NoticeBatch write(@Nullable IdleJobs idle, String usageTopic, Duration quietFor) {
        List<IdleJob> idleJobs = idle == null ? List.of() : idle.jobs();
        JobSelection asked = JobSelection.of(settings, tables.provenance());
        Optional<JobSelection> latest = rules.onlyIdle() ? Optional.empty() : latestPeriod(asked);
        Map<String, UserFinding> usageByUser = rules.onlyIdle()
                ? Map.of()
                : usage(settings.withIfGiven(
                        "select.from",
                        latest.map(JobSelection::from).map(Instant::toString).orElse(null)));
        Map<String, List<IdleJob>> idleByUser = idleJobs.stream()
                .filter(job -> job.user() != null)
                .collect(Collectors.groupingBy(job -> requireNonNull(job.user())));
        if (rules.onlyIdle() && idleJobs.stream().anyMatch(job -> job.user() == null)) {
            warnings.add(RoutineWarning.NOTICE_IDLE_WITHOUT_USER.of());
        }
        Set<String> users = new TreeSet<>(usageByUser.keySet());
        users.addAll(idleByUser.keySet());
        NoticeTemplate.Occasion occasion = new NoticeTemplate.Occasion(
                tables.provenance().synthetic(),
                idle == null ? null : idle.dataEnd(),
                AceSettings.of(settings),
                latest.orElse(asked),
                latest.isPresent() ? rules.period() : null,
                rules.jobLink(),
                input);
        Map<String, Set<String>> recent = outbox.history().within(quietFor, now);
        List<Told> told = new ArrayList<>();
        List<String> files = new ArrayList<>();
        for (String user : users) {
            List<IdleJob> running = idleByUser.getOrDefault(user, List.of());
            UserFinding usage = usageByUser.get(user);
            Map<String, String> subjectByTopic = new TreeMap<>();
            running.forEach(job -> subjectByTopic.put(topic(job), NoticeHistory.digest(user, topic(job))));
            if (usage != null) {
                subjectByTopic.put(usageTopic, subject(usage, asked));
            }
            subjectByTopic.keySet().removeAll(recent.getOrDefault(user, Set.of()));
            subjectByTopic.values().removeAll(outbox.toldByOthers(new HashSet<>(subjectByTopic.values())));
            if (!subjectByTopic.isEmpty()) {
                String text = template.fill(
                        occasion,
                        user,
                        running.stream()
                                .filter(job -> subjectByTopic.containsKey(topic(job)))
                                .toList(),
                        subjectByTopic.containsKey(usageTopic) ? usage : null);
                subjectByTopic.keySet().forEach(topic -> told.add(new Told(user, topic, now)));
                files.add(add(told.get(told.size() - 1), new TreeSet<>(subjectByTopic.values()), text));
            }
        }
        long earlier = outbox.waitingFiles().stream()
                .filter(file -> !files.contains(file))
                .count();
        if (earlier > 0) {
            warnings.add(RoutineWarning.NOTICE_UNSENT.of().times(earlier));
        }
        outbox.commit(outbox.history().with(told, rules.quietFor(), now), outputs);
        Set<String> worded = new LinkedHashSet<>(TraceWarnings.worded(tables.provenance(), settings, warnings));
        if (idle != null && (rules.onlyIdle() || idle.jobsRunning() > 0)) {
            worded.addAll(idle.warnings());
        }
        return new NoticeBatch(occasion.synthetic(), List.copyOf(worded), files, users.size() - files.size());
    }

    private String add(Told entry, Set<String> subjects, String text) {
        String user = entry.user();
        String file = outbox.add(entry, subjects, out -> NoticeMail.write(text, user, subjects, rules, now, out));
        if (NoticeSettings.address(user, rules.domain()).isEmpty()) {
            warnings.add(RoutineWarning.NOTICE_NO_ADDRESS.of(Message.user(user), Message.file(file)));
        }
        return file;
    }

    /** Returns the last {@code notices.period} of the data, unless the user chose a window or the jobs have no dates. */
    private Optional<JobSelection> latestPeriod(JobSelection asked) {
        if (asked.windowed() || rules.period().isZero()) {
            return Optional.empty();
        }
        return CoveredPeriod.find(tables.jobs(), asked, tables.provenance())
                .span()
                .map(span -> Instant.ofEpochMilli(span.to()))
                .map(end -> asked.between(end.minus(rules.period()).truncatedTo(ChronoUnit.MINUTES), end));
    }

    private Map<String, UserFinding> usage(Settings windowed) {
        Site site = SiteFile.of(tables.jobs().scope().storage(), windowed);
        Ace ace = new Ace(tables.jobs(), tables.provenance(), windowed, site);
        if (ace.scorer().basis() == null || ace.scorer().basis() == Basis.ASSUMED) {
            warnings.add(RoutineWarning.NOTICE_NO_EVIDENCE.of());
        }
        long ownerless = ace.jobs().filter(job -> job.user() == null).count();
        if (ownerless > 0) {
            warnings.add(RoutineWarning.NOTICE_JOBS_WITHOUT_USER.of().times(ownerless));
        }
        return UserFinding.of(ace, IdleSettings.of(settings), rules).stream()
                .collect(Collectors.toMap(UserFinding::user, found -> found));
    }

    private static String topic(IdleJob job) {
        return "idle " + job.cluster() + " " + job.jobId();
    }

    /** Two notices of low use have the same subject if they list the same jobs for the same window. */
    private static String subject(UserFinding usage, JobSelection window) {
        return NoticeHistory.digest(
                usage.user(),
                window.from() + " " + window.to() + " "
                        + usage.worst().stream()
                                .map(job -> job.cluster() + " " + job.jobId())
                                .sorted()
                                .toList());
    }
}
