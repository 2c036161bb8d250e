package dev.apus.internal.contracts.shape;

/** A codec that adds something round the bytes of another. */
public interface Wrapper {
  /** What it adds. */
  enum Kind {
    /** Whether there is a value. */
    OPTIONAL,
    /** The length of the value. */
    FRAME
  }

  Kind kind();

  /** The codec inside. */
  Object content();
}
