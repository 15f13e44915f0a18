package dev.headroom.store;

import dev.headroom.distributed.Records;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.Job;
import dev.headroom.model.Provenance;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** A trace, from raw files or from a store. The tables are made when they are first asked for. */
public interface TraceTables {
    Records<Job> jobs();

    /** The same without a cached copy, which costs more than a few passes save. */
    Records<Job> uncachedJobs();

    Records<Attempt> attempts();

    Records<Series> samples();

    /** Returns the samples of some UTC dates. */
    default Records<Series> samples(Set<String> dates) {
        return samples().filter(series -> dates.contains(series.date()));
    }

    /** The UTC dates that have samples. */
    Set<String> sampleDates();

    List<Capacity> capacity();

    Records<Reject> rejects();

    Provenance provenance();

    /** What was read, and must not be written over. */
    List<Path> files();
}
