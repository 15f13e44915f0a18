package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.ParseRunner;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.model.Attempt;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a large delimited job table once. It guesses from the file's head how values are written, and its tasks gather
 * evidence from every row as they parse. The file is parsed again only if that evidence contradicts the guess.
 *
 * @param guess null if the head leaves the style open; the tasks then only gather evidence
 */
record GuessingParser(DelimitedLayout layout, @Nullable JobReader guess) implements SplitParser<Attempt> {

    /** What one split shows. */
    private static final class Findings implements Serializable {
        private static final long serialVersionUID = 1L;

        private final StyleDetector style = new StyleDetector();
        private DelimitedLayout.Shape shape = new DelimitedLayout.Shape();
        private long unreadableJobs;

        /** Whether each line is a job, a header or blank. Any other line may belong to a row that spans splits. */
        private boolean regular;
    }

    /** Returns this parser for a large delimited file. Any other file is studied on the driver first. */
    static SplitParser<Attempt> of(InputFile file, ParseRunner runner) {
        Settings settings = runner.settings();
        if (runner.hasSeveralSplits(file)
                && JobTableSource.layout(file, settings) instanceof DelimitedLayout layout
                && layout.table().headerLine() <= 1) {
            JobColumns.require(file.name(), layout.table().header().names());
            Findings head = file.studyHead(in -> new GuessingParser(layout, null).scan(in, ParseOutput.discarding()));
            if (head.regular) {
                return new GuessingParser(
                        layout, reader(head.style, layout, file, settings).orElse(null));
            }
        }
        return JobParser.of(file, settings);
    }

    /** Returns nothing where the evidence is ambiguous. */
    private static Optional<JobReader> reader(
            StyleDetector evidence, DelimitedLayout layout, InputFile file, Settings settings) {
        try {
            return Optional.of(
                    JobReader.of(evidence.style(file.name(), settings, layout.mayGroupWithPoints()), settings));
        } catch (InputException e) {
            return Optional.empty();
        }
    }

    @Override
    public void parse(SplitInput in, ParseOutput<Attempt> out) throws IOException {
        out.report(scan(in, out));
    }

    private Findings scan(SplitInput in, ParseOutput<Attempt> out) throws IOException {
        Findings found = new Findings();
        try {
            found.shape = layout.shape(in, out, job -> {
                found.style.add(job);
                try {
                    if (guess != null) {
                        guess.read(job, out);
                        layout.noteIfShort(job, out);
                    }
                } catch (BadRow e) {
                    found.unreadableJobs++;
                    throw e;
                }
            });
            found.regular = found.shape.hasPlainLines() && out.irregularRows() == found.unreadableJobs;
        } catch (InputException e) {
            // A split counts lines from its own start, so the driver finds the fault again and names its line.
        }
        return found;
    }

    @Override
    public Optional<SplitParser<Attempt>> corrected(InputFile file, Settings settings, List<Serializable> reports) {
        Findings all = new Findings();
        for (Serializable report : reports) {
            Findings split = (Findings) report;
            if (!split.regular) {
                return Optional.of(JobParser.of(file, settings));
            }
            all.shape.merge(split.shape);
            all.style.merge(split.style);
        }
        DelimitedLayout settled = layout.with(all.shape);
        JobParser parser = reader(all.style, layout, file, settings)
                .map(reader -> new JobParser(settled, reader))
                .orElseGet(() -> JobParser.of(file, settings));
        boolean right = parser.reader().equals(guess) && parser.splittable() && all.shape.fits(settled);
        return right ? Optional.empty() : Optional.of(parser);
    }
}
