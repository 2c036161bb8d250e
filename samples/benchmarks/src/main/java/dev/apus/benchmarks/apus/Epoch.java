package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.Digest;
import dev.apus.codec.Codec;

/** What one subtask of a sink publishes at once. */
record Epoch(int subtask, long number, Digest digest) {
  static final Codec<Epoch> CODEC = Codec.ofRecord(Epoch.class);
}
