package dev.headroom.tools.datasets;

import dev.headroom.analysis.assessment.DurationPercentiles;
import dev.headroom.analysis.efficiency.UtilizationSum;
import dev.headroom.core.Numbers;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.distributed.TaskFunction;
import dev.headroom.model.Job;
import dev.headroom.model.JobState;
import dev.headroom.result.Basis;
import dev.headroom.result.ValidationResult;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Other filters that could lie behind a published figure. The sets are fixed, and all are shown: to pick the one that
 * fits would prove nothing.
 */
final class AlternativeFilters implements Summary<AlternativeFilters.Measured, AlternativeFilters> {
    private static final long serialVersionUID = 1L;

    /** A job with a measurement, and the seconds that the filters on length look at. */
    record Measured(JobState state, double seconds, double utilization, double hoursRequested, double hoursUsed) {}

    private record Rule(String name, TaskFunction<Measured, Boolean> keeps) implements Serializable {}

    /** The jobs that one filter keeps. */
    private static final class KeptJobs implements Serializable {
        private static final long serialVersionUID = 1L;
        /** The median is published to four decimals. */
        private static final double PARTS = 10_000;

        private final UtilizationSum use = new UtilizationSum();
        private final DurationPercentiles spread = new DurationPercentiles();
        private long atZero;
        private long underMinute;
        private long underSixty;

        void add(Measured job) {
            use.add(job.utilization(), job.hoursRequested(), job.hoursUsed());
            spread.add(PARTS * job.utilization());
            atZero += job.utilization() == 0 ? 1 : 0;
            underMinute += job.seconds() < 60 ? 1 : 0;
            underSixty += Numbers.below(job.utilization(), 0.6) ? 1 : 0;
        }

        void merge(KeptJobs other) {
            use.merge(other.use);
            spread.merge(other.spread);
            atZero += other.atZero;
            underMinute += other.underMinute;
            underSixty += other.underSixty;
        }

        ValidationResult.Filter figures(String name) {
            double jobs = (double) use.figures().jobsAnalyzed();
            return new ValidationResult.Filter(
                    /* filter= */ name,
                    use.figures().jobsAnalyzed(),
                    use.figures().gpuEfficiencyScore(),
                    use.figures().gpuEfficiencyRate(),
                    use.figures().gpuHoursRequested(),
                    use.figures().gpuHoursUsed(),
                    /* medianUtilization= */ jobs == 0 ? null : spread.percentile(0.5) / PARTS,
                    /* zeroJobsPct= */ Numbers.ratio((double) atZero, jobs),
                    /* underMinuteJobsPct= */ Numbers.ratio((double) underMinute, jobs),
                    /* jobsUnderSixtyPct= */ underSixty);
        }
    }

    private final List<Rule> rules;
    private final List<KeptJobs> sums;

    private AlternativeFilters(List<Rule> rules) {
        this.rules = rules;
        sums = rules.stream().map(rule -> new KeptJobs()).toList();
    }

    /** Over the jobs that a recipe scores. The first filter keeps them all. */
    static List<ValidationResult.Filter> ofJobs(Records<Job> jobs) {
        return apply(jobs.flatMap(Measured.class, AlternativeFilters::measured), "ran", List.of(60, 300));
    }

    /** Over every job that has telemetry, whatever the scheduler says of its times. */
    static List<ValidationResult.Filter> ofTelemetry(Records<Measured> jobs) {
        return apply(jobs, "telemetry of", List.of(1, 2, 5, 30));
    }

    private static List<Measured> measured(Job job) {
        Double utilization = job.utilization();
        if (utilization == null || !job.gpuJob()) {
            return List.of();
        }
        double hours = job.measuredGpuHours(Basis.MEAN);
        return List.of(new Measured(job.state(), job.runSeconds(), utilization, hours, hours * utilization));
    }

    private static List<ValidationResult.Filter> apply(
            Records<Measured> jobs, String length, List<Integer> leastSeconds) {
        List<Rule> rules = new ArrayList<>();
        rules.add(new Rule("none", job -> true));
        for (int least : leastSeconds) {
            rules.add(new Rule(length + " " + least + " s or more", job -> job.seconds() >= least));
        }
        rules.add(new Rule("completed", job -> job.state() == JobState.COMPLETED));
        rules.add(new Rule(
                "completed or timed out", job -> job.state() == JobState.COMPLETED || job.state() == JobState.TIMEOUT));
        AlternativeFilters totals = jobs.summarize(() -> new AlternativeFilters(rules));
        return IntStream.range(0, rules.size())
                .mapToObj(rule -> totals.sums.get(rule).figures(rules.get(rule).name()))
                .toList();
    }

    @Override
    public void add(Measured job) {
        for (int rule = 0; rule < rules.size(); rule++) {
            if (rules.get(rule).keeps().apply(job)) {
                sums.get(rule).add(job);
            }
        }
    }

    @Override
    public void merge(AlternativeFilters other) {
        for (int rule = 0; rule < rules.size(); rule++) {
            sums.get(rule).merge(other.sums.get(rule));
        }
    }
}
