package dev.apus.benchmarks.cases;

import java.time.Duration;

/** How long a run warms up after its first output, and how long it is then measured. */
public record Timing(Duration warmUp, Duration measuring) {}
