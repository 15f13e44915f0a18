-- Per-job utilization of the Philly trace in the current folder: the stock readers, and a join on machine and hour.
CREATE TEMP TABLE attempts AS
SELECT jobid, number, attempt.detail AS detail,
       epoch(TRY_CAST(attempt.start_time AS TIMESTAMP))::BIGINT AS started,
       epoch(TRY_CAST(attempt.end_time AS TIMESTAMP))::BIGINT AS ended
FROM (SELECT jobid, unnest(attempts) AS attempt, generate_subscripts(attempts, 1) AS number
      FROM read_json('cluster_job_log', format = 'array', columns = {
          jobid: 'VARCHAR',
          attempts: 'STRUCT(start_time VARCHAR, end_time VARCHAR, detail STRUCT(ip VARCHAR, gpus VARCHAR[])[])[]'}));

-- The planner cannot tell the sizes of unnested lists, and would hash the telemetry.
SET disabled_optimizers = 'join_order,build_side_probe_side';

WITH held AS (
    SELECT jobid, number, started, ended, node.ip AS machine, len(node.gpus) AS gpus,
           list_contains(node.gpus, 'gpu0') AS has0, list_contains(node.gpus, 'gpu1') AS has1,
           list_contains(node.gpus, 'gpu2') AS has2, list_contains(node.gpus, 'gpu3') AS has3,
           list_contains(node.gpus, 'gpu4') AS has4, list_contains(node.gpus, 'gpu5') AS has5,
           list_contains(node.gpus, 'gpu6') AS has6, list_contains(node.gpus, 'gpu7') AS has7
    FROM (SELECT *, unnest(detail) AS node FROM attempts WHERE ended > started)
), sizes AS (
    SELECT jobid, number, sum(gpus * (ended - started)) / 3600 AS gpu_hours FROM held GROUP BY ALL
), buckets AS (
    SELECT *, unnest(range(started // 3600, ended // 3600 + 1)) AS hour FROM held
), minutes AS (
    SELECT epoch(TRY_CAST(time[:19] AS TIMESTAMP))::BIGINT + if(time[21:] = 'PDT', 7, 8) * 3600 AS minute, * EXCLUDE (time, rest)
    FROM read_csv('cluster_gpu_util', auto_detect = false, skip = 1, nullstr = ['NA', ''], null_padding = true,
                  ignore_errors = true, quote = '', escape = '', columns = {
        time: 'VARCHAR', machine: 'VARCHAR', gpu0: 'DOUBLE', gpu1: 'DOUBLE', gpu2: 'DOUBLE', gpu3: 'DOUBLE',
        gpu4: 'DOUBLE', gpu5: 'DOUBLE', gpu6: 'DOUBLE', gpu7: 'DOUBLE', rest: 'VARCHAR'})
    WHERE time NOT LIKE '2017-11-05 01:%'
), measured AS (
    SELECT jobid, number,
           sum(if(has0 AND gpu0 BETWEEN 0 AND 100, gpu0, 0) + if(has1 AND gpu1 BETWEEN 0 AND 100, gpu1, 0) +
               if(has2 AND gpu2 BETWEEN 0 AND 100, gpu2, 0) + if(has3 AND gpu3 BETWEEN 0 AND 100, gpu3, 0) +
               if(has4 AND gpu4 BETWEEN 0 AND 100, gpu4, 0) + if(has5 AND gpu5 BETWEEN 0 AND 100, gpu5, 0) +
               if(has6 AND gpu6 BETWEEN 0 AND 100, gpu6, 0) + if(has7 AND gpu7 BETWEEN 0 AND 100, gpu7, 0)) AS percent,
           sum(if(has0 AND gpu0 BETWEEN 0 AND 100, 1, 0) + if(has1 AND gpu1 BETWEEN 0 AND 100, 1, 0) +
               if(has2 AND gpu2 BETWEEN 0 AND 100, 1, 0) + if(has3 AND gpu3 BETWEEN 0 AND 100, 1, 0) +
               if(has4 AND gpu4 BETWEEN 0 AND 100, 1, 0) + if(has5 AND gpu5 BETWEEN 0 AND 100, 1, 0) +
               if(has6 AND gpu6 BETWEEN 0 AND 100, 1, 0) + if(has7 AND gpu7 BETWEEN 0 AND 100, 1, 0)) AS samples
    FROM minutes JOIN buckets ON minutes.machine = buckets.machine AND minute // 3600 = hour
    WHERE minute >= started - started % 60 AND minute < ended
    GROUP BY ALL
), jobs AS (
    SELECT sum(gpu_hours) AS requested, sum(gpu_hours * percent / samples / 100) AS used
    FROM measured JOIN sizes USING (jobid, number) WHERE samples > 0 GROUP BY jobid
)
SELECT count(*) AS jobs_analyzed, avg(used / requested) AS gpu_efficiency_score,
       sum(requested) AS gpu_hours_requested, sum(used) AS gpu_hours_used
FROM jobs;
