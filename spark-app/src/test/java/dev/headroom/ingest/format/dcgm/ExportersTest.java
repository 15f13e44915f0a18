package dev.headroom.ingest.format.dcgm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Settings;
import dev.headroom.ingest.files.Parsed;
import dev.headroom.ingest.format.MigProfile;
import dev.headroom.model.DeviceNames;
import dev.headroom.model.Sample;
import dev.headroom.model.SeriesKey;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each exporter's series say, in each form of export. */
class ExportersTest {
    private static Parsed<Sighting> parse(Container form, String series) {
        String content = form.write(series);
        assertThat(Samples.recognised(content)).as(content).isTrue();
        Parsed<Sighting> parsed = Samples.parse(content);
        assertThat(parsed.faults()).isEmpty();
        return parsed;
    }

    /** Each series as the join gets it: "host:gpu/slice=share job metric minute:value ...". */
    private static List<String> read(Parsed<?> parsed) {
        Map<String, Map<Long, Double>> series = new TreeMap<>();
        DeviceNames.unify(parsed.samples()).forEach(one -> {
            SeriesKey key = one.key();
            String name = key.host() + ":" + key.gpu()
                    + (key.slice() == null ? "" : "/" + key.slice() + "=" + Math.round(1000 * key.share()) / 1000.0)
                    + " " + (key.job() == null ? "-" : key.job().id()) + (key.perPod() == null ? " " : " own ")
                    + key.metric();
            Sample.unpack(one)
                    .forEach(sample -> series.computeIfAbsent(name, unused -> new TreeMap<>())
                            .put((sample.time().getEpochSecond() - Samples.START) / 60, sample.value()));
        });
        return series.entrySet().stream()
                .map(one -> one.getValue().entrySet().stream()
                        .map(sample -> " " + sample.getKey() + ":" + sample.getValue())
                        .collect(Collectors.joining("", one.getKey(), "")))
                .toList();
    }

    private static Parsed<Sighting> assertReads(Container form, String series, String expected) {
        Parsed<Sighting> parsed = parse(form, series);
        assertThat(read(parsed))
                .containsExactlyInAnyOrderElementsOf(expected.lines().toList());
        assertThat(parsed.counts().samplesDropped()).isZero();
        return parsed;
    }

    @ParameterizedTest
    @EnumSource
    void oneGpuMayGoThroughAllOfDcgmsNames(Container form) {
        assertReads(form, """
                dcgm_gpu_utilization{gpu='0',Hostname='g1'} 1 _ _
                DCGM_FI_DEV_GPU_UTIL{gpu='0',Hostname='g1'} _ 1
                DCGM_FI_DEV_GPU_UTIL_RATIO{gpu='0',hostname='g1'} _ _ 1
                dcgm_fb_used{gpu='0',Hostname='g1'} 512
                DCGM_FI_DEV_FB_USED_BYTES{gpu='0',hostname='g1'} _ _ 2.147483648e+09
                dcgm_fb_free{gpu='0',Hostname='g1'} 7
                DCGM_FI_DEV_FB_FREE_BYTES{gpu='0',hostname='g1'} _ _ 1048576
                DCGM_FI_DEV_FB_CAPACITY_BYTES{gpu='0',hostname='g1'} _ _ 85899345920
                dcgm_power_usage{gpu='0',Hostname='g1'} 70
                DCGM_FI_DEV_BOARD_POWER_WATTS{gpu='0',hostname='g1'} _ _ 90.5
                dcgm_fi_prof_gr_engine_active{gpu='0',Hostname='g1'} 0.1
                DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO{gpu='0',hostname='g1'} _ _ 0.3
                DCGM_FI_PROF_SM_UTIL_RATIO{gpu='0',hostname='g1'} _ _ 0.2
                """, """
                g1:0 - GPU_UTIL 0:0.01 1:0.01 2:1.0
                g1:0 - MEMORY_USED_MIB 0:512.0 2:2048.0
                g1:0 - MEMORY_FREE_MIB 0:7.0 2:1.0
                g1:0 - MEMORY_TOTAL_MIB 2:81920.0
                g1:0 - POWER_WATTS 0:70.0 2:90.5
                g1:0 - GR_ENGINE_ACTIVE 0:0.1 2:0.3
                g1:0 - SM_ACTIVE 2:0.2
                """);
    }

    @ParameterizedTest
    @EnumSource
    void onlyUtilizationAndMemoryCanBeAPodsOwn(Container form) {
        assertReads(form, """
                DCGM_FI_DEV_GPU_UTIL{gpu='0',hostname='n1'} 80
                DCGM_FI_DEV_GPU_UTIL{gpu='0',hostname='n1',namespace='ml',pod='a',pod_uid='u'} 60
                DCGM_FI_DEV_POWER_USAGE{gpu='0',hostname='n1',namespace='ml',pod='a',pod_uid='u'} 300
                DCGM_FI_DEV_GPU_UTIL{gpu='1',hostname='n1',namespace='ml',pod='b'} 50
                """, """
                n1:0 - GPU_UTIL 0:0.8
                n1:0 ml/a own GPU_UTIL 0:0.6
                n1:0 ml/a POWER_WATTS 0:300.0
                n1:1 ml/b GPU_UTIL 0:0.5
                """);
    }

    @ParameterizedTest
    @EnumSource
    void aSlurmWorkerPodIsANode(Container form) {
        Parsed<Sighting> parsed = assertReads(form, """
                DCGM_FI_DEV_GPU_UTIL{gpu='0',Hostname='n1',pod='x',exported_pod='w-0',exported_container='slurmd',hpc_job='4'} 80 _
                DCGM_FI_DEV_GPU_UTIL{gpu='0',Hostname='n1',pod='x',exported_pod='w-0',exported_container='slurmd'} _ 0
                DCGM_FI_DEV_GPU_UTIL{gpu='0',Hostname='n2',pod='w-1',container='slurmd'} 10
                DCGM_FI_DEV_GPU_UTIL{gpu='0',Hostname='n3',pod='slurmd',container='main'} 20
                """, """
                w-0:0 4 GPU_UTIL 0:0.8
                w-0:0 - GPU_UTIL 1:0.0
                w-1:0 - GPU_UTIL 0:0.1
                n3:0 default/slurmd GPU_UTIL 0:0.2
                """);
        assertThat(parsed.records()).contains(new Sighting(Sighting.Kind.EXPORTED_POD, "default/w-0", "", 1));
    }

    @ParameterizedTest
    @EnumSource
    void jobstatsJobIsAValueThatChanges(Container form) {
        assertReads(form, """
                nvidia_gpu_duty_cycle{instance='g1:9445',ordinal='0',minor_number='3',uuid='GPU-a'} 90 0 30 30
                nvidia_gpu_jobId{instance='g1:9445',ordinal='0',minor_number='3',uuid='GPU-a'} 51234567 0 5.123457e+07 6.7108863e+07
                nvidia_gpu_power_usage_milliwatts{instance='g1:9445',ordinal='0',minor_number='3',uuid='GPU-a'} 250500
                nvidia_gpu_memory_total_bytes{instance='g1:9445',ordinal='0',minor_number='3',uuid='GPU-a'} 1073741824
                """, """
                g1:0 - GPU_UTIL 0:0.9 1:0.0 2:0.3 3:0.3
                g1:0 51234567 HELD 0:1.0
                g1:0 51234570 HELD 2:1.0
                g1:0 67108863 HELD 3:1.0
                g1:0 - POWER_WATTS 0:250.5
                g1:0 - MEMORY_TOTAL_MIB 0:1024.0
                """);
    }

    @ParameterizedTest
    @EnumSource
    void aMinorNumberIsNotDcgmsIndex(Container form) {
        assertReads(form, """
                DCGM_FI_DEV_GPU_UTIL{Hostname='g1',gpu='0',uuid='GPU-a'} 90
                DCGM_FI_DEV_GPU_UTIL{Hostname='g1',gpu='1',uuid='GPU-b'} 10
                nvidia_gpu_jobId{instance='g1:9445',minor_number='1',uuid='GPU-a'} 7
                """, """
                g1:0 - GPU_UTIL 0:0.9
                g1:1 - GPU_UTIL 0:0.1
                g1:0 7 HELD 0:1.0
                """);
    }

    @ParameterizedTest
    @EnumSource
    void whatJobstatsGoesOnServingAfterAJobIsLeftOut(Container form) {
        String slice =
                "{instance='g1:9445',ordinal='0',uuid='MIG-a',GPU_I_ID='2',name='NVIDIA H100 NVL MIG 1g.24gb',jobid=";
        Parsed<?> parsed = assertReads(form, """
                nvidia_gpu_graphics_util_percent%1$s'7'} 0.8 0.8
                nvidia_gpu_graphics_util_percent%1$s'8'} _ 0.2
                nvidia_gpu_memory_used_bytes%1$s'7'} 1048576
                nvidia_gpu_memory_used_bytes%1$s'8'} _ 1048576
                nvidia_gpu_jobId%1$s'7'} 7 7
                nvidia_gpu_jobId%1$s'8'} _ 8
                """.formatted(slice), """
                g1:0/2=0.143 7 GR_ENGINE_ACTIVE 0:0.8
                g1:0/2=0.143 8 GR_ENGINE_ACTIVE 1:0.2
                g1:0/2=0.143 7 MEMORY_USED_MIB 0:1.0
                g1:0/2=0.143 8 MEMORY_USED_MIB 1:1.0
                """);
        assertThat(parsed.counts().seriesPassedOver()).isEqualTo(Map.of("nvidia_gpu_jobId", 2L));
    }

    @Test
    void aJobIdThatIsNotExactIsDropped() {
        Parsed<?> parsed =
                parse(Container.WIDE_CSV, "nvidia_gpu_jobId{host='g1',ordinal='0'} 5.12346E+07 7.5 -1 5.01E+02");

        assertThat(read(parsed)).containsExactly("g1:0 501 HELD 3:1.0");
        assertThat(parsed.counts().samplesDropped()).isEqualTo(3);
        assertThat(parsed.notes()).singleElement().asString().contains("spreadsheet");
    }

    @ParameterizedTest
    @EnumSource
    void slurmJobExporterMeasuresSlicesToo(Container form) {
        Parsed<?> parsed = assertReads(form, """
                slurm_job_utilization_gpu{instance='g1:9798',slurmjobid='6',gpu='1',gpu_type='NVIDIA A30'} 70
                slurm_job_utilization_gpu_memory{instance='g1:9798',slurmjobid='6',gpu='1',gpu_type='NVIDIA A30'} 5
                slurm_job_power_gpu{instance='g1:9798',slurmjobid='6',gpu='1',gpu_type='NVIDIA A30'} 120000
                slurm_job_memory_usage_gpu{instance='g1:9798',slurmjobid='6',gpu='1',gpu_type='NVIDIA A30'} 2097152
                slurm_job_utilization_gpu{instance='g1:9798',slurmjobid='7',gpu='MIG-a',gpu_type='NVIDIA A30 MIG 2g.12gb'} 40
                slurm_job_utilization_gpu{instance='g1:9798',slurmjobid='8',gpu='MIG-b',gpu_type='NVIDIA A30'} 20
                """, """
                g1:6#1 6 GPU_UTIL 0:0.7
                g1:6#1 6 POWER_WATTS 0:120.0
                g1:6#1 6 MEMORY_USED_MIB 0:2.0
                g1:7#MIG-a/MIG-a=0.5 7 GR_ENGINE_ACTIVE 0:0.4
                g1:8#MIG-b/MIG-b=0.0 8 GR_ENGINE_ACTIVE 0:0.2
                """);
        assertThat(parsed.notes()).singleElement().asString().contains("DCGM mode");
    }

    @ParameterizedTest
    @EnumSource
    void ceemsMapMeetsItsGpusByUuidAndSlice(Container form) {
        assertReads(form, """
                DCGM_FI_PROF_GR_ENGINE_ACTIVE{hostname='g1',gpu='0',gpuuuid='GPU-a',gpuiid='5',GPU_I_PROFILE='3g.40gb'} 0.5 0.5
                DCGM_FI_DEV_GPU_UTIL{hostname='g1',gpu='1',gpuuuid='GPU-b'} 60 60
                gpu_gfx_activity{hostname='g1',index='2',gpuiid='0',gpuuuid='2017c',gpu_compute_partition_type='spx'} 10
                ceems_compute_unit_gpu_index_flag{hostname='g1',uuid='7',index='1',gpuuuid='GPU-a',gpuiid='5'} 1 0
                ceems_compute_unit_gpu_index_flag{hostname='g1',uuid='8',index='2',gpuuuid='GPU-b'} 0.25 0.25
                ceems_compute_unit_gpu_index_flag{hostname='g1',uuid='9',index='3',gpuuuid='2017c',gpuiid='0'} 1
                ceems_compute_unit_gpu_index_flag{hostname='g1',uuid='3a61-e7',manager='k8s',gpuuuid='GPU-b'} 1
                """, """
                g1:0/5=0.429 - GR_ENGINE_ACTIVE 0:0.5 1:0.5
                g1:1 - GPU_UTIL 0:0.6 1:0.6
                g1:2 - GPU_UTIL 0:0.1
                g1:0/5=0.429 7 HELD 0:1.0
                g1:1 8 HELD 0:0.25 1:0.25
                g1:2 9 HELD 0:1.0
                """);
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheFirstPartitionOfAnAmdGpuIsMeasured(Container form) {
        assertReads(form, """
                gpu_gfx_activity{hostname='m1',gpu_id='0',gpu_partition_id='NA',job_id='1'} 75
                site_gpu_used_vram{hostname='m1',gpu_id='0',gpu_partition_id='NA',job_id='1'} 2048
                amd_gpu_gfx_activity{hostname='m2',gpu_id='0',gpu_partition_id='0',gpu_compute_partition_type='dpx',job_id='2'} 80
                amd_gpu_gfx_activity{hostname='m2',gpu_id='1',gpu_partition_id='1',gpu_compute_partition_type='dpx',job_id='3'} 0
                amd_gpu_power_usage{hostname='m2',gpu_id='1',gpu_partition_id='1',gpu_compute_partition_type='dpx',job_id='3'} 0
                amd_gpu_gfx_activity{hostname='m3',gpu_id='0',gpu_partition_id='0',pod='p',namespace='ml'} 50
                amd_gpu_gfx_activity{hostname='m3',gpu_id='0',gpu_partition_id='1',pod='p',namespace='ml'} 0
                """, """
                m1:0 1 GPU_UTIL 0:0.75
                m1:0 1 MEMORY_USED_MIB 0:2048.0
                m2:0/0=0.5 2 GR_ENGINE_ACTIVE 0:0.8
                m2:1/1=0.5 3 HELD 0:1.0
                m3:0 ml/p GPU_UTIL 0:0.5
                """);
    }

    @ParameterizedTest
    @EnumSource
    void anInfoSeriesGivesTheIndexAndTheModel(Container form) {
        Parsed<?> parsed = assertReads(form, """
                nvidia_smi_utilization_gpu_ratio{instance='g1:9835',uuid='0a1b',pod='monitor-x'} 0.9
                nvidia_smi_power_draw_watts{instance='g1:9835',uuid='0a1b',pod='monitor-x'} 28.07
                nvidia_smi_gpu_info{instance='g1:9835',uuid='0a1b',index='3',name='NVIDIA L40S',pod='monitor-x'} 1
                """, """
                g1:3 - GPU_UTIL 0:0.9
                g1:3 - POWER_WATTS 0:28.07
                """);
        assertThat(DeviceNames.unify(parsed.samples()))
                .allMatch(series -> "NVIDIA L40S".equals(series.key().gpuModel()));
    }

    @ParameterizedTest
    @EnumSource(names = "WIDE_CSV", mode = EnumSource.Mode.EXCLUDE)
    void seriesThatAreNotReadAreCountedHoweverTheFileIsSplit(Container form) {
        byte[] content = form.write("""
                DCGM_FI_DEV_GPU_UTIL{gpu='0'} 1 2 3
                DCGM_FI_DEV_GPU_TEMP{gpu='0'} 1 2 3
                DCGM_FI_DEV_GPU_TEMP{gpu='1'} 1 2 3
                node:gpu_power_usage{gpu='1'} 1 2 3
                """).getBytes(UTF_8);

        assertThat(List.of(40, Integer.MAX_VALUE))
                .allSatisfy(split -> assertThat(
                                Samples.parse(content, split).counts().seriesPassedOver())
                        .isEqualTo(Map.of("DCGM_FI_DEV_GPU_TEMP", 2L, "node:gpu_power_usage", 1L)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1x", "-1", "1.5", "O", "#REF!", "1e3", "4294967296", "0 1", "NVIDIA A100"})
    void garbageInAnIndexIsNoOtherGpu(String index) {
        Parsed<?> parsed =
                Samples.parse("timestamp,index,utilization.gpu\n1772438400,0,5\n1772438460," + index + ",5\n");

        assertThat(parsed.samples()).hasSize(1);
        assertThat(parsed.faults()).singleElement().asString().startsWith("3: the GPU's index is");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "01", "1.0", "1,00", "nvidia1", "GPU 1", "gpu-1"})
    void oneIndexHasManySpellings(String index) {
        assertThat(read(parse(Container.JSON, "dcgm_power_usage{host='g1',gpu='" + index + "'} 5")))
                .containsExactly("g1:1 - POWER_WATTS 0:5.0");
    }

    @ParameterizedTest
    @CsvSource({
        "1g.24gb, NVIDIA H100 NVL, 1, 7",
        "1g.24gb, NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition, 1, 4",
        "2g.48gb+me.all, NVIDIA-RTX-PRO-6000-Blackwell-Server-Edition, 2, 4",
        "1g.24gb-me, NVIDIA RTX PRO 5000 Blackwell, 1, 2",
        "1g.16gb, NVIDIA RTX PRO 4500 Blackwell, 1, 2",
        "2g.48gb, NVIDIA GB200, 2, 7",
        "rtx_pro_6000_1g.24gb, '', 1, 4",
        "4g.96gb, '', 4, 4",
        "1g.24gb+gfx, '', 1, 4",
        "1g.24gb, '', 1, 7"
    })
    void theModelDecidesHowManySlicesThereAre(String profile, String model, int slices, double of) {
        assertThat(MigProfile.share(profile, model)).hasValue(slices / of);
    }

    @Test
    void theNameOfAFileOrTheSettingFixesTheUnitOfNamelessSeries() {
        String nameless = "timestamp,host,gpu,value\n1772438400,g1,0,1\n";

        assertThat(read(Samples.parse("dcgm_fi_dev_gpu_util_ratio.csv", nameless, Settings.defaults())))
                .containsExactly("g1:0 - GPU_UTIL 0:1.0");
        assertThat(read(Samples.parse(
                        "a.csv", nameless, Settings.defaults().with("input.metric", "nvidia_gpu_duty_cycle"))))
                .containsExactly("g1:0 - GPU_UTIL 0:0.01");
    }
}
