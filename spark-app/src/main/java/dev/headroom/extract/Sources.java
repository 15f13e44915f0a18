package dev.headroom.extract;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import dev.headroom.source.Source;
import dev.headroom.source.claw.ClawSource;
import dev.headroom.source.dcgm.DcgmSource;
import dev.headroom.source.helios.HeliosSource;
import dev.headroom.source.jobtable.JobTableSource;
import dev.headroom.source.kubernetes.KubernetesSource;
import dev.headroom.source.mit.MitSource;
import dev.headroom.source.pai.PaiSource;
import dev.headroom.source.philly.PhillySource;
import dev.headroom.source.slurm.SacctSource;
import dev.headroom.source.swf.SwfSource;
import dev.headroom.source.titan.TitanSource;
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
            new JobTableSource(),
            new SacctSource(),
            new DcgmSource(),
            new KubernetesSource(),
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
