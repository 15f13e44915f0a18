package dev.headroom.trace;

import dev.headroom.table.Records;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** A trace, from raw files or from a store. The tables are made when they are first asked for. */
public interface Tables {
    Records<Job> jobs();

    Records<Attempt> attempts();

    Records<Series> samples();

    /** The UTC dates that have samples. */
    Set<String> sampleDates();

    List<Capacity> capacity();

    Records<Reject> rejects();

    Provenance provenance();

    /** What was read, and must not be written over. */
    List<Path> files();
}
