package dev.headroom;

import dev.headroom.analysis.assessment.JobExplainer;
import dev.headroom.analysis.compare.Comparer;
import dev.headroom.analysis.efficiency.Ace;
import dev.headroom.analysis.routine.IdleFinder;
import dev.headroom.analysis.routine.IdleJobs;
import dev.headroom.analysis.routine.NoticeBatch;
import dev.headroom.analysis.routine.NoticeWriter;
import dev.headroom.core.InputException;
import dev.headroom.core.Internal;
import dev.headroom.core.Outputs;
import dev.headroom.core.Settings;
import dev.headroom.core.StudyFormat;
import dev.headroom.core.Text;
import dev.headroom.distributed.DataFrames;
import dev.headroom.distributed.Pass;
import dev.headroom.distributed.Records;
import dev.headroom.distributed.SparkScope;
import dev.headroom.distributed.TableFile;
import dev.headroom.fleet.SiteFile;
import dev.headroom.grid.offer.Simulator;
import dev.headroom.grid.study.Flex;
import dev.headroom.grid.study.Progress;
import dev.headroom.model.Job;
import dev.headroom.report.ComparisonPage;
import dev.headroom.report.FlexPage;
import dev.headroom.report.JobPage;
import dev.headroom.report.SimulationPage;
import dev.headroom.result.AceResult;
import dev.headroom.result.Assessment;
import dev.headroom.result.Comparison;
import dev.headroom.result.FlexResult;
import dev.headroom.result.JobReport;
import dev.headroom.result.Result;
import dev.headroom.result.Simulation;
import dev.headroom.settings.SettingsCheck;
import dev.headroom.store.SqlTables;
import dev.headroom.store.TraceTables;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A cluster's jobs and measurements, from a store or from raw files, with the settings for questions about them. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's own hidden tag.
public final class Trace implements AutoCloseable {
    private final SparkScope scope;
    private final TraceTables tables;
    private final SqlTables sql;
    private final Settings settings;

    Trace(SparkScope scope, TraceTables tables, SqlTables sql, Settings settings) {
        this.scope = scope;
        this.tables = tables;
        this.sql = sql;
        this.settings = settings;
    }

    /**
     * The same data, without reading it again, under one changed setting. The next question checks the value before it
     * starts. Closing either closes both.
     */
    public Trace set(String key, Object value) {
        if (key.matches("(headroom\\.)?input\\.(?!zone$).*")) {
            throw new InputException(key + " says how files are read; set it before reading them");
        }
        return new Trace(scope, tables, sql, settings.with(key, value));
    }

    /** The same data under a named group of settings. */
    public Trace preset(String name) {
        return new Trace(scope, tables, sql, settings.withPreset(name));
    }

    /** How much of the allocated GPU time was used, and who wasted the rest. */
    public AceResult analyze() {
        return analyze(null, null);
    }

    /**
     * Analyzes, and writes the files that are named, all or none.
     *
     * @param resultFile for the result as JSON
     * @param jobsFile for the per-job table: CSV if its name ends in {@code .csv}, else Parquet
     */
    public AceResult analyze(@Nullable String resultFile, @Nullable String jobsFile) {
        return answer(SettingsCheck.ANALYZE, resultFile, outputs -> {
            Ace ace = ace(tables.jobs().without("raw_id", "labels"));
            Pass pass = new Pass(scope);
            Supplier<AceResult> result = ace.result(pass);
            if (jobsFile != null) {
                TableFile.write(pass, ace.scores(), outputs, path(jobsFile));
            }
            pass.run("scores and breakdowns");
            return result.get();
        });
    }

    /** Why the job with this id has its score. */
    public JobReport explain(String jobId) {
        return explain(jobId, null);
    }

    /** Explains, and writes a file if one is named: the job's page for an {@code .html} name, else JSON. */
    public JobReport explain(String jobId, @Nullable String resultFile) {
        return answer(
                SettingsCheck.ANALYZE,
                resultFile,
                outputs -> new JobExplainer(tables, sql.attributor(), settings).explain(jobId),
                JobPage::of);
    }

    /** How much power could be given back to the grid. The settings are those under {@code flex}. */
    public FlexResult flex() {
        return answer(SettingsCheck.FLEX, null, outputs -> new Flex(scope, tables, settings).run(Progress.IGNORED));
    }

    /** Studies flexibility, and writes {@code flex.json}, {@code flex.html} and three Parquet files, all or none. */
    public FlexResult flex(String outputFolder) {
        return flex(outputFolder, Progress.IGNORED);
    }

    /**
     * For the command line, which shows progress.
     *
     * @hidden
     */
    @Internal
    public FlexResult flex(String outputFolder, Progress progress) {
        Path folder = path(outputFolder);
        return answer(SettingsCheck.FLEX, new Path(folder, StudyFormat.FILE).toString(), outputs -> {
            Flex.check(settings, scope.storage(), outputs, folder);
            Flex flex = new Flex(scope, tables, settings);
            FlexResult result = flex.run(progress);
            flex.writeTables(outputs, folder);
            outputs.write(new Path(folder, Flex.PAGE_FILE), FlexPage.of(result));
            return result;
        });
    }

    /**
     * Replays the jobs under a scheduler without foresight: what can be promised to the grid, and what would change in
     * each scenario. The settings are those under {@code simulate}, and {@code flex.capacity}.
     */
    public Simulation simulate() {
        return simulate(null);
    }

    /** Simulates and, given a folder, writes {@code simulation.json}, {@code simulation.html} and four tables, all or none. */
    public Simulation simulate(@Nullable String outputFolder) {
        Path folder = outputFolder == null ? null : path(outputFolder);
        String resultFile = folder == null ? null : new Path(folder, StudyFormat.SIMULATION_FILE).toString();
        return answer(SettingsCheck.SIMULATE, resultFile, outputs -> {
            Simulator.check(settings, scope.storage(), outputs, folder);
            Simulator simulator = new Simulator(tables, settings);
            Simulation result = simulator.run();
            if (folder != null) {
                simulator.writeTables(outputs, folder);
                outputs.write(new Path(folder, Simulator.PAGE_FILE), SimulationPage.of(result));
            }
            return result;
        });
    }

    /** Grades the cluster from its records alone, and ranks what to do next. */
    public Assessment assess() {
        return assess(null, null, null);
    }

    /**
     * Grades the cluster and ranks what to do next. Each argument may be null.
     *
     * @param outputFolder for {@code report.html}, {@code assessment.json} and three tables, all or none
     * @param siteFile the operator's facts on cooling, hardware, carbon and prices
     * @param flexFolder the output of {@link #flex(String)}, to show in the report
     */
    public Assessment assess(@Nullable String outputFolder, @Nullable String siteFile, @Nullable String flexFolder) {
        return assess(outputFolder, siteFile, flexFolder, null);
    }

    /** The same, with the offer from the output of {@link #simulate(String)}. */
    public Assessment assess(
            @Nullable String outputFolder,
            @Nullable String siteFile,
            @Nullable String flexFolder,
            @Nullable String simulationFolder) {
        return answer(
                SettingsCheck.ASSESS,
                null,
                outputs -> new AssessmentRunner(scope, tables, settings, outputs)
                        .run(outputFolder, siteFile, flexFolder, simulationFolder));
    }

    /** What a job costs in two releases, months or periods of this trace, by the settings under {@code compare}. */
    public Comparison compare() {
        return compare(null, null);
    }

    /**
     * What a job costs before and after, by the settings under {@code compare}. Each argument may be null.
     *
     * @param baseline an earlier trace; without one, two releases, months or periods of this trace are compared
     * @param resultFile for the result: a page if its name ends in {@code .html}, else JSON
     */
    public Comparison compare(@Nullable Trace baseline, @Nullable String resultFile) {
        return answer(
                SettingsCheck.COMPARE,
                resultFile,
                outputs -> {
                    if (baseline != null) {
                        outputs.protecting(baseline.tables.files()).protecting(baseline.settings);
                    }
                    Comparer.Input earlier =
                            baseline == null ? null : new Comparer.Input(baseline.tables, baseline.settings);
                    return new Comparer(new Comparer.Input(tables, settings), earlier).compare();
                },
                ComparisonPage::of);
    }

    /**
     * For the command line: the running jobs that are idle at the end of the data.
     *
     * @hidden
     */
    @Internal
    public IdleJobs idle(@Nullable String resultFile, Instant now) {
        return answer(
                SettingsCheck.IDLE, resultFile, outputs -> IdleFinder.find(tables, sql.attributor(), settings, now));
    }

    /**
     * For the command line: writes a mail for each user with idle or little-used jobs, all or none.
     *
     * @hidden
     */
    @Internal
    public NoticeBatch notices(String outputFolder, String... inputOptions) {
        Instant now = Instant.now();
        return answer(
                SettingsCheck.NOTICES,
                null,
                outputs -> new NoticeWriter(
                                scope.storage(),
                                outputs,
                                tables,
                                settings,
                                path(outputFolder),
                                now,
                                List.of(inputOptions))
                        .write(IdleFinder.find(tables, sql.attributor(), settings, now)));
    }

    /** The per-job table: a {@link dev.headroom.result.JobScore} for each selected GPU job, with columns in snake_case. */
    public Dataset<Row> scores() {
        return DataFrames.of(checked(SettingsCheck.ANALYZE, "scores", () -> ace(tables.jobs()))
                .scores());
    }

    /** Every job, whatever the selection. docs/store.md lists the columns of this and the other tables. */
    public Dataset<Row> jobs() {
        return sql.jobs();
    }

    /** Every attempt, with all its measurements. */
    public Dataset<Row> attempts() {
        return sql.attempts();
    }

    /** Telemetry, one value a row. */
    public Dataset<Row> samples() {
        return sql.samples();
    }

    /**
     * Each sample with the job that it measured. Over a job's rows, {@code sum(gpu_hours * utilization) /
     * sum(gpu_hours)} is its utilization.
     */
    public Dataset<Row> jobSamples() {
        return sql.jobSamples();
    }

    /** Each cluster's size over time, where the input states it. */
    public Dataset<Row> capacity() {
        return sql.capacity();
    }

    /** The rows that could not be read, each with its file, line and reason. */
    public Dataset<Row> rejects() {
        return sql.rejects();
    }

    /**
     * Makes the tables above temporary SQL views, in place of any with their names: the prefix, then {@code scores},
     * {@code jobs}, {@code attempts}, {@code samples}, {@code job_samples}, {@code capacity} or {@code rejects}.
     *
     * @param prefix letters, digits and underscores, or empty
     */
    public void createViews(String prefix) {
        if (!prefix.matches("\\w*")) {
            throw new InputException(
                    "a prefix for views has only letters, digits and underscores, unlike " + Text.quote(prefix));
        }
        scores().createOrReplaceTempView(prefix + "scores");
        jobs().createOrReplaceTempView(prefix + "jobs");
        attempts().createOrReplaceTempView(prefix + "attempts");
        samples().createOrReplaceTempView(prefix + "samples");
        jobSamples().createOrReplaceTempView(prefix + "job_samples");
        capacity().createOrReplaceTempView(prefix + "capacity");
        rejects().createOrReplaceTempView(prefix + "rejects");
    }

    /** Frees what was cached and unpacked; the trace's DataFrames cannot be used afterwards. */
    @Override
    public void close() {
        scope.close();
    }

    /** Answers a question, and commits the files that it drafted together with its result. */
    private <R extends Result> R answer(
            SettingsCheck task, @Nullable String resultFile, Function<Outputs, R> question) {
        return answer(task, resultFile, question, Result::toJson);
    }

    /** A result file whose name ends in {@code .html} gets the result's page. */
    private <R extends Result> R answer(
            SettingsCheck task, @Nullable String resultFile, Function<Outputs, R> question, Function<R, String> page) {
        try (Outputs outputs =
                new Outputs(scope.storage()).protecting(tables.files()).protecting(settings)) {
            R result = checked(task, Text.label(task), () -> question.apply(outputs));
            if (resultFile != null) {
                outputs.write(
                        path(resultFile), resultFile.matches("(?is).*\\.html?") ? page.apply(result) : result.toJson());
            }
            outputs.commit();
            return result;
        }
    }

    /** Checks the task's settings, and then does its work under this name in Spark's list of jobs. */
    private <T> T checked(SettingsCheck task, String name, Supplier<T> work) {
        return InputException.unwrapping(() -> {
            task.check(settings);
            return scope.describing(name, work);
        });
    }

    private Ace ace(Records<Job> jobs) {
        return new Ace(jobs, tables.provenanceInWindow(settings), settings, SiteFile.of(scope.storage(), settings));
    }

    private Path path(String name) {
        return scope.storage().path(name);
    }
}
