package dev.apus.benchmarks.apus;

/** An output of the counting jobs. */
record KeyCount(long key, long count) {}
