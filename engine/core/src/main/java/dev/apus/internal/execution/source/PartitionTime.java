package dev.apus.internal.execution.source;

/**
 * Where a partition stands in event time, for telling which one holds the others back.
 *
 * @param movedAt when its watermark last rose
 * @param isAwaited whether it has nothing new, and no time-out will end the wait for it
 */
public record PartitionTime(String label, long watermark, long movedAt, boolean isAwaited) {}
