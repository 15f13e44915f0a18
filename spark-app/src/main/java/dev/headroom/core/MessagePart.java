package dev.headroom.core;

import java.io.Serializable;

/** A piece of a {@link Message}. */
public record MessagePart(PartKind kind, String text) implements Serializable {}
