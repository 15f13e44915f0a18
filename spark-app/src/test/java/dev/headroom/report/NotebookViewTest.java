package dev.headroom.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NotebookViewTest {
    private final NotebookView view = new NotebookView("jobs.csv", true);

    @Test
    void everyBarKeepsItsName() {
        List<Object[]> rows = IntStream.range(0, 60)
                .mapToObj(i -> new Object[] {"user " + i, i})
                .toList();

        assertThat(view.bars("By user", new NotebookView.Cells(List.of("user", "hours"), rows)))
                .contains(rows.stream().map(row -> ">" + row[0] + "<").toList())
                .contains("Synthetic data", "From jobs.csv");
    }

    @Test
    void anUnknownIsNotDrawnAsZero() {
        NotebookView.Cells cells = new NotebookView.Cells(
                List.of("day", "load"), List.of(new Object[] {2, 1.0}, new Object[] {1, null}, new Object[] {0, 1.0}));

        assertThat(view.bars("Load", cells)).containsOnlyOnce("unknown");
        assertThat(view.lines("Load", cells)).as("in order, with a gap").contains("d='M0.0 0.0h0M100.0 0.0h0'");
    }

    @Test
    void aLineBreaksWhereTimesLackRows() {
        List<Object[]> rows = IntStream.of(50, 0, 1, 49)
                .mapToObj(minute -> new Object[] {Instant.ofEpochSecond(60L * minute), 1.0})
                .toList();
        assertThat(view.lines("Use", new NotebookView.Cells(List.of("time", "use"), rows)))
                .contains("d='M0.0 0.0L2.0 0.0M98.0 0.0L100.0 0.0'");

        List<Object[]> calls = IntStream.of(1, 2, 3, 50)
                .mapToObj(count -> new Object[] {count, 1.0})
                .toList();
        assertThat(view.lines("Calls", new NotebookView.Cells(List.of("calls", "size"), calls)))
                .as("numbers need no even steps")
                .containsPattern("d='M[^M']*'");
    }

    @Test
    void usersTextCanStartNeitherMarkupNorAnotherOutput() {
        String name = "<script>\n%html <img>";
        NotebookView.Cells cells =
                new NotebookView.Cells(List.of("name", name), List.<Object[]>of(new Object[] {name, 1}));

        assertThat(List.of(
                        view.bars(name, cells),
                        view.lines(name, cells),
                        view.table(name, cells),
                        view.page(name),
                        view.summary(name, List.of(name)),
                        NotebookView.refusal(name)))
                .allSatisfy(html -> assertThat(html).contains("&lt;script").doesNotContain("<script", "<img", "\n"));
    }
}
