package dev.apus.internal.commit;

/**
 * What is needed to give an epoch's output again: a source's reads, a Swift map's order, or a
 * Transform's batches.
 *
 * @param made the last batch of each output lane after the epoch
 */
public record EpochLog(long epoch, long[] made, byte[] content) {}
