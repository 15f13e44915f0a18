package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.files.SplitParser;
import dev.headroom.model.Attempt;
import java.io.IOException;
import java.util.Set;

/** Reads the jobs in one file. */
record JobParser(JobTableLayout layout, JobReader reader) implements SplitParser<Attempt> {

    /** Reads the whole file once, to settle how it is written. */
    static JobParser of(InputFile file, Settings settings) {
        JobTableLayout layout = JobTableSource.layout(file, settings);
        StyleDetector evidence = new StyleDetector();
        JobTableLayout studied = file.study(in -> layout.study(in, evidence::add));
        ValueStyle style = evidence.style(file.name(), settings, layout.mayGroupWithPoints());
        return new JobParser(studied, JobReader.of(style, settings));
    }

    /** Rows with rounded ids are told apart by their lines, which a split does not know. */
    @Override
    public boolean splittable() {
        return layout.splittable() && !reader.style().roundedIds();
    }

    @Override
    public Set<String> jsonArrays() {
        return layout.jsonArrays();
    }

    @Override
    public void parse(SplitInput in, ParseOutput<Attempt> out) throws IOException {
        layout.scan(in, out, job -> reader.read(job, out));
    }
}
