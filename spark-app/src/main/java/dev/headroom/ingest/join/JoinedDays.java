package dev.headroom.ingest.join;

import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.model.Attempt;
import dev.headroom.model.Series;
import dev.headroom.store.JoinNote;
import dev.headroom.store.RawTables;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The output of the {@link DayJoin}.
 *
 * @param samples those of the days that were joined now, each series in one piece
 * @param fresh the notes of those days
 * @param notes these, and those that a store kept
 * @param diagnosis of all days; null without samples
 */
record JoinedDays(
        Records<Series> samples,
        Records<JoinNote> fresh,
        Records<JoinNote> notes,
        @Nullable JoinDiagnosis diagnosis) {

    /** The join of some dates before it has run. A caller may add work on its samples to its pass. */
    record Plan(@Nullable DayJoin join, Records<Series> samples, Pass pass) {
        /** @param kept the notes of the other dates; null if there are none */
        JoinedDays run(JoinSettings settings, @Nullable Records<JoinNote> kept) {
            Records<JoinNote> fresh = join == null
                    ? samples.scope().records(JoinNote.class, List.of())
                    : JoinNotes.of(join.rows(settings, pass)).cache();
            Records<JoinNote> notes = kept == null ? fresh : kept.union(fresh);
            Records<DayRow> reports = JoinNotes.unpacked(notes, JoinNote.Kind.HOST_REPORTS, DayRow.class);
            return new JoinedDays(
                    samples, fresh, notes, join == null && kept == null ? null : reports.summarize(JoinDiagnosis::new));
        }
    }

    /** Plans the join of some dates, given all their samples and the records of all jobs that ran on them. */
    static Plan plan(Set<String> dates, Records<Series> samples, Records<Attempt> records) {
        TreeSet<Long> days = days(dates);
        DayJoin join = dates.isEmpty()
                ? null
                : new DayJoin(
                        samples, records.group(RawTables.BY_JOB, AttemptDay.class, found -> attemptDays(found, days)));
        return new Plan(join, join == null ? samples : join.samples(), new Pass(samples.scope()));
    }

    static Plan plan(RawTables all) {
        return plan(all.sampleDates(), all.samples(), all.attempts());
    }

    /** Returns what the days' joins need to know of the records of one job id. */
    static List<AttemptDay> attemptDays(List<Attempt> records, TreeSet<Long> days) {
        return AttemptDay.of(JobAssembler.latest(records), days);
    }

    static TreeSet<Long> days(Set<String> dates) {
        return dates.stream()
                .map(date -> LocalDate.parse(date).toEpochDay())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    int usualStepMillis() {
        return diagnosis == null ? 0 : diagnosis.usualStepMillis();
    }

    List<String> jobExporterHosts() {
        return diagnosis == null ? List.of() : diagnosis.jobExporterHosts();
    }

    AttemptMeasurer measurer(boolean accounted, JoinSettings settings) {
        return new AttemptMeasurer(
                accounted, settings.idleUtilization(), usualStepMillis(), Set.copyOf(jobExporterHosts()));
    }
}
