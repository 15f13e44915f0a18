"""Scores a PySpark DataFrame of jobs, and queries the result in SQL.

    spark-submit --jars headroom.jar examples/own_jobs.py
"""
import json

from pyspark.sql import DataFrame, SparkSession

spark = SparkSession.builder.appName("Headroom from PySpark").getOrCreate()
spark.sparkContext.setLogLevel("WARN")

# Three invented jobs. Any DataFrame with these five columns will do.
jobs = spark.createDataFrame(
    [
        (1041, 8, 7.2, 600, "COMPLETED"),
        (1042, 4, 0.8, 30, "COMPLETED"),
        (1043, 8, 6.4, 480, "COMPLETED"),
    ],
    "job_id long, requested_gpus int, used_gpus double, duration_minutes int, state string",
)

# Headroom runs in Spark's JVM: _jsparkSession and _jdf are the Java objects behind the Python ones.
headroom = spark._jvm.dev.headroom.Headroom.on(spark._jsparkSession).set("ace.threshold", 0.5)
trace = headroom.read(jobs._jdf)
try:
    ace = json.loads(trace.analyze().toJson())
    print(f"score {ace['gpu_efficiency_score']:.3f}, rate {ace['gpu_efficiency_rate']:.3f}")

    scores = DataFrame(trace.scores(), spark)
    print("flagged:", [row.job_id for row in scores.where("flagged").collect()])

    trace.createViews("own_")
    print("GPU-hours:", spark.sql("select sum(gpu_hours) from own_jobs").first()[0])
finally:
    trace.close()
