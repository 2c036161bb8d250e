package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.OutputTally;

/** An output of the keyed job. */
record KeyStats(long key, long count, double sum, double min) {
  void addTo(OutputTally tally) {
    tally.add(key, count, sum, min);
  }
}
