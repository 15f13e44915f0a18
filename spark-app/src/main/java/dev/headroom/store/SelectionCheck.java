package dev.headroom.store;

import dev.headroom.core.InputException;
import dev.headroom.core.Message;
import dev.headroom.core.TopList;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.Summary;
import dev.headroom.model.Job;
import dev.headroom.model.JobSelection;

/** Collects the clusters and partitions of the jobs, to refuse a filter that names none of them. */
public final class SelectionCheck implements Summary<Job, SelectionCheck> {
    private static final long serialVersionUID = 1L;
    private static final int NAMES_KEPT = 20;

    private final TopList<String> clusters = TopList.names(NAMES_KEPT);
    private final TopList<String> partitions = TopList.names(NAMES_KEPT);
    private final JobSelection selection;
    private boolean anySelected;
    private boolean anyOwned;

    private SelectionCheck(JobSelection selection) {
        this.selection = selection;
    }

    /** Takes a pass over the jobs only if a cluster, a partition or an owner is chosen. */
    public static void check(Records<Job> jobs, JobSelection selection) {
        if (selection.cluster() == null && selection.partition() == null && !selection.byOwner()) {
            return;
        }
        SelectionCheck found = jobs.summarize(() -> new SelectionCheck(selection));
        if (!found.anySelected && (selection.cluster() != null || selection.partition() != null)) {
            throw new InputException("no job is in that cluster or partition; the input has the clusters "
                    + found.clusters.toList() + " and the partitions " + found.partitions.toList());
        }
        if (!found.anyOwned && selection.byOwner()) {
            throw new InputException(
                    Message.of("no job passes {select.users} and {select.accounts}; names must be spelled as"
                            + " in the records, capitals included"));
        }
    }

    @Override
    public void add(Job job) {
        clusters.add(job.cluster());
        partitions.add(job.partition());
        anySelected |= selection.inPlace(job);
        anyOwned |= selection.inPlace(job) && selection.owned(job);
    }

    @Override
    public void merge(SelectionCheck other) {
        clusters.merge(other.clusters);
        partitions.merge(other.partitions);
        anySelected |= other.anySelected;
        anyOwned |= other.anyOwned;
    }
}
