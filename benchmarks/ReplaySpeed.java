import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.replay.Replay;
import dev.headroom.grid.replay.ReplayJob;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.grid.replay.ReplayPool;
import dev.headroom.grid.replay.policy.EasyQueue;
import dev.headroom.grid.replay.policy.FifoQueue;
import dev.headroom.grid.replay.policy.FirstFitQueue;
import dev.headroom.grid.replay.policy.JobQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Times the engine alone on seeded jobs. Prints the scheduler, the load, and the seconds for a tenth and for all. */
public final class ReplaySpeed {
    private static final int JOBS = 1_000_000;
    private static final int POOLS = 10;
    private static final int GPUS_IN_POOL = 512;
    private static final int REPEATS = 7;

    private ReplaySpeed() {}

    private record Job(long submitMillis, long workMillis, long limitMillis, double size, int pool)
            implements ReplayJob {}

    private static ReplayPool<Job> pool(String scheduler) {
        JobQueue<Job> queue = switch (scheduler) {
            case "fifo" -> new FifoQueue<>();
            case "easy" -> new EasyQueue<>();
            default -> new FirstFitQueue<>();
        };
        return new ReplayPool<>(StepCurve.constant(GPUS_IN_POOL), queue);
    }

    /** Sizes from 1 to 256, most of them small, and run times from a minute to two days. */
    private static List<Job> jobs(double load) {
        Random random = new Random(1);
        double[] sizes =
                random.doubles(JOBS).map(u -> 1 << (int) (9 * u * u * u)).toArray();
        double[] works =
                random.doubles(JOBS).map(u -> 60_000 * Math.pow(2880, u)).toArray();
        double gap = Arrays.stream(sizes).average().orElseThrow()
                * Arrays.stream(works).average().orElseThrow()
                / (POOLS * GPUS_IN_POOL)
                / load;
        List<Job> jobs = new ArrayList<>();
        long submit = 0;
        for (int i = 0; i < JOBS; i++) {
            submit += (long) (gap * random.nextExponential());
            jobs.add(new Job(
                    submit,
                    (long) works[i],
                    (long) (works[i] * (1 + 4 * random.nextDouble())),
                    sizes[i],
                    random.nextInt(POOLS)));
        }
        return jobs;
    }

    private static double seconds(List<Job> jobs, String scheduler) {
        long[] ended = {0};
        long before = System.nanoTime();
        Replay<Job> replay =
                new Replay<>(Stream.generate(() -> pool(scheduler)).limit(POOLS).toList(), new ReplayListener<>() {
                    @Override
                    public void ended(Job job, long start, long end) {
                        ended[0] += end - start == job.workMillis() ? 1 : 0;
                    }
                });
        jobs.forEach(replay::submit);
        replay.finish();
        if (ended[0] != jobs.size()) {
            throw new IllegalStateException("not every job did its work");
        }
        return (System.nanoTime() - before) / 1e9;
    }

    public static void main(String[] arguments) {
        // At the higher load the queue grows without end.
        for (double load : new double[] {0.9, 1.2}) {
            List<Job> jobs = jobs(load);
            for (String scheduler : List.of("fifo", "easy", "first-fit")) {
                double tenth = Double.MAX_VALUE;
                double all = Double.MAX_VALUE;
                for (int repeat = 0; repeat < REPEATS; repeat++) {
                    all = Math.min(all, seconds(jobs, scheduler));
                    // One tenth alone is over too soon to time well.
                    double tenths = 0;
                    for (int from = 0; from < JOBS; from += JOBS / 10) {
                        tenths += seconds(jobs.subList(from, from + JOBS / 10), scheduler);
                    }
                    tenth = Math.min(tenth, tenths / 10);
                }
                System.out.println(scheduler + " " + load + " " + tenth + " " + all);
            }
        }
    }
}
