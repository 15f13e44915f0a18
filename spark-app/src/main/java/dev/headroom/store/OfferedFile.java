package dev.headroom.store;

import org.apache.hadoop.fs.Path;

/**
 * An input file, unpacked, that an ingest is about to read.
 *
 * @param name as the user knows it
 * @param path where its plain text is
 * @param fingerprint that of its {@link dev.headroom.model.InputCounts}
 */
public record OfferedFile(String name, Path path, long bytes, String fingerprint) {}
