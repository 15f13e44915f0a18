package dev.headroom.distributed;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Storage;
import dev.headroom.distributed.ParquetTable.Part;
import dev.headroom.distributed.SampleTable.DatedPart;
import dev.headroom.model.Series;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Divides a partition's series into files and row groups. The merged summary lists all the files. */
final class SampleWriter implements Summary<Series, SampleWriter> {
    private static final long serialVersionUID = 1L;
    private static final int GROUP_ROWS = 1 << 20;

    private final List<DatedPart> parts = new ArrayList<>();
    private final transient Storage storage;
    private final transient String root;
    private final transient TaskFunction<String, String> stemOf;
    private final transient TreeSet<String> dates = new TreeSet<>();
    private final transient List<Series> group = new ArrayList<>();
    private transient @Nullable OpenFile open;
    private transient int groupRows;
    private transient long rows;

    private record OpenFile(String name, String month, ParquetFile file, SampleGroupWriter writer) {}

    SampleWriter(Storage storage, String root, TaskFunction<String, String> stemOf) {
        this.storage = storage;
        this.root = root;
        this.stemOf = stemOf;
    }

    @Override
    public void add(Series series) {
        if (group.isEmpty()
                || groupRows >= GROUP_ROWS
                || !series.date().equals(group.get(0).date())) {
            Uncheck.accept(this::startGroup, series.date());
        }
        group.add(series);
        groupRows += series.size();
    }

    private void startGroup(String date) throws IOException {
        endGroup();
        String month = SampleTable.month(date);
        if (open == null || !(dates.contains(date) || (rows < SampleTable.FILE_ROWS && month.equals(open.month)))) {
            endFile();
            String name = ParquetTable.partName(stemOf.apply(month));
            ParquetFile file = new ParquetFile(storage, new Path(storage.path(root), name), SampleColumns.KEY);
            open = new OpenFile(name, month, file, new SampleGroupWriter(file));
        }
        dates.add(date);
    }

    private void endGroup() throws IOException {
        if (!group.isEmpty()) {
            requireNonNull(open).writer.write(group, groupRows);
            rows += groupRows;
            group.clear();
            groupRows = 0;
        }
    }

    private void endFile() throws IOException {
        if (open != null) {
            endGroup();
            open.writer.finish();
            parts.add(new DatedPart(new Part(open.name, open.file.getLength(), rows), List.copyOf(dates)));
            open = null;
            dates.clear();
            rows = 0;
        }
    }

    @Override
    public void endPartition() {
        Uncheck.run(this::endFile);
    }

    @Override
    public void merge(SampleWriter other) {
        parts.addAll(other.parts);
    }

    List<DatedPart> parts() {
        return List.copyOf(parts);
    }
}
