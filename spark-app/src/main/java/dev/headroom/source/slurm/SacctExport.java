package dev.headroom.source.slurm;

/** The export that gives the most, for advice and for the collector. */
public final class SacctExport {
    /** JobName comes last, where a delimiter in it does least harm. */
    public static final String FIELDS = "Cluster,JobID,JobIDRaw,User,Account,Partition,State,Submit,Eligible,Start,End,"
            + "ElapsedRaw,TimelimitRaw,NodeList,ReqTRES,AllocTRES,TRESUsageInTot,ConsumedEnergyRaw,AdminComment,JobName";

    static final String ADVICE =
            "Export with:\n  SLURM_TIME_FORMAT=%s sacct -a -D -P --noconvert -S now-30days -E now -o " + FIELDS
                    + " > sacct.txt";

    private SacctExport() {}
}
