package dev.headroom.core;

import static dev.headroom.core.FlagKind.ITEM;
import static dev.headroom.core.FlagKind.LIST;
import static dev.headroom.core.FlagKind.NUMBER;
import static dev.headroom.core.FlagKind.PERCENT;
import static dev.headroom.core.FlagKind.REPEATED;
import static dev.headroom.core.FlagKind.TEXT;
import static dev.headroom.core.FlagKind.TOGGLE;
import static dev.headroom.core.FlagKind.WHOLE;

import java.util.List;

/** Every flag that stands for a setting, in the groups that commands take. Options and messages are made from it. */
@SuppressWarnings("ImmutableEnumChecker") // An immutable list of records.
public enum FlagGroup {
    FORMAT(
            20,
            TEXT.flag("--source NAME", "input.source", "The format, if it is not to be recognised from the content."),
            TEXT.flag("--input-path NAME", "input.path", "The kind of input: sacct, dcgm, k8s_metrics or claw."),
            REPEATED.flag(
                    "--telemetry PATH", "input.telemetry", "GPU measurements to join to the jobs; can be repeated."),
            TEXT.flag("--columns A,B,...", "input.columns", "The columns of a file without a header."),
            TEXT.flag(
                    "--delimiter TEXT",
                    "input.delimiter",
                    "The field delimiter, if it cannot be found from the header."),
            TEXT.flag("--zone ZONE", "input.zone", "The zone of times that name none, such as Europe/Berlin."),
            TEXT.flag(
                    "--recipe NAME",
                    "input.recipe",
                    "default, or published to follow a public trace's published result.")),
    SELECTION(
            30,
            TEXT.flag("--from TIME", "select.from", "The window's start, as a date or time."),
            TEXT.flag("--to TIME", "select.to", "The window's end, which is not part of it."),
            TEXT.flag("--cluster NAME", "select.cluster", "Only this cluster's jobs."),
            TEXT.flag("--partition NAME", "select.partition", "Only this partition's jobs.")),
    OWNERS(
            34,
            LIST.flag("--user NAME", "select.users", "Only these users' jobs."),
            LIST.flag("--account NAME", "select.accounts", "Only these accounts' jobs.")),
    IDLE(
            10,
            TEXT.flag("--for TIME", "idle.for", "How long all its GPUs must have been idle (default: 2h)."),
            LIST.flag("--exempt-partition NAME", "idle.exempt.partitions", "Leave out these partitions."),
            LIST.flag("--exempt-user NAME", "idle.exempt.users", "Leave out these users."),
            REPEATED.flag(
                    "--exempt-name REGEX",
                    "idle.exempt.names",
                    "Leave out jobs whose whole name matches; can be repeated.")),
    NOTICES(
            3,
            TEXT.flag("--domain DOMAIN", "notices.domain", "What follows the @ in users' addresses."),
            TEXT.flag(
                    "--template FILE",
                    "notices.template",
                    "Your own Mustache template; its first line is the subject."),
            TEXT.flag(
                    "--quiet-for TIME",
                    "notices.quiet-for",
                    "Tell no user the same thing twice within this time, such as 7d."),
            TOGGLE.flag("--only-idle", "notices.only-idle", "Tell only of jobs that are idle now.")),
    ANALYZE(
            40,
            NUMBER.flag("--assume-util 0..1", "ace.assume-util", "The utilization to assume for unmeasured jobs."),
            TEXT.flag(
                    "--workload KIND",
                    "ace.workload",
                    "Take the threshold of this kind of work, such as large-training.")),
    SITE(
            3,
            TEXT.flag(
                    "--site FILE",
                    "fleet.site",
                    "The pools of GPUs, prices, cooling and carbon, as in conf/site.example.conf.")),
    CAPACITY(
            3,
            TEXT.flag(
                    "--capacity N|FILE",
                    "flex.capacity",
                    "The cluster's GPUs, nodes or CPUs: a number, or a CSV file with date and capacity.")),
    FLEX(
            40,
            TEXT.flag("--jobs KIND", "flex.jobs", "Study gpu jobs, cpu jobs or both."),
            TEXT.flag("--baseline KIND", "flex.baseline", "observed for the recorded starts, or fifo for a replay."),
            NUMBER.flag(
                    "--max-delay 0..1",
                    "flex.max-delay",
                    "How much a job's time from submission to end may grow; 0.05 by default."),
            WHOLE.flag("--call-minutes N", "flex.calls.minutes", "A call's length; 15 by default."),
            TEXT.flag(
                    "--calls FILE",
                    "flex.calls.file",
                    "Also answer these calls: a CSV file with start, and minutes or end."),
            TEXT.flag(
                    "--sweep LIST",
                    "flex.sweep.over",
                    "Also vary any of delay, call-length and preemption, separated by commas."),
            NUMBER.flag("--price MONEY", "flex.firm.price", "What one firm kilowatt earns in a year."),
            NUMBER.flag("--pue PUE", "flex.power.pue", "Count the facility's power, at this PUE."),
            TOGGLE.flag("--merge", "flex.merge.enabled", "Merge each day's jobs by K-means, as the paper did."),
            TEXT.flag("--effort LEVEL", "flex.effort", "fast, the default, or thorough.")),
    SIMULATE(
            40,
            TEXT.flag(
                    "--scheduler KIND",
                    "simulate.scheduler",
                    "fifo, easy or first-fit; by default the one that fits each pool's recorded waits."),
            TEXT.flag("--jobs KIND", "flex.jobs", "Replay gpu jobs or cpu jobs."),
            NUMBER.flag(
                    "--commit SIZE", "simulate.commit", "Shed this much at each call, in place of seeking the offer."),
            TEXT.flag("--unit UNIT", "simulate.unit", "kw, the default, or gpus."),
            TEXT.flag(
                    "--calls FILE",
                    "simulate.calls.file",
                    "Answer these calls: a CSV file with start, and minutes or end."),
            NUMBER.flag("--calls-per-year N", "simulate.calls.per-year", "The rate of random calls; 365 by default."),
            NUMBER.flag("--call-minutes N", "simulate.calls.minutes", "A call's longest length; 15 by default."),
            TEXT.flag(
                    "--signal FILE",
                    "simulate.calls.signal",
                    "A series of frequency, price or carbon intensity that gives the calls."),
            NUMBER.flag("--below LEVEL", "simulate.calls.below", "The signal calls while it is below this."),
            NUMBER.flag("--above LEVEL", "simulate.calls.above", "The signal calls while it is above this."),
            TOGGLE.flag(
                    "--move-dates",
                    "simulate.calls.move",
                    "Move calls and series onto the trace's dates by whole weeks."),
            NUMBER.flag(
                    "--max-delay 0..1",
                    "flex.max-delay",
                    "The share of its work that a job may lose; 0.05 by default."),
            NUMBER.flag("--price MONEY", "flex.firm.price", "What one promised kilowatt earns in a year."),
            NUMBER.flag("--penalty MONEY", "simulate.offer.penalty", "What one kilowatt costs at a missed call."),
            NUMBER.flag("--pue PUE", "flex.power.pue", "Count the facility's power, at this PUE."),
            REPEATED.flag(
                    "--what-if CHANGES",
                    "simulate.what-if.scenarios",
                    "A scenario, such as add-gpus=64 or add-gpus=POOL:64; repeat it for more. The other changes are right-size,"
                            + " end-idle-minutes, cap-watts, price-above and carbon-above."),
            TEXT.flag("--scenarios FILE", "simulate.what-if.file", "A CSV file with a scenario in each row."),
            TEXT.flag(
                    "--energy-price N|FILE",
                    "simulate.what-if.energy-price",
                    "Money for a megawatt-hour: a number, or a series."),
            TEXT.flag(
                    "--carbon N|FILE",
                    "simulate.what-if.carbon",
                    "Grams of CO2 for a kilowatt-hour: a number, or a series.")),
    ASSESS(
            6,
            TOGGLE.flag(
                    "--pseudonymise --pseudonymize",
                    "privacy.pseudonymise",
                    "Replace users, accounts, job names and job ids in every output.")),
    COMPARE(
            3,
            TEXT.flag("--by KIND", "compare.by", "release (the default), month, period or store."),
            TEXT.flag(
                    "--before LABEL",
                    "compare.before",
                    "A release, a month or a period FROM..TO; by default the one before the last."),
            TEXT.flag("--after LABEL", "compare.after", "The same for the other side; by default the last."),
            TEXT.flag("--release-column NAME", "compare.release-column", "The input's column that holds the release."),
            TEXT.flag(
                    "--release-pattern REGEX",
                    "compare.release-pattern",
                    "Finds the release in a job name, as its first group."),
            TEXT.flag("--application NAME", "compare.application", "Only the jobs of this name, without its release."),
            TEXT.flag(
                    "--metric NAME",
                    "compare.metric",
                    "What the limit applies to, per job: gpu-hours, cpu-hours or kwh."),
            PERCENT.flag(
                    "--limit PERCENT",
                    "compare.limit-percent",
                    "Exit 3 if the metric rises by more than this, such as 10%."),
            WHOLE.flag(
                    "--min-jobs N", "compare.min-jobs", "Apply the limit only where both sides have this many jobs."),
            TOGGLE.flag("--pseudonymise --pseudonymize", "privacy.pseudonymise", "Replace the applications' names.")),
    COLLECT(
            2,
            TEXT.flag("--duration TIME", "collect.duration", "How long to sample, such as 24h (default: once)."),
            TEXT.flag("--interval TIME", "collect.interval", "The time between samples (default: 30s)."),
            TEXT.flag("--since TIME", "collect.since", "How far back to ask sacct and Prometheus (default: 7d)."),
            TEXT.flag("--prometheus URL", "collect.prometheus.url", "A Prometheus server that has DCGM's series."),
            TEXT.flag("--token-file FILE", "collect.prometheus.token-file", "Holds a bearer token for that server."),
            TEXT.flag("--dcgm-exporter URL", "collect.dcgm-exporter", "Its address, if not this node's port 9400."),
            ITEM.flag(
                    "--inference URL",
                    "collect.inference",
                    "The metrics of vLLM or NIM, if not on this node's port 8000."),
            LIST.flag(
                    "--only TOOL",
                    "collect.only",
                    "Ask only these: dcgm-exporter, nvidia-smi, processes, prometheus, sacct, kubectl, inference."),
            LIST.flag("--skip TOOL", "collect.skip", "Do not ask these."),
            TOGGLE.flag(
                    "--pseudonymise --pseudonymize",
                    "privacy.pseudonymise",
                    "Replace the names of users, accounts, jobs and pods."),
            TEXT.flag(
                    "--key-file FILE",
                    "collect.pseudonym-key-file",
                    "Pseudonymise with this secret, so that runs agree."));

    /** The first flag's place in a command's help; the others follow it. */
    public final int order;

    public final List<SettingFlag> flags;

    FlagGroup(int order, SettingFlag... flags) {
        this.order = order;
        this.flags = List.of(flags);
    }
}
