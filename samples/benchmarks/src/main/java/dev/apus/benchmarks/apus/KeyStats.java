package dev.apus.benchmarks.apus;

/** An output of the keyed job. */
record KeyStats(long key, long count, double sum, double min) {}
