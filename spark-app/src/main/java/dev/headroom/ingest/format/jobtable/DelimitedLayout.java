package dev.headroom.ingest.format.jobtable;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.InputFile;
import dev.headroom.ingest.files.ParseOutput;
import dev.headroom.ingest.files.SplitInput;
import dev.headroom.ingest.text.BadRow;
import dev.headroom.ingest.text.Cells;
import dev.headroom.ingest.text.DelimitedTable;
import dev.headroom.ingest.text.TableRow;
import dev.headroom.ingest.text.TextSettings;
import dev.headroom.model.JobState;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A job table as CSV or its kin, with whatever people leave around the jobs.
 *
 * @param usualWidth more than the header's where every row ends in spare delimiters
 * @param hashedIds whether every row starts with #, which then marks no comment
 */
record DelimitedLayout(DelimitedTable table, int usualWidth, boolean hashedIds) implements JobTableLayout {
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)(?:(?:grand|sub)[- ]?)?(?:totals?|totale|totaal|sum|summe|somme"
                    + "|gesamt(?:summe|ergebnis)?|average|avg|mean|median|mittelwert|moyenne|итого|всего|合计|合計|总计|합계)(?:[ :(].{0,40})?");
    private static final Pattern OTHER_UNIT =
            Pattern.compile("(?i)[(\\[]?(?:h|hrs?|hours?|s|secs?|seconds?|ms|days?|%|percent)[)\\]]?");

    /** From the file's header, or from the columns that the user named. */
    static Optional<JobTableLayout> find(InputFile file, Settings settings, int leastColumns) {
        Optional<DelimitedTable> own = DelimitedTable.find(
                file, settings, header -> new JobColumns(header.names()).resemblance(), leastColumns);
        Optional<DelimitedTable> named = Optional.of(TextSettings.of(settings).columns())
                .filter(names -> new JobColumns(names).resemblance() >= leastColumns)
                .map(names -> DelimitedTable.headerless(file, settings, names));
        return own.filter(table -> new JobColumns(table.header().names()).resemblance() == JobColumn.REQUIRED.size())
                .or(() -> named)
                .or(() -> own)
                .map(table -> new DelimitedLayout(shaped(table, true), Integer.MAX_VALUE, true));
    }

    private static DelimitedTable shaped(DelimitedTable table, boolean multiline) {
        return new DelimitedTable(table.delimiter(), table.header(), table.headerLine(), multiline, true);
    }

    @Override
    public boolean splittable() {
        return table.splittable();
    }

    @Override
    public boolean mayGroupWithPoints() {
        return table.mayGroupWithPoints();
    }

    /** What the rows have in common. */
    static final class Shape implements Serializable {
        private static final long serialVersionUID = 1L;

        private int leastWidth = Integer.MAX_VALUE;
        private int mostWidth;
        private boolean multiline;
        private boolean allHashed = true;
        private boolean anyHashed;

        void merge(Shape other) {
            leastWidth = Math.min(leastWidth, other.leastWidth);
            mostWidth = Math.max(mostWidth, other.mostWidth);
            multiline |= other.multiline;
            allHashed &= other.allHashed;
            anyHashed |= other.anyHashed;
        }

        /** Returns whether no row spans lines or may be a comment. */
        boolean hasPlainLines() {
            return !multiline && !anyHashed;
        }

        /** Returns whether the layout accepts the width of every row. */
        boolean fits(DelimitedLayout layout) {
            return mostWidth <= layout.usualWidth;
        }
    }

    @Override
    public JobTableLayout study(SplitInput in, Consumer<JobCells> reader) throws IOException {
        JobColumns.require(in.split().file(), table.header().names());
        return with(shape(in, ParseOutput.discarding(), reader));
    }

    /** Gives each job to the reader, and returns the shape of their rows. */
    Shape shape(SplitInput in, ParseOutput<?> out, Consumer<JobCells> reader) throws IOException {
        Shape shape = new Shape();
        scanRows(in, out, (row, job) -> {
            boolean hashed = job.at(0).startsWith("#");
            shape.anyHashed |= hashed;
            shape.multiline |= row.raw().indexOf('\n') >= 0;
            if (!hashed || shape.allHashed) {
                shape.allHashed &= hashed;
                shape.leastWidth = Math.min(shape.leastWidth, row.width());
                shape.mostWidth = Math.max(shape.mostWidth, row.width());
                reader.accept(job);
            }
        });
        return shape;
    }

    DelimitedLayout with(Shape shape) {
        return new DelimitedLayout(
                shaped(table, shape.multiline), Math.max(table.header().width(), shape.leastWidth), shape.allHashed);
    }

    @Override
    public void scan(SplitInput in, ParseOutput<?> out, Consumer<JobCells> reader) throws IOException {
        scanRows(in, out, (row, job) -> {
            reader.accept(job);
            noteIfShort(job, out);
        });
    }

    void noteIfShort(JobCells job, ParseOutput<?> out) {
        if (job.cells().size() < table.header().namedWidth()) {
            out.note(JobTableWarning.TABLE_SHORT_ROWS.of());
        }
    }

    private void scanRows(SplitInput in, ParseOutput<?> out, BiConsumer<TableRow, JobCells> reader) throws IOException {
        JobColumns columns = new JobColumns(table.header().names());
        table.scan(in, out, row -> {
            JobCells job = new JobCells(columns, row.cells(), row.line());
            boolean stated = JobWords.state(job.get(JobColumn.STATE)).isPresent();
            if (!stated && table.isHeader(row, in.split().file())) {
                out.skip("header");
            } else if (!hashedIds && isComment(row, job)) {
                out.skip("comment");
                if (stated) {
                    out.note(JobTableWarning.TABLE_COMMENTED_JOBS.of());
                }
            } else if (!stated && holdsNoJob(job)) {
                refuseOtherUnits(job, in.split().file());
                out.skip("title, units or totals");
                out.note(JobTableWarning.TABLE_ROWS_WITHOUT_JOB.of());
            } else {
                checkAlignment(row, job, stated);
                reader.accept(row, job);
            }
        });
    }

    /** A name in the first column may start with #. */
    private static boolean isComment(TableRow row, JobCells job) {
        return row.raw().startsWith("#")
                && (job.get(JobColumn.JOB_ID).startsWith("#")
                        || row.raw().startsWith("# ")
                        || job.get(JobColumn.JOB_ID).isEmpty());
    }

    private static boolean holdsNoJob(JobCells job) {
        List<String> filled =
                job.cells().stream().filter(cell -> !cell.isEmpty()).toList();
        String id = job.get(JobColumn.JOB_ID);
        String state = job.get(JobColumn.STATE);
        if (TOTAL.matcher(id).matches() || TOTAL.matcher(state).matches()) {
            return true;
        }
        if (Stream.of(JobColumn.JOB_ID, JobColumn.REQUESTED_GPUS, JobColumn.USED_GPUS, JobColumn.DURATION_MINUTES)
                        .map(job::get)
                        .noneMatch(JobWords::hasDigit)
                && job.cells().size() >= job.columns().names().size()) {
            return true;
        }
        if (filled.size() == 1) {
            // A sentence, unless it is a job with the wrong delimiter or the start of one.
            String only = filled.get(0);
            return (only.contains(" ") || !JobWords.hasDigit(only))
                    && Stream.of(only.split("[^A-Za-z_]+")).noneMatch(DelimitedLayout::isStateWord);
        }
        return state.isEmpty() && (TOTAL.matcher(filled.get(0)).matches() || Cells.isMissing(id));
    }

    private static boolean isStateWord(String text) {
        return text.length() > 3 && JobWords.state(text).isPresent();
    }

    private static void refuseOtherUnits(JobCells job, String file) {
        for (JobColumn column : List.of(JobColumn.USED_GPUS, JobColumn.DURATION_MINUTES)) {
            if (OTHER_UNIT.matcher(job.get(column)).matches()) {
                throw new InputException(file + ", line " + job.line() + " gives the unit "
                        + Text.quote(job.get(column)) + " for " + column.label() + "; convert the column to "
                        + (column == JobColumn.USED_GPUS ? "GPUs" : "minutes"));
            }
        }
    }

    /** Refuses a row whose cells may stand under the wrong names, as after an unquoted 7,2 among commas. */
    private void checkAlignment(TableRow row, JobCells job, boolean stated) {
        int last = table.header().namedWidth() - 1;
        boolean stateIsLast = job.columns().places(JobColumn.STATE)[0] == last;
        boolean lacksCells = row.width() <= last
                && (!row.terminated()
                        || Stream.of(
                                        JobColumn.JOB_ID,
                                        JobColumn.REQUESTED_GPUS,
                                        JobColumn.DURATION_MINUTES,
                                        JobColumn.STATE)
                                .anyMatch(column -> job.columns().places(column)[0] >= row.width()));
        boolean pushedRight = row.width() > usualWidth && !job.at(last).isEmpty() && !(stated && stateIsLast);
        if (lacksCells || pushedRight) {
            throw table.wrongWidth(row);
        }
        if (stated) {
            return;
        }
        String state = job.get(JobColumn.STATE);
        if (!Double.isNaN(Cells.number(state))
                && isStateWord(job.at(job.columns().places(JobColumn.STATE)[0] + 1))) {
            throw new BadRow(
                    "state is " + Text.quote(state) + " and the next cell holds the state; the cells are shifted");
        }
        if (!row.terminated()
                && stateIsLast
                && Stream.of(JobState.values())
                        .anyMatch(known -> known.name().startsWith(state.toUpperCase(Locale.ROOT)))) {
            throw new BadRow("state is " + Text.quote(state) + " and ends the file, which is probably cut short");
        }
    }
}
