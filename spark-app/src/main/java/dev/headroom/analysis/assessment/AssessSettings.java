package dev.headroom.analysis.assessment;

import dev.headroom.analysis.efficiency.AceSettings;
import dev.headroom.analysis.energy.PowerModel;
import dev.headroom.core.Settings;
import dev.headroom.model.PrivacySettings;
import java.util.Map;

/** The settings of an assessment, as assess.conf and energy.conf describe them; {@code recorded} goes into the result. */
public record AssessSettings(
        AceSettings ace,
        PowerModel power,
        PrivacySettings privacy,
        Grade grade,
        Pace pace,
        Cool cool,
        Core core,
        Flux flux,
        LimitTotals.Rule limitRule,
        ActionFloorSettings floor,
        ImbalanceSettings imbalance,
        int rows,
        int subjects,
        double upperBoundWeight,
        double capPercentile,
        double capCoverage,
        TableFormat tableFormat,
        Map<String, Object> recorded) {
    static final int MOST_ROWS = 1000;

    /** Of the per-job tables. */
    public enum TableFormat {
        CSV,
        PARQUET
    }

    public static AssessSettings of(Settings settings) {
        AceSettings ace = AceSettings.of(settings);
        Map<String, Object> recorded = settings.describe("assess", "energy", "fleet.one-pool");
        recorded.remove("assess.table-format");
        return new AssessSettings(
                ace,
                new PowerModel(settings),
                new PrivacySettings(settings),
                new Grade(settings),
                new Pace(settings),
                new Cool(settings),
                new Core(settings),
                new Flux(settings),
                LimitTotals.Rule.of(settings, ace),
                ActionFloorSettings.of(settings),
                ImbalanceSettings.of(settings),
                settings.integer("assess.rows", 1, MOST_ROWS),
                settings.integer("assess.atlas.subjects", 0, 100),
                settings.fraction("assess.atlas.upper-bound-weight"),
                settings.fraction("energy.cap-percentile"),
                settings.fraction("energy.cap-coverage"),
                settings.choice("assess.table-format", TableFormat.class),
                recorded);
    }
}
