package dev.headroom.analysis.assessment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.model.Job;
import dev.headroom.model.Measurement;
import dev.headroom.model.Run;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The hash of one job, behind {@code input_sha256} and the pseudonyms. Users keep those, so the fields, their order
 * and their bytes are frozen here: a field that a record gains later is not hashed.
 */
final class JobFingerprint {
    private static final List<String> STATES = List.of(("PENDING RUNNING COMPLETED FAILED OUT_OF_MEMORY BOOT_FAIL"
                    + " NODE_FAIL CANCELLED PREEMPTED TIMEOUT REQUEUED RESIZED UNKNOWN")
            .split(" "));
    private static final List<String> BASES = List.of("MEAN", "PEAK", "ASSUMED");
    private static final List<String> PATHS = List.of("CLAW", "DCGM", "K8S_METRICS", "SACCT", "TRACE");

    // ByteArrayOutputStream takes a lock for each byte.
    private byte[] bytes = new byte[256];
    private int size;

    private JobFingerprint() {}

    static byte[] of(Job job) {
        JobFingerprint out = new JobFingerprint();
        out.fields(job.cluster(), job.jobId(), job.occurrence(), job.rawId(), job.user(), job.account());
        out.fields(
                job.partition(),
                job.jobName(),
                job.release(),
                job.gpuModel(),
                job.inputLabels().size());
        job.inputLabels().forEach(label -> out.fields(label.name(), label.value()));
        out.fields(place(STATES, job.state()), job.gpuJob(), job.attempts(), job.submitTime(), job.eligibleTime());
        out.fields(job.startTime(), job.endTime(), job.runSeconds(), job.limitSeconds(), job.gpus(), job.gpuHours());
        out.fields(job.utilization(), place(BASES, job.basis()), job.runs().size());
        job.runs().forEach(out::run);
        return DigestUtils.sha256(Arrays.copyOf(out.bytes, out.size));
    }

    private void run(Run run) {
        fields(place(STATES, run.state()), run.submitTime(), run.startTime(), run.endTime(), run.seconds());
        fields(run.gpus(), run.cpus(), run.nodes(), run.nodeEnergyJoules(), run.mean(), run.peak());
    }

    private void measurement(Measurement found) {
        fields(place(PATHS, found.inputPath()), place(BASES, found.basis()), found.utilization(), found.capped());
        fields(found.sampled(), found.memoryShare(), found.measuredGpus(), found.idleGpus());
        fields(found.longestIdleSeconds(), found.meanWatts(), found.peakWatts(), found.sampleCoverage());
    }

    /** A constant that is added later goes by its name. */
    private static @Nullable Object place(List<String> frozen, @Nullable Enum<?> constant) {
        if (constant == null) {
            return null;
        }
        return frozen.contains(constant.name()) ? (Object) frozen.indexOf(constant.name()) : constant.name();
    }

    private void fields(@Nullable Object... values) {
        for (Object value : values) {
            write(value == null ? 0 : 1);
            if (value instanceof String text) {
                byte[] encoded = text.getBytes(UTF_8);
                zigzag(encoded.length);
                for (byte part : encoded) {
                    write(part);
                }
            } else if (value instanceof Boolean flag) {
                write(flag ? 1 : 0);
            } else if (value instanceof Double number) {
                zigzag(Long.reverseBytes(Double.doubleToLongBits(number)));
            } else if (value instanceof Instant time) {
                zigzag(1_000_000 * time.getEpochSecond() + time.getLong(ChronoField.MICRO_OF_SECOND));
            } else if (value instanceof Measurement found) {
                measurement(found);
            } else if (value != null) {
                zigzag((Integer) value);
            }
        }
    }

    private void zigzag(long value) {
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            write((int) rest | 0x80);
        }
        write((int) rest);
    }

    private void write(int value) {
        if (size == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size);
        }
        bytes[size++] = (byte) value;
    }
}
