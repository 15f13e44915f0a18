package dev.headroom.ingest;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.ingest.files.Source;
import dev.headroom.ingest.format.claw.ClawSource;
import dev.headroom.ingest.format.dcgm.DcgmSource;
import dev.headroom.ingest.format.helios.AcmeSource;
import dev.headroom.ingest.format.helios.HeliosSource;
import dev.headroom.ingest.format.jobtable.JobTableSource;
import dev.headroom.ingest.format.kubernetes.KubernetesSource;
import dev.headroom.ingest.format.mit.MitSource;
import dev.headroom.ingest.format.pai.PaiSource;
import dev.headroom.ingest.format.pbs.PbsSource;
import dev.headroom.ingest.format.philly.PhillySource;
import dev.headroom.ingest.format.slurm.SacctSource;
import dev.headroom.ingest.format.swf.SwfSource;
import dev.headroom.ingest.format.titan.TitanSource;
import java.util.List;
import java.util.stream.Collectors;

/** Every format, in the order in which they are offered a file: the more particular first. */
final class Sources {
    static final List<Source> ALL = List.of(
            new ClawSource(),
            new PhillySource(),
            new MitSource(),
            new PaiSource(),
            new TitanSource(),
            new PbsSource(),
            new JobTableSource(),
            new SacctSource(),
            new DcgmSource(),
            new KubernetesSource(),
            new AcmeSource(),
            new HeliosSource(),
            new SwfSource());

    private Sources() {}

    static Source named(String name) {
        return ALL.stream()
                .filter(source -> source.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                        new InputException("there is no source " + Text.quote(name) + "; the sources are " + names()));
    }

    static String names() {
        return ALL.stream().map(Source::name).sorted().collect(Collectors.joining(", "));
    }
}
