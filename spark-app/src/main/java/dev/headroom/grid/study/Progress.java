package dev.headroom.grid.study;

/** Is told, a few times a second and on the calling thread, how far a study has come. */
@FunctionalInterface
public interface Progress {
    Progress IGNORED = (done, total) -> {};

    void solved(long done, long total);
}
