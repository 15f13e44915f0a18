package dev.headroom.analysis.efficiency;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Numbers;
import dev.headroom.core.Text;
import dev.headroom.core.TopList;
import dev.headroom.distributed.KeyedSummaries;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Run;
import dev.headroom.result.GroupFigures;
import dev.headroom.result.JobScore;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The main figures by user, name, month and the like, from one shuffle. Only the rows that are shown reach the driver. */
final class Breakdowns {
    private static final List<Integer> SIZE_LIMITS = List.of(1, 4, 8, 32);
    private static final List<String> SIZES = List.of("up to 1", "2-4", "5-8", "9-32", "over 32");
    private static final int MOST_MONTHS_OF_A_JOB = 120;
    private static final Comparator<GroupFigures> LARGEST_FIRST = Comparator.comparingDouble(
                    GroupFigures::gpuHoursAllocated)
            .reversed()
            .thenComparing(GroupFigures::name);
    private static final Comparator<GroupFigures> MOST_WASTE_FIRST =
            Comparator.comparingDouble(GroupFigures::savingGpuHours).reversed().thenComparing(GroupFigures::name);

    private enum Dimension {
        USER,
        ACCOUNT,
        PARTITION,
        GPU_MODEL,
        JOB_NAME,
        CLUSTER,
        MONTH,
        SIZE
    }

    private static final Dimension[] DIMENSIONS = Dimension.values();

    /** A month goes by its number since the year 0, and is named once, at the end. */
    private record Group(Dimension dimension, String name, int month) {
        static Group of(YearMonth month) {
            return new Group(Dimension.MONTH, "", 12 * month.getYear() + month.getMonthValue() - 1);
        }

        String label() {
            return dimension == Dimension.MONTH
                    ? YearMonth.of(0, 1).plusMonths(month).toString()
                    : name;
        }
    }

    private record Membership(Group group, JobScore score, boolean fewSamples) {}

    private static final class Members implements Summary<Membership, Members> {
        private static final long serialVersionUID = 1L;

        private final GroupTotals wellSampled = new GroupTotals();

        /** The jobs that have too few samples to be named as wasters. Most groups have none. */
        private @Nullable GroupTotals others;

        @Override
        public void add(Membership membership) {
            (membership.fewSamples ? others() : wellSampled).add(membership.score);
        }

        private GroupTotals others() {
            others = others != null ? others : new GroupTotals();
            return others;
        }

        @Override
        public void merge(Members other) {
            wellSampled.merge(other.wellSampled);
            if (other.others != null) {
                others().merge(other.others);
            }
        }

        Line line(Group group) {
            GroupFigures shown = wellSampled.figures(group.label());
            return new Line(
                    group.dimension(),
                    others == null
                            ? shown
                            : new GroupTotals().merge(wellSampled).merge(others).figures(group.label()),
                    shown);
        }
    }

    /** {@code wellSampled} leaves out the jobs that have too few samples. */
    private record Line(Dimension dimension, GroupFigures figures, GroupFigures wellSampled) {}

    private final List<Line> lines;
    private final int top;
    private final int rows;

    private Breakdowns(KeyedSummaries<Group, Members> groups, AceSettings rules) {
        top = rules.top();
        rows = rules.breakdownRows();
        int kept = Math.max(top, rows);
        Records<Line> all = groups.flatMap(Line.class, (group, members) -> List.of(members.line(group)));
        Records<Line> leading = new Records<>(
                all.scope(),
                Line.class,
                all.rdd().mapPartitions(some -> leaders(some, kept).iterator()));
        lines = all.scope().describing("breakdowns", leading::collect);
    }

    /** {@code calendar} is false where times count from an arbitrary origin, so that months mean nothing. */
    static Supplier<Breakdowns> of(Pass pass, Records<ScoredJob> jobs, Scorer scorer, boolean calendar) {
        KeyedSummaries<Group, Members> groups = pass.summarizeBy(
                jobs.flatMap(Membership.class, job -> memberships(job, scorer, calendar)),
                Group.class,
                Membership::group,
                Members::new);
        return () -> new Breakdowns(groups, scorer.rules());
    }

    private static List<Membership> memberships(ScoredJob scored, Scorer scorer, boolean calendar) {
        Job job = scored.job();
        JobScore score = scored.score();
        boolean fewSamples = scorer.rules().rightsizing().tooFewSamples(score.sampleCoverage());
        List<Membership> memberships = new ArrayList<>();
        for (Dimension dimension : DIMENSIONS) {
            String name = switch (dimension) {
                case USER -> job.user();
                case ACCOUNT -> job.account();
                case PARTITION -> job.partition();
                case GPU_MODEL -> job.gpuModel();
                case JOB_NAME -> job.jobName();
                case CLUSTER -> job.cluster();
                case SIZE -> job.ran() ? size(job) : null;
                case MONTH -> null;
            };
            if (name != null) {
                memberships.add(new Membership(new Group(dimension, name, 0), score, fewSamples));
            }
        }
        if (calendar) {
            byMonth(job, score, scorer)
                    .forEach((month, part) -> memberships.add(new Membership(Group.of(month), part, fewSamples)));
        }
        return memberships;
    }

    private static String size(Job job) {
        int size = 0;
        while (size < SIZE_LIMITS.size() && Numbers.below(SIZE_LIMITS.get(size), job.gpus())) {
            size++;
        }
        return SIZES.get(size);
    }

    /** Each month is a window of its own, so its row is what --from and --to would give. */
    private static Map<YearMonth, JobScore> byMonth(Job job, JobScore whole, Scorer scorer) {
        Instant end = JobSelection.countedAt(job);
        if (end == null) {
            return Map.of();
        }
        JobSelection selection = scorer.selection();
        Instant start = end;
        for (Run run : job.runs()) {
            Instant own = JobSelection.startOf(run);
            start = own != null && own.isBefore(start) ? own : start;
        }
        YearMonth last = monthOf(end, selection.zone());
        YearMonth first = monthOf(start, selection.zone());
        if (!first.isBefore(last) || first.plusMonths(MOST_MONTHS_OF_A_JOB).isBefore(last)) {
            return Map.of(last, whole);
        }
        Map<YearMonth, JobScore> parts = new HashMap<>();
        for (YearMonth month = first; !month.isAfter(last); month = month.plusMonths(1)) {
            JobScore part = scorer.selecting(selection.within(month)).score(job);
            if (part.counted() || part.gpuHoursAllocated() > 0) {
                parts.put(month, part);
            }
        }
        return parts;
    }

    private static YearMonth monthOf(Instant time, ZoneId zone) {
        // ZoneOffset.getRules makes new rules at every call.
        ZoneOffset offset =
                zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(time);
        LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(time.getEpochSecond() + offset.getTotalSeconds(), 86_400));
        return YearMonth.of(day.getYear(), day.getMonth());
    }

    private static List<Line> leaders(Iterator<Line> all, int kept) {
        Map<Dimension, List<TopList<Line>>> leaders = new EnumMap<>(Dimension.class);
        for (Dimension dimension : Dimension.values()) {
            int most = dimension == Dimension.MONTH || dimension == Dimension.SIZE ? Integer.MAX_VALUE : kept;
            leaders.put(
                    dimension,
                    List.of(
                            new TopList<Line>(
                                    most, (first, second) -> LARGEST_FIRST.compare(first.figures, second.figures)),
                            new TopList<Line>(
                                    most,
                                    (first, second) ->
                                            MOST_WASTE_FIRST.compare(first.wellSampled, second.wellSampled))));
        }
        all.forEachRemaining(line -> requireNonNull(leaders.get(line.dimension)).forEach(top -> top.add(line)));
        return leaders.values().stream()
                .flatMap(List::stream)
                .flatMap(top -> top.toList().stream())
                .distinct()
                .toList();
    }

    private Stream<GroupFigures> of(Dimension dimension) {
        return lines.stream().filter(line -> line.dimension() == dimension).map(Line::figures);
    }

    List<GroupFigures> bySize() {
        return of(Dimension.SIZE)
                .sorted(Comparator.comparingInt(size -> SIZES.indexOf(size.name())))
                .toList();
    }

    Map<String, List<GroupFigures>> topWasters() {
        return Stream.of(Dimension.JOB_NAME, Dimension.USER, Dimension.ACCOUNT)
                .collect(Collectors.toMap(
                        Text::label,
                        dimension -> lines.stream()
                                .filter(line -> line.dimension() == dimension)
                                .map(Line::wellSampled)
                                .filter(group -> Numbers.below(0, group.savingGpuHours()))
                                .sorted(MOST_WASTE_FIRST)
                                .limit(top)
                                .toList()));
    }

    Map<String, List<GroupFigures>> tables() {
        return EnumSet.range(Dimension.USER, Dimension.MONTH).stream()
                .collect(Collectors.toMap(
                        Text::label,
                        dimension -> dimension == Dimension.MONTH
                                ? of(dimension)
                                        .sorted(Comparator.comparing(GroupFigures::name))
                                        .toList()
                                : of(dimension)
                                        .sorted(LARGEST_FIRST)
                                        .limit(rows)
                                        .toList()));
    }
}
