package dev.headroom.ingest.join;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * A seeded cluster whose true work is known to the minute. It writes the files that a scheduler and an exporter would, and
 * uses no class of Headroom's. Nodes differ in size, and a job takes any free GPUs of up to three of them.
 */
final class InventedCluster {
    static final Instant ORIGIN = Instant.parse("2026-03-31T15:00:00Z");
    static final int MINUTES = 12 * 60;
    private static final int SCRAPE_SECONDS = 120;
    private static final double LOST_SCRAPES = 0.03;

    /** How the telemetry tells whose a GPU is. */
    enum Exporter {
        /** dcgm-exporter with the labels of a Slurm prolog, which last for the whole job. */
        PROLOG,
        /** Labels that follow processes, so an idle GPU has none. */
        PROCESSES,
        NO_LABELS,
        /** slurm-job-exporter: GPUs are numbered within each job, and a node on which it runs nothing has no series. */
        SLURM_JOB,
        /** AMD's exporter without labels, and the map of CEEMS, which knows a GPU by its serial number. */
        CEEMS,
        /** Pods share GPUs, and each scrape has one series for a GPU, under any one of its pods. */
        MOVING_LABEL,
        /** Pods share GPUs, and the GPU's value is repeated for each. */
        COPIES;

        boolean shares() {
            return this == MOVING_LABEL || this == COPIES;
        }
    }

    record Gpu(String host, int index) {}

    /** A job's use of one GPU: a percentage in the minutes {@code [from, to)}, of the kernels or of the video encoder. */
    record Load(Job job, Gpu gpu, int from, int to, int percent, boolean video) {
        int at(int minute, boolean ofEncoder) {
            return minute >= from && minute < to && video == ofEncoder ? percent : 0;
        }

        boolean idle() {
            return percent == 0;
        }
    }

    record Job(String id, int start, int end) {
        boolean runsAt(int minute) {
            return minute >= start && minute < end;
        }
    }

    final Map<Job, List<Load>> jobs = new LinkedHashMap<>();
    final Map<Gpu, List<Load>> gpus = new LinkedHashMap<>();
    private final Exporter exporter;
    private final Random random;
    private final Map<String, StringBuilder> series = new LinkedHashMap<>();

    InventedCluster(int seed, Exporter exporter) {
        this.exporter = exporter;
        random = new Random(seed * 7919L);
        for (int node = 3 + random.nextInt(3); node > 0; node--) {
            for (int index = (2 << random.nextInt(3)) - 1; index >= 0; index--) {
                gpus.put(new Gpu("c" + seed + "n" + node, index), new ArrayList<>());
            }
        }
        for (int start = 0; start < MINUTES - 120; start += 1 + random.nextInt(30)) {
            String number = Integer.toString(1000 * seed + jobs.size());
            int end = Math.min(MINUTES, start + 120 + random.nextInt(240));
            place(new Job(exporter.shares() ? "ml/p" + number : number, start, end));
        }
        gpus.keySet().stream().map(Gpu::host).distinct().forEach(this::scrape);
    }

    private void place(Job job) {
        List<Gpu> free = new ArrayList<>(gpus.keySet());
        free.removeIf(gpu -> loads(gpu, job.start()).size() >= (exporter.shares() ? 3 : 1));
        if (free.isEmpty()) {
            return;
        }
        Collections.shuffle(free, random);
        List<String> hosts = free.stream()
                .map(Gpu::host)
                .distinct()
                .limit(1L + random.nextInt(3))
                .toList();
        free.removeIf(gpu -> !hosts.contains(gpu.host()));
        int count = exporter.shares() ? 1 : random.nextInt(3) == 0 ? free.size() : 1 + random.nextInt(free.size());
        if (exporter.shares()) {
            // Few GPUs are offered, so that they are shared.
            free.sort((a, b) -> a.index() - b.index());
        }
        int from = job.start() + (random.nextBoolean() ? 0 : random.nextInt(40));
        int to = job.end() - (random.nextBoolean() ? 0 : random.nextInt(40));
        List<Load> loads = new ArrayList<>();
        for (Gpu gpu : free.subList(0, count)) {
            int percent = random.nextInt(4) == 0 ? 0 : 20 + random.nextInt(exporter.shares() ? 13 : 80);
            boolean video = exporter == Exporter.PROLOG && random.nextInt(8) == 0;
            loads.add(new Load(job, gpu, from, to, percent, video));
        }
        loads.forEach(load -> gpus.get(load.gpu()).add(load));
        jobs.put(job, loads);
    }

    private List<Load> loads(Gpu gpu, int minute) {
        return gpus.get(gpu).stream().filter(load -> load.job().runsAt(minute)).toList();
    }

    /** The GPU-hours of work of some loads in the minutes {@code [from, to)}. */
    static double work(List<Load> loads, int from, int to) {
        return loads.stream()
                .filter(load -> !load.video())
                .mapToDouble(load ->
                        Math.max(0, Math.min(to, load.to()) - Math.max(from, load.from())) * load.percent() / 6000.0)
                .sum();
    }

    private void scrape(String host) {
        for (int second = random.nextInt(SCRAPE_SECONDS); second < 60 * MINUTES; second += SCRAPE_SECONDS) {
            if (random.nextDouble() >= LOST_SCRAPES) {
                for (Gpu gpu : gpus.keySet()) {
                    if (gpu.host().equals(host)) {
                        scrape(gpu, second);
                    }
                }
            }
        }
    }

    private void scrape(Gpu gpu, int second) {
        int minute = second / 60;
        List<Load> loads = loads(gpu, minute);
        int percent = loads.stream().mapToInt(load -> load.at(minute, false)).sum();
        String dcgm = "'Hostname':'" + gpu.host() + "','gpu':'" + gpu.index() + "'";
        List<Load> named = switch (exporter) {
            case PROLOG, COPIES, SLURM_JOB, CEEMS -> loads;
            case PROCESSES -> percent > 0 ? loads : List.of();
            case NO_LABELS -> List.of();
            case MOVING_LABEL -> loads.isEmpty() ? loads : List.of(loads.get(random.nextInt(loads.size())));
        };
        if (exporter == Exporter.SLURM_JOB) {
            named.forEach(load -> scrapeWithinJob(load, second, percent));
        } else if (exporter == Exporter.CEEMS) {
            String serial = Integer.toString(Math.abs(gpu.hashCode()));
            String node = "'hostname':'" + gpu.host() + "',";
            String names = "'gpu_id':'%d','gpu_uuid':'u%s','serial_number':'%s'".formatted(gpu.index(), serial, serial);
            add("amd_gpu_gfx_activity", node + names, second, percent);
            named.forEach(load -> add(
                    "ceems_compute_unit_gpu_index_flag",
                    node + "'gpuuuid':'" + serial + "','uuid':'" + load.job().id() + "'",
                    second,
                    1));
        } else {
            int encoder = loads.stream().mapToInt(load -> load.at(minute, true)).sum();
            List<String> labels = named.stream().map(this::label).toList();
            for (String label : labels.isEmpty() ? List.of("") : labels) {
                add("DCGM_FI_DEV_GPU_UTIL", dcgm + label, second, percent);
                add("DCGM_FI_DEV_POWER_USAGE", dcgm + label, second, 60 + 3 * percent);
                if (exporter == Exporter.PROLOG) {
                    add("DCGM_FI_DEV_ENC_UTIL", dcgm + label, second, encoder);
                }
            }
        }
    }

    private String label(Load load) {
        String id = load.job().id();
        return exporter.shares() ? ",'namespace':'ml','pod':'" + id.substring(3) + "'" : ",'hpc_job':'" + id + "'";
    }

    private void scrapeWithinJob(Load load, int second, int percent) {
        List<Load> ofJob = jobs.get(load.job());
        List<Load> onNode = ofJob.stream()
                .filter(other -> other.gpu().host().equals(load.gpu().host()))
                .toList();
        // The batch script runs on the first node throughout.
        if (onNode.contains(ofJob.get(0)) || onNode.stream().anyMatch(other -> other.at(second / 60, false) > 0)) {
            String labels = "'instance':'%s:9798','slurmjobid':'%s','gpu':'%d'"
                    .formatted(load.gpu().host(), load.job().id(), onNode.indexOf(load));
            add("slurm_job_utilization_gpu", labels, second, percent);
        }
    }

    private void add(String metric, String labels, int second, int value) {
        series.computeIfAbsent("'__name__':'" + metric + "'," + labels, key -> new StringBuilder())
                .append(",[")
                .append(ORIGIN.getEpochSecond() + second)
                .append(",'")
                .append(value)
                .append("']");
    }

    /** An answer of Prometheus's query API. */
    String telemetry() {
        return series.entrySet().stream()
                .map(one -> "{'metric':{" + one.getKey() + "},'values':["
                        + one.getValue().substring(1) + "]}")
                .collect(Collectors.joining(
                        ",\n", "{'status':'success','data':{'resultType':'matrix','result':[", "]}}"))
                .replace('\'', '"');
    }

    /** What sacct prints, or kubectl where pods share GPUs. */
    String records() {
        return exporter.shares()
                ? jobs.keySet().stream()
                        .map(this::pod)
                        .collect(Collectors.joining(",\n", "{'apiVersion':'v1','kind':'List','items':[", "]}"))
                        .replace('\'', '"')
                : jobs.keySet().stream()
                        .map(this::row)
                        .collect(Collectors.joining("", "JobID|State|Start|End|ElapsedRaw|NodeList|AllocTRES\n", ""));
    }

    static Instant time(int minute) {
        return ORIGIN.plusSeconds(60L * minute);
    }

    private String row(Job job) {
        List<Load> loads = jobs.get(job);
        return "%s|COMPLETED|%d|%d|%d|%s|gres/gpu=%d\n"
                .formatted(
                        job.id(),
                        time(job.start()).getEpochSecond(),
                        time(job.end()).getEpochSecond(),
                        60 * (job.end() - job.start()),
                        loads.stream().map(load -> load.gpu().host()).distinct().collect(Collectors.joining(",")),
                        loads.size());
    }

    private String pod(Job job) {
        return """
                {'apiVersion':'v1','kind':'Pod','metadata':{'name':'%1$s','namespace':'ml','uid':'%1$s','creationTimestamp':'%2$s'},
                'spec':{'nodeName':'%4$s','containers':[{'name':'main','resources':{'limits':{'nvidia.com/gpu':'1'}}}]},
                'status':{'phase':'Succeeded','startTime':'%2$s','containerStatuses':[{'name':'main',
                'state':{'terminated':{'exitCode':0,'startedAt':'%2$s','finishedAt':'%3$s'}}}]}}""".formatted(
                        job.id().substring(3),
                        time(job.start()),
                        time(job.end()),
                        jobs.get(job).get(0).gpu().host());
    }
}
