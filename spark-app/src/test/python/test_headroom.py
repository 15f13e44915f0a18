"""Run by PythonIT under spark-submit."""

import contextlib
import datetime
import io
import pathlib
import re
import tempfile
import unittest

import headroom
from headroom import Headroom, InputError, Trace
from pyspark.sql import DataFrame, SparkSession

spark = (
    SparkSession.builder.config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.sql.shuffle.partitions", "2")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("ERROR")

JOBS = """job_id,requested_gpus,used_gpus,duration_minutes,state,user,start_time
1,8,7.2,600,COMPLETED,ada,2026-03-02T08:00:00Z
2,4,0.8,30,COMPLETED,<b>bo</b>,2026-03-03T08:00:00Z
3,8,6.4,480,COMPLETED,ada,2026-03-04T08:00:00Z
4,1,,60,COMPLETED,cy,2026-03-04T09:00:00Z
"""


class HeadroomTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = pathlib.Path(temporary.name)
        cls.file = cls.folder / "jobs.csv"
        cls.file.write_text(JOBS)
        cls.trace = Headroom(spark).set("ace.threshold", 0.5).read(cls.file)
        cls.ace = cls.trace.analyze()

    def test_the_module_comes_from_the_jar(self):
        self.assertIn("headroom.jar", headroom.__file__)

    def test_fields_are_attributes_and_unknown_is_none(self):
        self.assertAlmostEqual(self.ace.gpu_efficiency_score, 1.9 / 3)
        self.assertEqual(self.ace.threshold, 0.5)
        self.assertEqual(self.ace.settings["ace.threshold"], 0.5)
        by_user = {group.name: group for group in self.ace.breakdowns.user}
        self.assertIsNone(by_user["cy"].gpu_efficiency_score)
        with self.assertRaisesRegex(AttributeError, "no field 'scoer'"):
            _ = self.ace.scoer

    def test_dataframes_go_in_and_come_out(self):
        jobs = spark.sql("select 7 job_id, 2 requested_gpus, 0.5 used_gpus, 60 duration_minutes, 'FAILED' state")
        with Headroom(spark).read(jobs) as trace:
            self.assertIsInstance(trace.scores(), DataFrame)
            trace.create_views("own_")
            self.assertEqual(spark.sql("select utilization from own_scores").first()[0], 0.25)

    def test_settings_take_dates_and_lists(self):
        later = self.trace.set("select.from", datetime.date(2026, 3, 4)).set("select.states", ["completed"])
        self.assertAlmostEqual(later.analyze().gpu_efficiency_score, 0.8)

    def test_a_store_is_written_and_read(self):
        store = self.folder / "store"
        self.assertEqual(Headroom(spark).ingest([self.file], store).jobs, 4)
        with self.assertRaisesRegex(InputError, "already holds a store"):
            Headroom(spark).ingest(self.file, store)
        self.assertEqual(Headroom(spark).ingest(self.file, store, "append").jobs, 4)
        with Headroom(spark).read(store) as trace:
            self.assertEqual(trace.jobs().where("user = 'ada'").count(), 2)
            self.assertEqual(trace.job_samples().count(), 0)
            self.assertEqual(trace.explain(2).jobs[0].job.utilization, 0.2)

    def test_bad_input_is_a_python_error_that_names_settings(self):
        with self.assertRaisesRegex(InputError, "^missing.csv does not exist$"):
            Headroom(spark).read("missing.csv")
        with self.assertRaisesRegex(InputError, "select.from .* is not before select.to"):
            self.trace.set("select.from", "2026-03-04").set("select.to", "2026-03-01").analyze()

    def test_charts_are_html_with_users_text_as_text(self):
        users = Headroom(spark).frame(self.ace.breakdowns.user)
        self.assertEqual(users.columns[0], "name")
        chart = self.ace.bars("By user", users.select("name", "gpu_efficiency_score"))
        self.assertIn("&lt;b&gt;bo", chart._repr_html_())
        self.assertIn("unknown", chart)
        self.assertIn("<iframe", self.trace.assess()._repr_html_())
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            chart.show()
        self.assertRegex(printed.getvalue(), r"\A%html <div[^\n]*\n\Z")

    def test_a_frame_has_the_types_of_the_result_whatever_its_values(self):
        report = self.trace.assess()
        timeline = Headroom(spark).frame(report.usage.timeline[:2])
        self.assertEqual(dict(timeline.dtypes)["start"], "timestamp")
        first = timeline.selectExpr("unix_timestamp(start)").first()[0]
        stated = datetime.datetime.fromisoformat(report.usage.timeline[0].start.replace("Z", "+00:00"))
        self.assertEqual(first, stated.timestamp())

        users = Headroom(spark).frame(self.ace.breakdowns.user)
        none = Headroom(spark).frame(self.ace.breakdowns.account)
        self.assertEqual((none.count(), none.schema), (0, users.schema))
        jobs = Headroom(spark).frame(self.ace.top_rightsizing)
        self.assertEqual(dict(jobs.dtypes)["sample_coverage"], "double")
        self.assertEqual(jobs.where("sample_coverage is not null").count(), 0)
        self.assertEqual(Headroom(spark).frame([]).count(), 0)

    def test_a_replay_too_short_for_an_offer_says_so(self):
        replay = self.trace.set("flex.capacity", 16).set("simulate.what-if.scenarios", ["add-gpus=8"]).simulate()
        self.assertIsNone(replay.offer)
        self.assertIn("days", replay.no_offer)
        self.assertEqual(replay.what_ifs[0].outcome.mean_capacity, 24)

    def test_every_java_method_is_there(self):
        released = (pathlib.Path(__file__).parents[1] / "resources/released/names.txt").read_text()
        for python in (Headroom, Trace):
            names = set(re.findall(rf"(?m)^java {python.__name__}\.(\w+)\(", released))
            self.assertIn("set", names)
            wanted = {re.sub("([A-Z])", r"_\1", name).lower() for name in names - {"on"}}
            self.assertEqual(wanted - set(dir(python)), set())


if __name__ == "__main__":
    unittest.main()
