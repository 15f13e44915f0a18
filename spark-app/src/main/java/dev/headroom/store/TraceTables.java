package dev.headroom.store;

import dev.headroom.core.Settings;
import dev.headroom.distributed.Records;
import dev.headroom.model.Attempt;
import dev.headroom.model.Capacity;
import dev.headroom.model.DailyWork;
import dev.headroom.model.GpuNode;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;
import dev.headroom.model.Provenance;
import dev.headroom.model.Reject;
import dev.headroom.model.Series;
import dev.headroom.model.Span;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** A trace, from raw files or from a store. The tables are made when they are first asked for. */
public interface TraceTables {
    Records<Job> jobs();

    /** Returns the jobs for a single pass, without caching them. A store never caches: its files are as quick to read. */
    default Records<Job> uncachedJobs() {
        return jobs();
    }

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

    /** The work in the samples, by day. */
    Records<DailyWork> work();

    /** Returns the nodes that the samples show. */
    List<GpuNode> nodes();

    /** Returns the provenance with the reconciliation of the settings' window. */
    default Provenance provenanceInWindow(Settings settings) {
        Provenance whole = provenance();
        JobSelection selection = JobSelection.of(settings, whole);
        if (whole.reconciliation() == null || !selection.windowed()) {
            return whole;
        }
        Span window = selection.window();
        return whole.withReconciliation(DailyWork.within(
                work().filter(day -> day.span().within(window).millis() > 0).collect(), window));
    }

    /** Returns the files that were read, which no result may overwrite. */
    List<Path> files();
}
