package dev.headroom.report;

import com.samskivert.mustache.Mustache;
import dev.headroom.core.Resources;
import dev.headroom.core.Text;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/** One self-contained HTML file. Its policy lets it load nothing and run no script but the table sorter. */
final class Page {
    private final String title;
    private final String subtitle;
    private final List<Html> opening = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();

    Page(String title, String subtitle) {
        this.title = title;
        this.subtitle = subtitle;
    }

    /** Adds to what stands between the title and the first section. */
    Page open(Html content) {
        opening.add(content);
        return this;
    }

    /** Starts a section, which the page's menu lists under {@code label}. */
    Section section(String label, String heading) {
        Section section = new Section(label, heading);
        sections.add(section);
        return section;
    }

    String render() {
        String script = resource("sort.js");
        return Mustache.compiler()
                .compile(resource("page.html"))
                .execute(Map.of(
                        "title", Text.printable(title),
                        "subtitle", Text.printable(subtitle),
                        "style", resource("report.css"),
                        "script", script,
                        "scriptHash", Base64.getEncoder().encodeToString(DigestUtils.sha256(script)),
                        "menu", Html.each(sections, Section::link),
                        "opening", Html.join(opening),
                        "sections", Html.each(sections, Section::html)));
    }

    /** Browsers hash a script with its line ends made plain, however the file was checked out. */
    private static String resource(String name) {
        return Resources.text("headroom/report/" + name).replace("\r\n", "\n");
    }
}
