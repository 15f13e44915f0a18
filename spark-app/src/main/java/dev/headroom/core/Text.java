package dev.headroom.core;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Numbers and users' text as they appear in messages and on terminals. */
public final class Text {
    static final int QUOTED_LENGTH = 60;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\n]]");

    /** Asked for once a job. */
    private static final Map<Enum<?>, String> LABELS = new ConcurrentHashMap<>();

    private Text() {}

    /** Replaces control characters, so that a job name cannot steer a terminal. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    /** The same for a message of several lines. */
    public static String printableLines(String text) {
        return text.lines().map(Text::printable).collect(Collectors.joining("\n"));
    }

    /** The last guard before a terminal, for text that is already laid out in lines. */
    public static String withoutControls(String text) {
        return CONTROLS.matcher(text).replaceAll("?");
    }

    public static String shorten(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length - 3) + "...";
    }

    /** An offending value, safe and short enough for a message. */
    public static String quote(String value) {
        return "'" + printable(shorten(value, QUOTED_LENGTH)) + "'";
    }

    /** Such as "1 job" or "1,200 jobs". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Such as "1 GPU" or "2.5 GPUs". */
    public static String gpus(double count) {
        return number(count) + (count == 1 ? " GPU" : " GPUs");
    }

    public static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
    }

    /** With thousands separators, and decimals only where the number is small. */
    public static String number(double value) {
        double size = Math.abs(value);
        int decimals = size >= 1000 || value == Math.rint(value) ? 0 : size >= 1 ? 1 : 2;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    /** The same without decimals from ten up, for estimates. */
    public static String amount(double value) {
        return number(Math.abs(value) >= 10 ? Math.rint(value) : value);
    }

    /** In the one unit that suits it, such as "45 s", "12 min" or "3.5 h". */
    public static String duration(double seconds) {
        if (seconds < 3600) {
            return seconds < 60 ? Math.round(seconds) + " s" : number(seconds / 60) + " min";
        }
        return seconds < 72 * 3600 ? number(seconds / 3600) + " h" : number(seconds / 86_400) + " days";
    }

    /** An enum constant as settings and results spell it. */
    public static String label(Enum<?> constant) {
        return LABELS.computeIfAbsent(constant, any -> constant.name().toLowerCase(Locale.ROOT));
    }
}
