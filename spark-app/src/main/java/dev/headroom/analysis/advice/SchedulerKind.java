package dev.headroom.analysis.advice;

import dev.headroom.fleet.Site;
import dev.headroom.result.InputPath;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides how PACE is scored, and in whose terms advice is given. */
public enum SchedulerKind {
    SLURM,
    KUBERNETES,
    OTHER;

    private static final Set<String> SLURM_SOURCES = Set.of("sacct", "helios", "mit-supercloud");

    /** What the site file says, else what the formats of the input show. */
    public static SchedulerKind of(Site site, List<String> sources, @Nullable InputPath inputPath) {
        if (site.scheduler() != null) {
            return valueOf(site.scheduler().toUpperCase(Locale.ROOT));
        }
        if (sources.stream().anyMatch(SLURM_SOURCES::contains)) {
            return SLURM;
        }
        return inputPath == InputPath.K8S_METRICS || sources.contains("kubernetes") ? KUBERNETES : OTHER;
    }
}
