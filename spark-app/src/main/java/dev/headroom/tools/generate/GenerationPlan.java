package dev.headroom.tools.generate;

import dev.headroom.core.InputException;
import java.time.LocalDate;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What to generate. The same plan always gives the same bytes. */
public record GenerationPlan(TraceLayout layout, long jobs, int days, long seed, Set<Option> options) {
    private static final long MOST_JOBS = 1_000_000_000;
    private static final int MOST_DAYS = 20_000;
    private static final int MOST_MACHINES = 1_000_000;

    /** A variation that only some layouts have. */
    public enum Option {
        /** Philly's telemetry by time, not by machine. */
        TIME_ORDER("--order time", "philly"),
        /** DCGM series beside a sacct export. */
        DCGM("--dcgm", "sacct"),
        /** Packed as the real trace is published. */
        ARCHIVE("--archive", "philly, helios, alibaba-pai, swf");

        private final String flag;
        private final String sources;

        Option(String flag, String sources) {
            this.flag = flag;
            this.sources = sources;
        }
    }

    public GenerationPlan {
        options = Set.copyOf(options);
        requireWithin("jobs", jobs, MOST_JOBS);
        requireWithin("days", days, MOST_DAYS);
        if (layout.shape().machinesFor(jobs, days) > MOST_MACHINES) {
            throw new InputException("cannot generate " + jobs + " jobs in " + days
                    + " days: they would need over a million machines; give more --days");
        }
        for (Option option : Option.values()) {
            if (options.contains(option) && !Set.of(option.sources.split(", ")).contains(layout.source())) {
                throw new InputException(option.flag + " is for " + option.sources + ", not " + layout.source());
            }
        }
    }

    /** That many jobs, on as many machines as keep the usual load; over the usual length unless days are given. */
    public static GenerationPlan ofJobs(
            TraceLayout layout, long jobs, @Nullable Integer days, long seed, Set<Option> options) {
        return new GenerationPlan(layout, jobs, days == null ? layout.shape().daysFor(jobs) : days, seed, options);
    }

    /** That share of the full size. More days add jobs and leave the cluster and its load as they are. */
    public static GenerationPlan ofScale(
            TraceLayout layout, double scale, @Nullable Integer days, long seed, Set<Option> options) {
        if (!(scale > 0)) {
            throw new InputException("--scale must be above 0, not " + scale);
        }
        ClusterShape shape = layout.shape();
        double length = days == null ? 1 : (double) days / shape.days();
        return ofJobs(layout, Math.max(1, Math.round(shape.jobs() * scale * length)), days, seed, options);
    }

    private static void requireWithin(String name, long value, long most) {
        if (value < 1 || value > most) {
            throw new InputException("the number of " + name + " must be from 1 to " + most + ", not " + value);
        }
    }

    boolean has(Option option) {
        return options.contains(option);
    }

    int machines() {
        return layout.shape().machinesFor(jobs, days);
    }

    LocalDate firstDay() {
        return layout.firstDay(days);
    }

    /** The Unix time of the model's second 0. */
    long origin() {
        return firstDay().toEpochDay() * Arrivals.DAY_SECONDS;
    }

    /** Queues the plan's jobs for these resources, and hands over each as it starts. */
    void play(ResourcePool resources, Consumer<SyntheticRun> consumer) {
        Workload workload = Workload.of(layout.shape(), jobs, firstDay(), days, resources.slots(), seed);
        BackfillQueue.play(workload, resources, consumer);
    }
}
