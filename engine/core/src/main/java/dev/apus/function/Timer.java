package dev.apus.function;

import dev.apus.time.TimeDomain;

/** A timer that fires. */
public record Timer(TimeDomain domain, long time) {}
