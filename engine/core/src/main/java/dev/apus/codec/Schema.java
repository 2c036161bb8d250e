package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;

/**
 * Describes the bytes that a codec writes. A job stores its schemas, so that a later version can
 * match fields by name, and tools can show state without the job's classes.
 *
 * <p>A schema is an immutable value, and prints like {@code Meter(id: string, total: long)}. Get
 * one from {@link Codec#schema} or {@link #opaque}; other implementations are refused.
 */
public interface Schema {
  /** The stored form of a schema. */
  Codec<Schema> CODEC = new ShapeCodec();

  /**
   * Describes bytes that only their own codec understands. The name is the format's durable
   * identity: what was stored under one name is never given to a codec with another.
   */
  static Schema opaque(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("An opaque schema needs a name");
    }
    return new ShapeSchema(new Shape.Opaque(name));
  }
}
