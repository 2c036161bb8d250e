package dev.apus.function;

import dev.apus.time.TimeDomain;
import java.time.Instant;

/** A timer that fires. */
public record Timer(TimeDomain domain, long time) {
  public Timer(TimeDomain domain, Instant time) {
    this(domain, time.toEpochMilli());
  }

  public Instant instant() {
    return Instant.ofEpochMilli(time);
  }
}
