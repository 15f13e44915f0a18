package dev.headroom.ingest.join;

import dev.headroom.core.ExactSum;
import dev.headroom.core.Message;
import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.core.TopList;
import dev.headroom.core.Warning;
import dev.headroom.core.WarningTally;
import dev.headroom.distributed.Summary;
import dev.headroom.ingest.format.dcgm.TelemetryCommands;
import dev.headroom.ingest.join.HostReport.Finding;
import dev.headroom.model.DailyWork;
import dev.headroom.model.GpuNode;
import dev.headroom.model.Metric;
import dev.headroom.model.Span;
import dev.headroom.result.Reconciliation;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds up the hosts' reports. It gives the telemetry's usual step, its work, and the warnings about it. */
final class JoinDiagnosis implements Summary<DayRow, JoinDiagnosis> {
    private static final long serialVersionUID = 1L;
    private static final int NAMES_SHOWN = 3;
    private static final long DAY_MILLIS = 86_400_000;
    private static final Predicate<String> MAYBE_UTILIZATION =
            Pattern.compile("(?i)util|activ|busy|duty|load").asPredicate();

    /** Some work falls between jobs everywhere. It is worth a warning as a large share, or as many hours. */
    private static final double LARGE_SHARE = 0.1;

    private static final double NOTABLE_SHARE = 0.01;
    private static final double NOTABLE_HOURS = 0.25;

    private final Map<Finding, Months> findings = new EnumMap<>(Finding.class);
    private final Months unheldMonths = new Months();
    private final SortedMap<Integer, Long> hostDaysByStep = new TreeMap<>();
    private final TreeSet<String> dates = new TreeSet<>();
    private final TreeMap<String, Host> hosts = new TreeMap<>();
    private final TopList<String> overbookedBy = TopList.names(NAMES_SHOWN);
    private final ExactSum heldHours = new ExactSum();
    private final TreeMap<String, DailyWork> workByDate = new TreeMap<>();

    private static final class Host implements Serializable {
        private static final long serialVersionUID = 1L;

        final Set<Finding> findings = EnumSet.noneOf(Finding.class);
        final ExactSum unheldHours = new ExactSum();
        final Months months = new Months();
        final BitSet seenDays = new BitSet();
        final BitSet occupiedDays = new BitSet();
        final TreeSet<String> models = new TreeSet<>();
        int gpus;
    }

    @Override
    public void add(DayRow row) {
        if (row.work() != null) {
            workByDate.put(row.date(), row.work());
        }
        HostReport report = row.report();
        if (report == null) {
            return;
        }
        Span day = days(LocalDate.parse(row.date()), 1);
        report.findings().forEach(finding -> when(finding).add(day));
        if (report.unheldHours() > 0 && report.unheldHours() >= NOTABLE_SHARE * report.heldHours()) {
            unheldMonths.add(day);
        }
        if (report.stepMillis() > 0) {
            hostDaysByStep.merge(report.stepMillis(), 1L, Long::sum);
        }
        dates.add(row.date());
        Host host = hosts.computeIfAbsent(report.host(), name -> new Host());
        host.findings.addAll(report.findings());
        host.unheldHours.add(report.unheldHours());
        host.months.add(day);
        int index = (int) Math.max(0, day.from() / DAY_MILLIS);
        host.seenDays.set(index);
        if (mayBeOccupied(report)) {
            host.occupiedDays.set(index);
        }
        host.gpus = Math.max(host.gpus, report.gpus());
        if (report.gpuModel() != null) {
            host.models.add(report.gpuModel());
        }
        heldHours.add(report.heldHours());
        report.overbookedBy().forEach(overbookedBy::add);
    }

    private static boolean mayBeOccupied(HostReport report) {
        return report.findings().contains(Finding.LABELLED)
                || report.findings().contains(Finding.IN_RECORDS)
                || !report.findings().contains(Finding.HAS_VALUES)
                || report.unheldHours() >= NOTABLE_HOURS;
    }

    /** Returns the hosts in order. Unless some samples found a job, none is known to have stood empty. */
    List<GpuNode> nodes() {
        boolean joined = hasLabels() || findings.containsKey(Finding.IN_RECORDS);
        List<GpuNode> nodes = new ArrayList<>();
        hosts.forEach((name, host) -> nodes.add(new GpuNode(
                name,
                host.gpus,
                host.models.isEmpty() ? null : host.models.last(),
                spans(host.seenDays),
                spans(joined ? host.occupiedDays : host.seenDays))));
        return nodes;
    }

    private static List<Span> spans(BitSet days) {
        List<Span> spans = new ArrayList<>();
        for (int first = days.nextSetBit(0); first >= 0; first = days.nextSetBit(days.nextClearBit(first))) {
            spans.add(new Span(first * DAY_MILLIS, days.nextClearBit(first) * DAY_MILLIS));
        }
        return spans;
    }

    private static Span days(LocalDate first, long count) {
        return new Span(first.toEpochDay() * DAY_MILLIS, (first.toEpochDay() + count) * DAY_MILLIS);
    }

    private Months when(Finding finding) {
        return findings.computeIfAbsent(finding, absent -> new Months());
    }

    @Override
    public void merge(JoinDiagnosis other) {
        other.findings.forEach((finding, months) -> when(finding).merge(months));
        unheldMonths.merge(other.unheldMonths);
        other.hostDaysByStep.forEach((step, count) -> hostDaysByStep.merge(step, count, Long::sum));
        dates.addAll(other.dates);
        other.hosts.forEach((name, theirs) -> {
            Host host = hosts.computeIfAbsent(name, absent -> new Host());
            host.findings.addAll(theirs.findings);
            host.unheldHours.add(theirs.unheldHours);
            host.months.merge(theirs.months);
            host.seenDays.or(theirs.seenDays);
            host.occupiedDays.or(theirs.occupiedDays);
            host.models.addAll(theirs.models);
            host.gpus = Math.max(host.gpus, theirs.gpus);
        });
        heldHours.add(other.heldHours);
        workByDate.putAll(other.workByDate);
        overbookedBy.merge(other.overbookedBy);
    }

    boolean hasLabels() {
        return findings.containsKey(Finding.LABELLED);
    }

    boolean hasDuration() {
        return !hostDaysByStep.isEmpty() || dates.size() > 1;
    }

    /** Returns the hosts that have series of an exporter that numbers GPUs within each job, in order. */
    List<String> jobExporterHosts() {
        return hosts.entrySet().stream()
                .filter(host -> host.getValue().findings.contains(Finding.NUMBERED_BY_JOB))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the work of each day that has samples; nothing where the {@link #reconciliation} is unknown. */
    List<DailyWork> work(SampleProblems problems) {
        return reconciliation(problems) == null
                ? List.of()
                : workByDate.values().stream().map(problems::corrected).toList();
    }

    /** Returns 0 if no series has two samples in a day. */
    int usualStepMillis() {
        return SampleSteps.median(hostDaysByStep);
    }

    List<Warning> warnings(Metric measure, boolean accounted) {
        if (!hasDuration()) {
            return List.of(JoinWarning.SINGLE_MOMENT.of(TelemetryCommands.OVER_TIME));
        }
        List<Warning> warnings = aboutMeasures(measure);
        if (findings.containsKey(Finding.SHARED_NODE)) {
            warnings.addAll(about(Finding.SHARED_NODE, JoinWarning.SHARED_NODE.of()));
        } else if (!hasLabels() && !accounted) {
            warnings.add(JoinWarning.NO_JOB_RECORDS.of());
        } else if (!hasLabels()
                && findings.containsKey(Finding.HAS_VALUES)
                && !findings.containsKey(Finding.JOINED_BY_NODE)) {
            warnings.add(JoinWarning.NO_JOB_MATCHES.of(
                    hostsWhere(host -> true).names(Message::host), dates.first(), dates.last()));
        }
        if (hasLabels() || findings.containsKey(Finding.JOINED_BY_NODE)) {
            // A host that did no work stood empty, which the assessment reports.
            Predicate<Host> unknown = host -> !host.occupiedDays.isEmpty()
                    && !host.findings.contains(Finding.LABELLED)
                    && !host.findings.contains(Finding.IN_RECORDS);
            Months months = new Months();
            hosts.values().stream().filter(unknown).forEach(host -> months.merge(host.months));
            warnings.addAll(months.dating(
                    JoinWarning.HOSTS_WITHOUT_JOBS.of(hostsWhere(unknown).named("host", Message::host))));
        }
        Message crowd = Message.join(
                ", ", overbookedBy.toList().stream().map(Message::job).toList());
        warnings.addAll(
                about(Finding.OVERBOOKED, JoinWarning.HOSTS_OVERBOOKED.of(hostsWith(Finding.OVERBOOKED), crowd)));
        warnings.addAll(aboutDays());
        return warnings;
    }

    /** Returns the warning for each month in which the finding holds. */
    private List<Warning> about(Finding finding, Warning warning) {
        return findings.getOrDefault(finding, new Months()).dating(warning);
    }

    private Message hostsWith(Finding finding) {
        return hostsWhere(host -> host.findings.contains(finding)).named("host", Message::host);
    }

    private Examples hostsWhere(Predicate<Host> concerned) {
        Examples found = new Examples();
        hosts.forEach((name, host) -> {
            if (concerned.test(host)) {
                found.add(name, host.unheldHours.value());
            }
        });
        return found;
    }

    private List<Warning> aboutDays() {
        WarningTally gaps = new WarningTally();
        for (String date : dates.headSet(dates.last())) {
            LocalDate first = LocalDate.parse(date).plusDays(1);
            long count = LocalDate.parse(dates.higher(date)).toEpochDay() - first.toEpochDay();
            if (count > 0) {
                Message gap = Message.text(first + (count > 1 ? " to " + first.plusDays(count - 1) : ""));
                gaps.add(days(first, count)
                        .dating(JoinWarning.TELEMETRY_GAP.of().times(count).example(gap)));
            }
        }
        return gaps.toList();
    }

    /** Warns of the metrics that are not read. Those that may be a utilization are named first. */
    static Optional<Warning> aboutUnread(Map<String, Long> seriesByMetric) {
        Examples metrics = new Examples();
        seriesByMetric.keySet().forEach(name -> metrics.add(name, MAYBE_UTILIZATION.test(name) ? 1 : 0));
        long series =
                seriesByMetric.values().stream().mapToLong(Long::longValue).sum();
        return metrics.any()
                ? Optional.of(JoinWarning.METRICS_NOT_READ.of(series, metrics.named("metric", Message::quoted)))
                : Optional.empty();
    }

    /** Returns null if no sample has both a value and a duration. */
    @Nullable
    Reconciliation reconciliation(SampleProblems problems) {
        if (hostDaysByStep.isEmpty() || !findings.containsKey(Finding.HAS_VALUES)) {
            return null;
        }
        ExactSum unheld = new ExactSum();
        hosts.values().forEach(host -> unheld.add(host.unheldHours));
        double attributed = Numbers.tidy(heldHours.value() - problems.leftOutHours.value());
        double rest = Numbers.tidy(unheld.value() + problems.leftOutHours.value());
        return new Reconciliation(attributed + rest, attributed, rest);
    }

    /** Warns of work without a job, unless there is very little. */
    List<Warning> aboutUnattributed(SampleProblems problems) {
        Reconciliation work = reconciliation(problems);
        if (work == null || work.gpuHoursNotAttributed() == 0) {
            return List.of();
        }
        double share = work.gpuHoursNotAttributed() / work.gpuHoursSeen();
        if (share < (work.gpuHoursNotAttributed() < NOTABLE_HOURS ? LARGE_SHARE : NOTABLE_SHARE)) {
            return List.of();
        }
        Examples working = new Examples();
        hosts.forEach((name, host) -> {
            double hours = host.unheldHours.value()
                    + problems.leftOutByHost.getOrDefault(name, new ExactSum()).value();
            if (Numbers.below(0, hours)) {
                working.add(name, hours);
            }
        });
        List<Message> where = new ArrayList<>();
        if (working.any()) {
            where.add(Message.of("on {}", working.named("host", Message::host)));
        }
        if (problems.leftOut.any()) {
            where.add(Message.of("under {}", problems.leftOut.named("label", Message::job)));
        }
        Months months = new Months();
        months.merge(unheldMonths);
        months.merge(problems.leftOutMonths);
        return months.dating(JoinWarning.WORK_WITHOUT_JOB.of(
                work.gpuHoursNotAttributed(), work.gpuHoursSeen(), Text.percent(share), Message.join(" and ", where)));
    }

    private List<Warning> aboutMeasures(Metric measure) {
        List<Warning> warnings = new ArrayList<>();
        String field = (measure == Metric.GPU_UTIL ? "DCGM_FI_DEV_" : "DCGM_FI_PROF_") + measure.name();
        String sliceField = measure == Metric.GPU_UTIL ? "DCGM_FI_PROF_GR_ENGINE_ACTIVE" : field;
        warnings.addAll(about(Finding.SLICE_WITHOUT_MEASURE, JoinWarning.MIG_UNMEASURED.of(sliceField)));
        warnings.addAll(about(
                Finding.SLICE_WITHOUT_SIZE, JoinWarning.MIG_SIZE_UNKNOWN.of(hostsWith(Finding.SLICE_WITHOUT_SIZE))));
        warnings.addAll(
                findings.containsKey(Finding.GPU_WITH_OTHER_MEASURE)
                        ? about(Finding.GPU_WITH_OTHER_MEASURE, JoinWarning.OTHER_MEASURE.of(field))
                        : about(Finding.GPU_WITHOUT_MEASURE, JoinWarning.NO_UTILIZATION_SERIES.of(field)));
        if (warnings.isEmpty() && !findings.containsKey(Finding.HAS_VALUES)) {
            warnings.add(JoinWarning.ALL_VALUES_DROPPED.of());
        }
        return warnings;
    }
}
