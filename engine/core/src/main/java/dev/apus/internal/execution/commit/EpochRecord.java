package dev.apus.internal.execution.commit;

/**
 * What is needed to give an epoch's output again: a source's reads, a Swift map's sequence of work,
 * or a Transform's batches.
 *
 * @param made the last batch of each output lane after the epoch
 */
public record EpochRecord(long epoch, long[] made, byte[] content) {}
