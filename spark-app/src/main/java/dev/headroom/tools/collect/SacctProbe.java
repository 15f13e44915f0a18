package dev.headroom.tools.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Text;
import dev.headroom.ingest.format.claw.PackagePart;
import dev.headroom.ingest.format.slurm.SacctExport;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Exports the accounting a day at a time, from where it left off. The reader merges jobs that several days show. */
final class SacctProbe implements Probe {
    private static final Duration PAGE = Duration.ofDays(1);
    /** The database hears of a job a little late. */
    private static final Duration OVERLAP = Duration.ofMinutes(5);

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Map<String, String> ENVIRONMENT =
            Map.of("SLURM_TIME_FORMAT", "%s", "SLURM_BITSTR_LEN", "0", "TZ", "UTC");

    private final ExternalCommand sacct;
    private final Privacy privacy;
    private Instant reached;

    SacctProbe(ExternalCommand sacct, Instant from, Privacy privacy) {
        this.sacct = sacct;
        this.privacy = privacy;
        reached = from;
    }

    @Override
    public PackagePart part() {
        return PackagePart.SACCT;
    }

    @Override
    public void take(Instant now, PackageWriter out) throws Unavailable {
        Instant end;
        do {
            end = reached.plus(PAGE).plus(OVERLAP).isBefore(now) ? reached.plus(PAGE) : now;
            // A job's name can hold line breaks and bars, but not a delimiter that nobody knew when it was submitted.
            String delimiter = "|" + UUID.randomUUID() + "|";
            String printed = sacct.text(
                    ENVIRONMENT,
                    "-a",
                    "-D",
                    "-P",
                    "--noconvert",
                    "-S",
                    TIME.format(reached),
                    "-E",
                    TIME.format(end.plusSeconds(1)),
                    "-o",
                    SacctExport.FIELDS,
                    "--delimiter=" + delimiter);
            String export = SacctExport.inSingleLines(printed, delimiter);
            Optional<String> kept = privacy.on()
                    ? SacctExport.disguised(export, privacy::name)
                    : Optional.of(export)
                            .filter(text -> text.lines().findFirst().orElse("").contains("JobID"));
            out.add(
                    part(),
                    kept.orElseThrow(() -> new Unavailable(Text.quote(sacct.path()) + " printed no header"))
                            .getBytes(UTF_8));
            reached = end.equals(now) ? now.minus(OVERLAP) : end;
        } while (!end.equals(now));
    }
}
