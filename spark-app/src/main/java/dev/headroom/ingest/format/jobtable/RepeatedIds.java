package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.Warning;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.TableHeader;
import dev.headroom.model.Attempt;
import dev.headroom.model.Label;
import dev.headroom.model.Measurement;
import dev.headroom.model.RepeatedRecords;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each row an id from its values, and warns of rows that share a job id. */
final class RepeatedIds {
    private static final long FNV_PRIME = 0x100000001b3L;

    private long digest = 0xcbf29ce484222325L;

    private RepeatedIds() {}

    /** The same for the same values, in whichever file and form they come. Stores hold it, so it must never change. */
    static String digest(Attempt row) {
        RepeatedIds all = new RepeatedIds();
        for (String text : Arrays.asList(
                row.state().name(),
                row.user(),
                row.account(),
                row.partition(),
                row.jobName(),
                row.release(),
                row.gpuModel())) {
            all.addText(text);
        }
        for (Double number : Arrays.asList(row.gpus(), row.runSeconds(), row.limitSeconds(), row.cpus(), row.nodes())) {
            all.addNumber(number);
        }
        for (Instant time : Arrays.asList(row.submitTime(), row.eligibleTime(), row.startTime(), row.endTime())) {
            all.add(time == null ? Long.MIN_VALUE : time.toEpochMilli());
        }
        for (Measurement found : row.measurements()) {
            all.addNumber(found.utilization());
            all.addNumber(found.memoryShare());
            all.addNumber(found.meanWatts());
        }
        for (Label label : row.labels()) {
            all.addText(TableHeader.normalise(label.name()));
            all.addText(label.value());
        }
        return Long.toHexString(all.digest);
    }

    private void addText(@Nullable String text) {
        for (int i = 0; text != null && i < text.length(); i++) {
            add(text.charAt(i));
        }
        add(-1);
    }

    private void addNumber(@Nullable Double number) {
        add(number == null ? -1 : Double.doubleToLongBits(number));
    }

    /** The rotation carries a double's high bits into the low ones. */
    private void add(long value) {
        digest = Long.rotateLeft((digest ^ value) * FNV_PRIME, 29);
    }

    /** Counts the repeats among the rows of one id. The join merges them, as it does those of earlier ingests. */
    static void note(List<Attempt> rows, Consumer<Warning> note) {
        Set<String> digests = new HashSet<>();
        for (Attempt row : rows) {
            if (!digests.add(row.attemptId())) {
                note.accept(JobTableWarning.TABLE_REPEATED_ROWS.of());
            }
        }
        if (digests.size() > 1 && !Cells.isRounded(rows.get(0).jobId())) {
            boolean oneJob = RepeatedRecords.merged(rows).size() == 1;
            note.accept((oneJob ? JobTableWarning.TABLE_MERGED_ROWS : JobTableWarning.TABLE_REPEATED_IDS).of());
        }
    }
}
