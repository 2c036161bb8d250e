package dev.apus.benchmarks.workload;

import java.util.Map;

/**
 * What is kept of some of a job's outputs.
 *
 * @param checksum covers the key and count of each output. Unlike a running sum or minimum, these
 *     do not depend on how the partitions were interleaved.
 * @param latest each key's latest output, of those that came after the generator was stopped
 */
public record Digest(long outputs, long checksum, Map<Long, Stats> latest) {
  static long checksumOf(long key, long count) {
    return SplitMix.hash((key << 32) + count);
  }
}
