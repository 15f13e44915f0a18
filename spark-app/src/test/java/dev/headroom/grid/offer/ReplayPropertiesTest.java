package dev.headroom.grid.offer;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.Settings;
import dev.headroom.fleet.StepCurve;
import dev.headroom.grid.replay.Promise;
import dev.headroom.grid.replay.Replay;
import dev.headroom.grid.replay.ReplayListener;
import dev.headroom.grid.replay.policy.Throttle;
import dev.headroom.grid.workload.CallSource;
import dev.headroom.grid.workload.SheddablePower;
import dev.headroom.model.Span;
import dev.headroom.result.Simulation.Scheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random clusters, jobs and calls, each checked against the rules from what the replay put out. */
class ReplayPropertiesTest {
    private static final long SECOND = 1000;
    private static final long HOUR = 3600 * SECOND;
    private static final long CALL = 900 * SECOND;
    private static final long PAUSE_COST = 90 * SECOND;
    private static final int CAPACITY = 32;
    private static final int ROUNDS = 60;

    private record Loss(String job, Throttle throttle, Span span) {}

    private static final class Log implements ReplayListener<SimulatedJob> {
        final Map<String, Span> runs = new TreeMap<>();
        final List<Loss> losses = new ArrayList<>();
        final List<Double> delivered = new ArrayList<>();

        @Override
        public void ended(SimulatedJob job, long start, long end) {
            assertThat(runs.put(job.run().jobId(), new Span(start, end))).isNull();
        }

        @Override
        public void heldBack(SimulatedJob job, Throttle throttle, Span span) {
            losses.add(new Loss(job.run().jobId(), throttle, span));
        }

        @Override
        public void answered(Span call, double before, double highest) {
            delivered.add(before - highest);
        }

        List<Loss> lossesOf(QueuedRun run) {
            return losses.stream().filter(loss -> loss.job.equals(run.jobId())).toList();
        }
    }

    static ReplayTerms terms(Scheduler scheduler, boolean kilowatts, double... sizes) {
        return new ReplayTerms(
                Collections.nCopies(sizes.length, scheduler),
                Arrays.stream(sizes).mapToObj(StepCurve::constant).toList(),
                24 * HOUR,
                new Promise(0.05, PAUSE_COST, 0),
                CALL,
                kilowatts,
                true,
                kilowatts,
                SimulationSettings.of(Settings.defaults()).curves(),
                new Span(Long.MIN_VALUE, Long.MAX_VALUE));
    }

    /** On V100s that draw 200 W, of which 45 W are idle power. */
    static QueuedRun run(int id, long submit, long work, Long limit, double size, boolean pausable) {
        return run(id, 0, submit, work, limit, size, pausable);
    }

    static QueuedRun run(int id, int pool, long submit, long work, Long limit, double size, boolean pausable) {
        return new QueuedRun(
                "j" + id,
                1,
                pool,
                null,
                submit,
                work,
                limit,
                null,
                size,
                pausable,
                false,
                new QueuedRun.Power(0.155 * size, 0.045 * size, 0.045 * size, "v100", SheddablePower.Origin.MEASURED),
                new RunSlack(size, size, null));
    }

    private static List<QueuedRun> jobs(Random random, int pools) {
        List<QueuedRun> jobs = new ArrayList<>();
        long submit = 0;
        for (int id = 0; id < 120; id++) {
            // Coarse times make ends, starts and calls coincide.
            submit += random.nextInt(16) * 300 * SECOND;
            long work = (1 + random.nextInt(random.nextBoolean() ? 12 : 250)) * 300 * SECOND;
            Long limit = random.nextInt(8) == 0 ? null : (Long) (work + random.nextInt(8) * HOUR);
            jobs.add(run(
                    id, random.nextInt(pools), submit, work, limit, 1 << random.nextInt(4), random.nextInt(10) > 0));
        }
        return jobs;
    }

    /** Some are released early, and some outlast their longest length. */
    private static List<Span> calls(Random random) {
        return CallSource.merged(Stream.generate(() -> random.nextInt(900) * 300 * SECOND)
                .limit(25)
                .map(start -> new Span(start, start + (1 + random.nextInt(5)) * 300 * SECOND))
                .toList());
    }

    private static Log replay(ReplayTerms terms, List<QueuedRun> jobs, List<Span> calls, double commitment) {
        Log log = new Log();
        Replay<SimulatedJob> replay = terms.replay(calls, commitment, log);
        jobs.forEach(run -> replay.submit(terms.job(new QueuedRun.Placed(run, null))));
        replay.finish();
        return log;
    }

    private static ReplayTerms termsOfRound(int round) {
        double[] sizes = round % 2 == 0 ? new double[] {CAPACITY} : new double[] {8, 12, 24};
        return terms(Scheduler.values()[round % 3], round % 4 > 1, sizes);
    }

    private static double commitment(ReplayTerms terms, Random random) {
        return (1 + random.nextInt(16)) * (terms.kilowatts() ? 0.155 : 1);
    }

    @Test
    void capacityWorkAndThePromiseAreKeptAndCallsAreJudgedTruly() {
        Set<String> seen = new HashSet<>();
        for (int round = 0; round < ROUNDS; round++) {
            Random random = new Random(round);
            ReplayTerms terms = termsOfRound(round);
            List<QueuedRun> jobs = jobs(random, terms.sizes().size());
            List<Span> calls = calls(random);
            double commitment = commitment(terms, random);
            Log log = replay(terms, jobs, calls, commitment);

            assertThat(log.runs).hasSameSizeAs(jobs);
            for (QueuedRun job : jobs) {
                checkWork(job, log, calls);
                long start = log.runs.get(job.jobId()).from();
                assertThat(jobs.stream()
                                .filter(other ->
                                        other.pool() == job.pool() && holds(log.runs.get(other.jobId()), start))
                                .mapToDouble(QueuedRun::size)
                                .sum())
                        .isLessThanOrEqualTo(terms.sizes().get(job.pool()).max());
            }
            if (terms.schedulers().get(0) == Scheduler.FIFO) {
                assertThat(jobs.stream()
                                .filter(job -> job.pool() == 0)
                                .map(job -> log.runs.get(job.jobId()).from()))
                        .isSorted();
            }
            for (int index = 0; index < calls.size(); index++) {
                double delivered = delivered(terms, jobs, log, calls.get(index));
                assertThat(log.delivered.get(index)).isCloseTo(delivered, within(1e-9));
                seen.add(delivered >= commitment - 1e-9 ? "met" : "missed");
            }
            log.losses.forEach(loss -> seen.add(loss.throttle.pauses() ? "pause" : "cap"));
        }
        assertThat(seen).containsExactlyInAnyOrder("met", "missed", "pause", "cap");
    }

    private static void checkWork(QueuedRun job, Log log, List<Span> calls) {
        Span run = log.runs.get(job.jobId());
        double lost = 0;
        long free = run.from();
        for (Loss loss : log.lossesOf(job)) {
            assertThat(job.pausable()).isTrue();
            assertThat(loss.span.from()).isGreaterThanOrEqualTo(free);
            assertThat(calls).anyMatch(call -> Answers.inside(loss.span, call));
            double done = loss.span.from() - run.from() - lost;
            lost += loss.span.millis() * (1 - loss.throttle.speed()) + (loss.throttle.pauses() ? PAUSE_COST : 0);
            // The clock counts milliseconds, so each cap may round by half of one.
            assertThat(lost).isLessThanOrEqualTo(0.05 * done + log.lossesOf(job).size());
            free = loss.span.to();
        }
        boolean capped = log.lossesOf(job).stream().anyMatch(loss -> !loss.throttle.pauses());
        assertThat(run.from()).isGreaterThanOrEqualTo(job.submitMillis());
        assertThat(run.millis() - lost)
                .isCloseTo(
                        job.workMillis(),
                        within(capped ? 1.0 + log.lossesOf(job).size() : 0));
    }

    private static boolean holds(Span span, long time) {
        return span.from() <= time && time < span.to();
    }

    private static double delivered(ReplayTerms terms, List<QueuedRun> jobs, Log log, Span call) {
        LongToDoubleFunction load = time -> jobs.stream()
                .filter(job -> holds(log.runs.get(job.jobId()), time))
                .mapToDouble(job -> {
                    Throttle throttle = log.losses.stream()
                            .filter(loss -> holds(loss.span, time) && loss.job.equals(job.jobId()))
                            .map(Loss::throttle)
                            .findAny()
                            .orElse(Throttle.NONE);
                    double each = terms.kilowatts() ? 0.2 * throttle.powerShare() - 0.045 : 1;
                    return throttle.pauses() ? 0 : each * job.size();
                })
                .sum();
        double highest = Stream.concat(
                        log.runs.values().stream(), log.losses.stream().map(Loss::span))
                .flatMap(span -> Stream.of(span.from(), span.to(), call.from()))
                .filter(time -> holds(call, time))
                .distinct()
                .mapToDouble(load::applyAsDouble)
                .max()
                .orElseThrow();
        return load.applyAsDouble(call.from() - 1) - highest;
    }

    @Test
    void aChangeToTheFutureMovesNothingInThePast() {
        for (int round = 0; round < ROUNDS; round++) {
            Random random = new Random(round);
            ReplayTerms terms = termsOfRound(round);
            List<QueuedRun> jobs = jobs(random, terms.sizes().size());
            List<Span> calls = calls(random);
            double commitment = commitment(terms, random);
            Log log = replay(terms, jobs, calls, commitment);
            // In the middle of a call, whose release is part of the future.
            long now = calls.get(calls.size() / 2).from() + 200 * SECOND;

            List<QueuedRun> otherJobs = new ArrayList<>();
            for (int id = 0; id < jobs.size() && jobs.get(id).submitMillis() <= now; id++) {
                QueuedRun job = jobs.get(id);
                long longer = job.limitMillis() == null ? job.workMillis() + 99 * HOUR : job.limitMillis();
                boolean over = log.runs.get(job.jobId()).to() <= now;
                otherJobs.add(
                        over
                                ? job
                                : run(
                                        id,
                                        job.pool(),
                                        job.submitMillis(),
                                        longer,
                                        job.limitMillis(),
                                        job.size(),
                                        job.pausable()));
            }
            otherJobs.add(run(999, now + 1, HOUR, HOUR, 8, true));
            List<Span> otherCalls = calls.stream()
                    .filter(call -> call.from() < now)
                    .map(call -> new Span(call.from(), Math.min(call.to(), now + 1)))
                    .toList();

            assertThat(past(replay(terms, otherJobs, otherCalls, commitment), now))
                    .isEqualTo(past(log, now));
        }
    }

    private static Set<String> past(Log log, long now) {
        Set<String> decisions = new TreeSet<>();
        log.runs.forEach((job, run) -> decisions.add(run.from() < now ? job + " starts at " + run.from() : ""));
        log.losses.stream()
                .filter(loss -> loss.span.from() < now)
                .forEach(loss -> decisions.add(
                        loss.job + loss.throttle + loss.span.from() + " to " + Math.min(now, loss.span.to())));
        return decisions;
    }

    @Test
    void eachPoolAgreesWithAPlainReadingOfItsSchedulersRule() {
        for (int round = 0; round < ROUNDS; round++) {
            List<QueuedRun> jobs = jobs(new Random(round), 2);
            ReplayTerms terms = terms(Scheduler.EASY, false, 12, 9).under(List.of(Scheduler.EASY, Scheduler.FIRST_FIT));
            Map<String, Long> starts = new HashMap<>();
            RunQueue.withQuietStarts(
                            jobs.stream()
                                    .map(run -> new QueuedRun.Placed(run, null))
                                    .iterator(),
                            terms)
                    .forEachRemaining(placed -> starts.put(placed.run().jobId(), placed.quietStartMillis()));

            Map<String, Long> plain =
                    plainStarts(jobs.stream().filter(job -> job.pool() == 0).toList(), 12, true);
            plain.putAll(
                    plainStarts(jobs.stream().filter(job -> job.pool() == 1).toList(), 9, false));
            assertThat(starts).isEqualTo(plain);
        }
    }

    /** EASY, or without its reservation first-fit. */
    private static Map<String, Long> plainStarts(List<QueuedRun> jobs, double capacity, boolean reserves) {
        Map<String, Long> starts = new HashMap<>();
        ToLongFunction<QueuedRun> limit = job -> requireNonNullElse(job.limitMillis(), 24 * HOUR);
        TreeSet<Long> instants =
                jobs.stream().map(QueuedRun::submitMillis).collect(Collectors.toCollection(TreeSet::new));
        List<QueuedRun> running = new ArrayList<>();
        while (!instants.isEmpty()) {
            long now = instants.pollFirst();
            running.removeIf(job -> starts.get(job.jobId()) + job.workMillis() <= now);
            ToLongFunction<QueuedRun> plannedEnd =
                    job -> starts.getOrDefault(job.jobId(), now) + limit.applyAsLong(job);
            LongToDoubleFunction freeAt = time -> capacity
                    - running.stream()
                            .filter(job -> plannedEnd.applyAsLong(job) > time)
                            .mapToDouble(QueuedRun::size)
                            .sum();
            QueuedRun head = null;
            long reserved = 0;
            for (QueuedRun job : jobs) {
                if (job.submitMillis() > now || starts.containsKey(job.jobId())) {
                    continue;
                }
                boolean fits = job.size() <= freeAt.applyAsDouble(now);
                if (reserves && head == null && !fits) {
                    head = job;
                    reserved = running.stream()
                            .mapToLong(plannedEnd)
                            .filter(time -> freeAt.applyAsDouble(time) >= job.size())
                            .min()
                            .orElseThrow();
                } else if (fits
                        && (head == null
                                || plannedEnd.applyAsLong(job) <= reserved
                                || job.size() <= freeAt.applyAsDouble(reserved) - head.size())) {
                    starts.put(job.jobId(), now);
                    running.add(job);
                    instants.add(now + job.workMillis());
                }
            }
        }
        return starts;
    }

    @Test
    void jobsThatCannotLastACallTakeTurns() {
        // After four hours each may lose 720 s: a pause of 630 s.
        List<QueuedRun> jobs = List.of(run(1, 0, 9 * HOUR, null, 4, true), run(2, 0, 9 * HOUR, null, 4, true));
        Log log = replay(terms(Scheduler.FIFO, false, 8), jobs, List.of(new Span(4 * HOUR, 4 * HOUR + CALL)), 4);

        assertThat(log.delivered).containsExactly(4.0);
        assertThat(log.losses).extracting(loss -> loss.span.millis() / SECOND).containsExactly(630L, 270L);
    }

    @Test
    void noAllowanceIsSpentOnOvershootOrOnACallThatIsLost() {
        List<QueuedRun> jobs = List.of(run(1, 0, 99 * HOUR, null, 16, true), run(2, 0, 99 * HOUR, null, 2, true));
        List<Span> call = List.of(new Span(9 * HOUR, 9 * HOUR + CALL));

        assertThat(replay(terms(Scheduler.FIFO, false, 32), jobs, call, 2).losses)
                .extracting(Loss::job)
                .containsExactly("j2");
        assertThat(replay(terms(Scheduler.FIFO, false, 32), jobs, call, 19).losses)
                .isEmpty();
    }

    @Test
    void aJobTooYoungToPauseIsCapped() {
        // After an hour it may lose 180 s, and 15 minutes at 150 W cost it 91 s and save 4 x 63.6 W.
        Log log = replay(
                terms(Scheduler.FIFO, true, 4),
                List.of(run(1, 0, 2 * HOUR, null, 4, true)),
                List.of(new Span(HOUR, HOUR + CALL)),
                0.25);

        assertThat(log.losses).extracting(loss -> loss.throttle.capWatts()).containsExactly(150.0);
        assertThat(log.delivered.get(0)).isCloseTo(0.2544, within(1e-9));
        assertThat(log.runs.get("j1").to()).isEqualTo(2 * HOUR + 90_900);
    }
}
