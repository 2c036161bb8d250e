package dev.apus.benchmarks.cases;

import java.util.Locale;

/** An engine that cases can run on. */
public enum Contender {
  APUS,
  FLINK;

  /** Its name on the command line and in the table. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
