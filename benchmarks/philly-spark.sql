-- Per-job utilization of the Philly trace in the current folder: the stock readers, and a join on machine and hour.
SET spark.sql.session.timeZone = UTC;

CREATE TEMPORARY VIEW job_log (
    jobid STRING,
    attempts ARRAY<STRUCT<start_time: STRING, end_time: STRING, detail: ARRAY<STRUCT<ip: STRING, gpus: ARRAY<STRING>>>>>)
USING json OPTIONS (path 'cluster_job_log', multiLine true);

CREATE TEMPORARY VIEW telemetry (
    time STRING, machine STRING, gpu0 DOUBLE, gpu1 DOUBLE, gpu2 DOUBLE, gpu3 DOUBLE,
    gpu4 DOUBLE, gpu5 DOUBLE, gpu6 DOUBLE, gpu7 DOUBLE)
USING csv OPTIONS (path 'cluster_gpu_util', header true, nullValue 'NA');

WITH held AS (
    SELECT jobid, number, node.ip AS machine, size(node.gpus) AS gpus,
           array_contains(node.gpus, 'gpu0') AS has0, array_contains(node.gpus, 'gpu1') AS has1,
           array_contains(node.gpus, 'gpu2') AS has2, array_contains(node.gpus, 'gpu3') AS has3,
           array_contains(node.gpus, 'gpu4') AS has4, array_contains(node.gpus, 'gpu5') AS has5,
           array_contains(node.gpus, 'gpu6') AS has6, array_contains(node.gpus, 'gpu7') AS has7,
           unix_seconds(try_cast(attempt.start_time AS TIMESTAMP)) AS started,
           unix_seconds(try_cast(attempt.end_time AS TIMESTAMP)) AS ended
    FROM job_log
    LATERAL VIEW posexplode(attempts) AS number, attempt
    LATERAL VIEW explode(attempt.detail) AS node
), sizes AS (
    SELECT jobid, number, sum(gpus * (ended - started)) / 3600 AS gpu_hours FROM held WHERE ended > started GROUP BY jobid, number
), buckets AS (
    SELECT *, explode(sequence(started DIV 3600, ended DIV 3600)) AS hour FROM held WHERE ended > started
), minutes AS (
    SELECT unix_seconds(try_cast(left(time, 19) AS TIMESTAMP)) + if(right(time, 3) = 'PDT', 7, 8) * 3600 AS minute, *
    FROM telemetry WHERE time NOT LIKE '2017-11-05 01:%'
), measured AS (
    SELECT /*+ BROADCAST(buckets) */ jobid, number,
           sum(if(has0 AND gpu0 BETWEEN 0 AND 100, gpu0, 0) + if(has1 AND gpu1 BETWEEN 0 AND 100, gpu1, 0) +
               if(has2 AND gpu2 BETWEEN 0 AND 100, gpu2, 0) + if(has3 AND gpu3 BETWEEN 0 AND 100, gpu3, 0) +
               if(has4 AND gpu4 BETWEEN 0 AND 100, gpu4, 0) + if(has5 AND gpu5 BETWEEN 0 AND 100, gpu5, 0) +
               if(has6 AND gpu6 BETWEEN 0 AND 100, gpu6, 0) + if(has7 AND gpu7 BETWEEN 0 AND 100, gpu7, 0)) AS percent,
           sum(if(has0 AND gpu0 BETWEEN 0 AND 100, 1, 0) + if(has1 AND gpu1 BETWEEN 0 AND 100, 1, 0) +
               if(has2 AND gpu2 BETWEEN 0 AND 100, 1, 0) + if(has3 AND gpu3 BETWEEN 0 AND 100, 1, 0) +
               if(has4 AND gpu4 BETWEEN 0 AND 100, 1, 0) + if(has5 AND gpu5 BETWEEN 0 AND 100, 1, 0) +
               if(has6 AND gpu6 BETWEEN 0 AND 100, 1, 0) + if(has7 AND gpu7 BETWEEN 0 AND 100, 1, 0)) AS samples
    FROM minutes JOIN buckets ON minutes.machine = buckets.machine AND minute DIV 3600 = hour
    WHERE minute >= started - started % 60 AND minute < ended
    GROUP BY jobid, number
), jobs AS (
    SELECT sum(gpu_hours) AS requested, sum(gpu_hours * percent / samples / 100) AS used
    FROM measured JOIN sizes USING (jobid, number) WHERE samples > 0 GROUP BY jobid
)
SELECT count(*) AS jobs_analyzed, avg(used / requested) AS gpu_efficiency_score,
       sum(requested) AS gpu_hours_requested, sum(used) AS gpu_hours_used
FROM jobs;
