package dev.headroom.source;

import dev.headroom.core.InputException;
import dev.headroom.core.Text;
import java.util.List;
import java.util.stream.Collectors;

/** Every format, in the order in which they are offered a file: the more particular first. */
final class Sources {
    static final List<Source> ALL = List.of(
            new dev.headroom.source.claw.ClawSource(),
            new dev.headroom.source.philly.PhillySource(),
            new dev.headroom.source.mit.MitSource(),
            new dev.headroom.source.pai.PaiSource(),
            new dev.headroom.source.titan.TitanSource(),
            new dev.headroom.source.jobtable.JobTableSource(),
            new dev.headroom.source.slurm.SacctSource(),
            new dev.headroom.source.dcgm.DcgmSource(),
            new dev.headroom.source.kubernetes.KubernetesSource(),
            new dev.headroom.source.helios.HeliosSource(),
            new dev.headroom.source.swf.SwfSource());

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
