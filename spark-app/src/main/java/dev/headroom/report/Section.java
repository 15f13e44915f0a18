package dev.headroom.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A headed part of a {@link Page}, filled from top to bottom. */
final class Section {
    private final String label;
    private final String heading;
    private final List<Html> parts = new ArrayList<>();

    Section(String label, String heading) {
        this.label = label;
        this.heading = heading;
    }

    Section add(Html content) {
        parts.add(content);
        return this;
    }

    Section text(String paragraph) {
        return add(Html.of("<p>{}</p>", paragraph));
    }

    Html link() {
        return Html.of("<a href='#{}'>{}</a>", id(), label);
    }

    Html html() {
        return Html.of("<section id='{}'><h2>{}</h2>\n{}</section>", id(), heading, Html.join(parts));
    }

    private String id() {
        return label.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    }
}
