package dev.headroom.ingest.join;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.headroom.core.Settings;
import dev.headroom.core.Warning;
import dev.headroom.core.Wording;
import dev.headroom.model.Attempt;
import dev.headroom.model.Attribution;
import dev.headroom.model.DailyWork;
import dev.headroom.model.Job;
import dev.headroom.model.JobTag;
import dev.headroom.model.Series;
import dev.headroom.result.Reconciliation;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The join's steps in the order of {@link JoinedTables}, without Spark, for tests that join many times. */
final class LocalJoin {
    final List<Job> jobs = new ArrayList<>();
    final List<Attribution> attributions = new ArrayList<>();
    final List<Series> samples = new ArrayList<>();
    final Reconciliation work;
    final List<DailyWork> workByDay;
    final String warnings;

    LocalJoin(List<Attempt> attempts, List<Series> series, Settings given) {
        JoinSettings settings = JoinSettings.of(given);
        TreeSet<Long> days = series.stream()
                .map(one -> LocalDate.parse(one.date()).toEpochDay())
                .collect(toCollection(TreeSet::new));
        Map<String, List<Attempt>> records = attempts.stream().collect(groupingBy(Attempt::jobId));
        Map<String, List<AttemptDay>> attemptDays = records.values().stream()
                .flatMap(found -> AttemptDay.of(JobAssembler.latest(found), days).stream())
                .collect(groupingBy(AttemptDay::date));
        JoinDiagnosis diagnosis = new JoinDiagnosis();
        Map<String, WorkBins> workByDate = new TreeMap<>();
        Map<String, List<PartialUse>> partials = new TreeMap<>();
        records.keySet().forEach(id -> partials.put(id, new ArrayList<>()));
        for (List<Series> pieces : series.stream()
                .collect(groupingBy(one -> one.date() + one.key().host()))
                .values()) {
            samples.addAll(HostDay.merged(pieces));
            AttemptIndex ofDay =
                    new AttemptIndex(attemptDays.getOrDefault(pieces.get(0).date(), List.of()));
            for (DayRow row : DayJoin.onHost(
                    pieces.get(0).date(),
                    pieces.get(0).key().host(),
                    HostDay.merged(pieces),
                    ofDay,
                    settings,
                    workByDate.computeIfAbsent(pieces.get(0).date(), date -> new WorkBins()))) {
                diagnosis.add(row);
                if (row.partial() != null) {
                    partials.computeIfAbsent(row.partial().jobId(), id -> new ArrayList<>())
                            .add(row.partial());
                }
            }
        }
        workByDate.forEach((date, bins) -> diagnosis.add(new DayRow(date, null, null, bins.toRow(date))));
        AttemptMeasurer measurer = new AttemptMeasurer(
                !records.keySet().stream().allMatch(JobTag::namesPod),
                settings.idleUtilization(),
                diagnosis.usualStepMillis(),
                Set.copyOf(diagnosis.jobExporterHosts()));
        SampleProblems problems = new SampleProblems();
        partials.forEach((id, sampled) -> {
            JobHistory history = measurer.history(records.getOrDefault(id, List.of()), sampled);
            jobs.addAll(history.jobs());
            attributions.addAll(measurer.attributions(records.getOrDefault(id, List.of()), sampled));
            if (history.problems() != null) {
                problems.add(history.problems());
            }
        });
        work = diagnosis.reconciliation(problems);
        workByDay = diagnosis.work(problems);
        List<Warning> all = new ArrayList<>(diagnosis.warnings(settings.measure(), !attempts.isEmpty()));
        all.addAll(diagnosis.aboutUnattributed(problems));
        all.addAll(problems.warnings());
        warnings = String.join("\n", Wording.COMMAND_LINE.of(all));
    }
}
