package dev.headroom.ingest.files;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.core.Warning;
import dev.headroom.model.Attempt;
import dev.headroom.model.FileRole;
import dev.headroom.model.Reject;
import dev.headroom.model.SampleSink;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a parser puts what it finds. Every row must be read, rejected or skipped, once. */
public final class ParseOutput<T extends Record> {
    private static final int REJECT_TEXT_LENGTH = 16_384;
    private static final int METRIC_NAME_LENGTH = 100;

    private final String file;
    private final String fingerprint;
    private final FileRole role;
    private final Consumer<T> records;
    private final Consumer<Reject> rejects;
    private final SampleSink samples;
    private final List<Runnable> lastSteps = new ArrayList<>(0);
    private final SplitCounts tally = new SplitCounts();

    ParseOutput(
            String file,
            String fingerprint,
            FileRole role,
            Consumer<T> records,
            Consumer<Series> series,
            Consumer<Reject> rejects) {
        this.file = file;
        this.fingerprint = fingerprint;
        this.role = role;
        this.records = records;
        this.rejects = rejects;
        samples = new SampleSink(packed -> {
            if (tally.sampleDates.add(packed.date())) {
                tally.cover(new Span(packed.midnightMillis(), packed.midnightMillis() + Series.DAY_MILLIS));
            }
            series.accept(packed);
        });
    }

    /** For a pass that only {@linkplain InputFile#study studies} a file. */
    public static <T extends Record> ParseOutput<T> discarding() {
        return new ParseOutput<>("", "", FileRole.JOBS, item -> {}, series -> {}, reject -> {});
    }

    /** For a file in which every row counts, so that a reject refuses it. */
    public static ParseOutput<Reject> refusing(String file) {
        return new ParseOutput<>(file, "", FileRole.JOBS, item -> {}, series -> {}, reject -> {
            throw new InputException(file + ", line " + reject.line() + ": " + reject.reason());
        });
    }

    /** A row that gives one record. */
    public void row(T item) {
        countRow();
        emit(item);
    }

    /** A row that gives samples, or any number of records by {@link #emit}. */
    public void countRow() {
        tally.read++;
    }

    public void emit(T item) {
        Attempt attempt = item instanceof AttemptRow row ? row.attempt() : item instanceof Attempt own ? own : null;
        if (attempt != null) {
            tally.clusters.add(attempt.cluster());
        }
        tally.cover(item instanceof AttemptRow row ? row.span() : attempt == null ? null : Span.of(attempt));
        records.accept(item);
    }

    /** Samples go straight to the samples table. */
    public SampleSink samples() {
        return samples;
    }

    /** A row that cannot be read; {@code line} counts from the split's start. */
    public void reject(long line, String reason, String text) {
        Reject reject = new Reject(file, fingerprint, role, line, reason, Text.shorten(text, REJECT_TEXT_LENGTH));
        tally.rejected++;
        if (tally.firstRejects.size() < SplitCounts.REJECTS_KEPT) {
            tally.firstRejects.add(reject);
        }
        rejects.accept(reject);
    }

    /** A row that holds no data, for a fixed reason such as "header". */
    public void skip(String reason) {
        tally.skipped.merge(reason, 1L, Long::sum);
    }

    /** Names a series whose metric is not read. Its rows are skipped apart from this. */
    public void passOver(String metric, Object labels) {
        tally.passOver(Text.printable(Text.shorten(metric, METRIC_NAME_LENGTH)), labels.hashCode());
    }

    /** Telemetry values that were dropped without passing through {@link #samples}. */
    public void dropValues(long count) {
        tally.dropped += count;
    }

    /** Counts one case of a warning, which concerns the time of the whole file. */
    public void note(Warning warning) {
        tally.notes.add(warning);
    }

    /** Counts one case of a warning about one attempt, and so about its cluster and its time. */
    public void note(Warning warning, @Nullable Attempt attempt) {
        Span time = attempt == null ? null : Span.of(attempt);
        note(attempt == null || time == null ? warning : time.dating(warning).in(attempt.cluster()));
    }

    /** Sends a finding to {@link SplitParser#corrected}. */
    public void report(Serializable finding) {
        tally.reports.add(finding);
    }

    /** Returns how many rows were rejected or skipped so far, besides headers and blank lines. */
    public long irregularRows() {
        return tally.rejected
                + tally.skipped.entrySet().stream()
                        .filter(reason -> !Set.of("header", "blank").contains(reason.getKey()))
                        .mapToLong(Map.Entry::getValue)
                        .sum();
    }

    /** Rows that are in no file are known again by their content, in any order. */
    void identify(Object row) {
        tally.rowHashes += row.hashCode();
    }

    /** Runs a step after the split's last row, for a parser that emits totals. */
    public void beforeFinish(Runnable step) {
        lastSteps.add(step);
    }

    SplitCounts finish(long lines) {
        lastSteps.forEach(Runnable::run);
        samples.flush();
        tally.lines = lines;
        tally.samples = samples.samples();
        tally.dropped += samples.dropped();
        return tally;
    }
}
