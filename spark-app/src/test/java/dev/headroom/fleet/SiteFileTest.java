package dev.headroom.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.InputException;
import dev.headroom.core.Settings;
import dev.headroom.core.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFileTest {
    @TempDir
    private Path folder;

    private Site read(String text) throws IOException {
        return SiteFile.read(
                Storage.standalone(),
                Files.writeString(folder.resolve("site.conf"), text).toString(),
                Settings.defaults());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cooling.puee = 1.2 | unknown key 'cooling.puee'; the keys here are type, built, climate-zone, pue,
            colling { pue = 1.2 } | unknown key 'colling'; the keys here are name, scheduler, year, cooling,
            cooling { pue = 0.9 } | cooling.pue must be a number from 1 to 5, not '0.9'
            cooling.pue = high | cooling.pue must be a number from 1 to 5, not 'high'
            cooling.pue = NaN | cooling.pue must be a number from 1 to 5
            cooling.climate-zone = 9Z | must be one of 1A, 2A, 2B, 3A, 3B, 3C, 4A, 4C, 5A, 5B, 6A, 6B, 7, 8, not '9Z'
            cooling.type = ice | must be one of air, hybrid, liquid, water
            cooling.built = 2008.5 | must be a whole number from 1950 to 2100
            cooling = air | cooling must be a group in braces
            cooling { facility-mwh = 90, it-mwh = 100 } | must be from 1 to 5 times it-mwh
            cooling { pue = 1.2, facility-mwh = 130, it-mwh = 100 } | give one of them
            hardware.gpus = [{ model = H100 }] | hardware.gpus.count is missing
            hardware.gpus = [H100] | must be a list of groups
            hardware.gpus = [{ model = H100, count = 8, yaer = 2020 }] | unknown key 'hardware.gpus.yaer'
            hardware.gpus = [{ model = H100, count = 8, mig-configured = 7, mig-active = 8 }] | must be a number from 0 to 7
            hardware.gpus = [{ model = H100, count = 8, partitions = [a, b] }, { model = L4, count = 8, partitions = b }] | puts the partition 'b' in two pools, 'H100' and 'L4'
            hardware.gpus = [{ model = H100, count = 8, pool = x }, { model = H100, count = 8, pool = y }] | puts the 'H100' in two pools, 'x' and 'y'
            hardware.gpus = [{ model = H100, count = 8, per-gpu-hour = 2 }] | per-gpu-hour needs prices.currency
            prices.currency = EUR, hardware.gpus = [{ model = L4, count = 8, per-gpu-hour = 2 }, { model = L4, count = 8, per-gpu-hour = 3 }] | a pool has one price
            hardware.gpus = [{ model = H100, count = 8, partitions = [{ a = 1 }] }] | must be a list of names
            carbon.grid-region = Mars | must be one of AKGD, CA_ON,
            carbon.ppa-documented = maybe | must be true or false
            prices.per-kwh = 0.2 | needs prices.currency
            prices.currency = \ufffd | must be text in UTF-8
            prices.currency = $ | in double quotes
            cooling { pue = 1,45 } | numbers as in 1100.5
            quotas.research = -1 | quotas.research must be a number from
            """)
    void aMistakeNamesItsLineAndWhatIsAllowed(String line, String complaint) {
        assertThatThrownBy(() -> read("# ours\r\nname = x\r\n" + line + "\r\n"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("site.conf, line 3: ")
                .hasMessageContaining(complaint);
    }

    @Test
    void anEmptyOrBrokenFileIsRefused() {
        assertThatThrownBy(() -> read("# nothing\n")).hasMessageContaining("holds no site facts");
        assertThatThrownBy(() -> read("cooling {\n pue = 1.2\n"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("site.conf");
    }

    @Test
    void readsFactsAsPeopleWriteThem() throws IOException {
        Site site = read(
                "\ufeffcooling { type = Air, climate-zone = 6a, facility-mwh = 150, it-mwh = 100 }\nhardware.workload = Large\u00a0training\ncarbon { grid-region = ca-on, recs-same-year = True }");
        assertThat(site.cooling()).isEqualTo(new Site.Cooling("air", null, "6A", 1.5, 150.0));
        assertThat(site.hardware().workload()).isEqualTo("large-training");
        assertThat(site.carbon().gridKgPerMwh()).isEqualTo(29);
        assertThat(site.carbon().recsSameYear()).isTrue();
    }
}
