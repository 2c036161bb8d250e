package dev.apus.internal.contracts.shape;

import java.util.List;

/** A codec of a sealed interface, which hands each value to that of its record. */
public interface Variants {
  /** The codecs of the records. */
  List<?> members();
}
