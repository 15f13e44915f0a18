package dev.headroom.settings;

import dev.headroom.analysis.routine.RoutineWarning;
import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Text;
import dev.headroom.core.WarningCode;
import dev.headroom.core.Wording;
import dev.headroom.ingest.join.JoinWarning;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Every code that a site can silence. */
final class WarningCodes {
    static final List<String> ALL = Stream.<WarningCode[]>of(JoinWarning.values(), RoutineWarning.values())
            .flatMap(Arrays::stream)
            .map(WarningCode::code)
            .toList();

    private WarningCodes() {}

    static void check(Settings settings) {
        for (String code : settings.texts(Wording.SILENCE)) {
            if (!ALL.contains(code)) {
                throw new InputException("setting " + Wording.SILENCE + ": no warning has the code " + Text.quote(code)
                        + "; a warning's code stands in brackets at the end of its first line");
            }
        }
    }
}
