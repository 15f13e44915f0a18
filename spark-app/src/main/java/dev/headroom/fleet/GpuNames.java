package dev.headroom.fleet;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds a GPU in a table of models, however a scheduler or a driver spells its name. */
public final class GpuNames {
    /** Words end at punctuation, and before a form factor or a memory size that is written on, as in "V100M32". */
    private static final Pattern WORD_END = Pattern.compile("[^a-z0-9]+|(?<=\\d)(?=sxm|pcie|nvl|m\\d)");

    private static final Set<String> BRANDS = Set.of("", "nvidia", "tesla", "geforce", "amd", "instinct");

    private GpuNames() {}

    /** The longest key each of whose words is in the name: {@code a100-pcie} for "NVIDIA A100 80GB PCIe". */
    public static Optional<String> match(Collection<String> keys, String name) {
        Set<String> spellings = spellings(name);
        return keys.stream()
                .filter(key -> spellings.containsAll(words(key)))
                .max(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
    }

    /** Tells whether one name is the other, or a shorter form of it. The maker's name does not count. */
    static boolean alike(String first, String second) {
        return shortens(first, second) || shortens(second, first);
    }

    private static boolean shortens(String shorter, String name) {
        List<String> words =
                words(shorter).stream().filter(word -> !BRANDS.contains(word)).toList();
        return shorter.equalsIgnoreCase(name)
                || (!words.isEmpty() && spellings(name).containsAll(words));
    }

    private static List<String> words(String text) {
        return WORD_END.splitAsStream(text.toLowerCase(Locale.ROOT)).toList();
    }

    /** Each word, and each run of up to three words written as one: "RTX 4090" holds rtx4090, but "V100-SXM2" no v100s. */
    private static Set<String> spellings(String name) {
        List<String> words = words(name);
        Set<String> spellings = new HashSet<>();
        for (int first = 0; first < words.size(); first++) {
            for (int end = first + 1; end <= Math.min(first + 3, words.size()); end++) {
                spellings.add(String.join("", words.subList(first, end)));
            }
        }
        return spellings;
    }
}
