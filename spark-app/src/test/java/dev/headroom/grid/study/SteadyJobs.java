package dev.headroom.grid.study;

import java.time.LocalDateTime;

/** A job table of like jobs that arrive at a steady beat for ten days, so that answers can be worked out on paper. */
public final class SteadyJobs {
    /** Two horizons of three days, from 3 and 6 January, with few draws. */
    public static final String SETTINGS = """
            flex {
              capacity = 16
              horizon { days = 3, stride-days = 3, warm-up-days = 2, tail-days = 1 }
              calls { single = 12, counts = [4, 32], draws = 1 }
              firm.draws = 4
            }
            """;

    private static final LocalDateTime FIRST = LocalDateTime.of(2026, 1, 1, 0, 0);

    private final StringBuilder table = new StringBuilder("job_id,cluster,job_name,gpu_model,requested_gpus,used_gpus,"
            + "cpus,duration_minutes,state,submit_time,start_time\n");
    private int jobs;
    private int gpus = 4;
    private int waitHours;
    private String name = "train";

    SteadyJobs sized(int laterGpus) {
        gpus = laterGpus;
        return this;
    }

    SteadyJobs waiting(int hours) {
        waitHours = hours;
        return this;
    }

    SteadyJobs named(String laterName) {
        name = laterName;
        return this;
    }

    /** Each uses half of its H100s, and has 16 CPUs. */
    public SteadyJobs every(String cluster, int hours, int runHours) {
        for (int hour = 0; hour <= 240; hour += hours) {
            table.append("%s,%s,%s,H100,%s,%s,16,%s,COMPLETED,%s,%s\n"
                    .formatted(
                            ++jobs,
                            cluster,
                            name,
                            gpus,
                            gpus / 2,
                            60 * runHours,
                            FIRST.plusHours(hour),
                            FIRST.plusHours(hour + waitHours)));
        }
        return this;
    }

    @Override
    public String toString() {
        return table.toString();
    }
}
