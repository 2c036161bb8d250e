package dev.apus.metrics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The meters that one job has in one registry. */
final class JobMeters {
  private final MeterRegistry registry;
  private final List<MonotonicCounter> tallies = new ArrayList<>();

  // Meters are equal when their names and tags are, as are those of a later job of the same name.
  private final Set<Meter> meters = Collections.newSetFromMap(new IdentityHashMap<>());

  JobMeters(MeterRegistry registry) {
    this.registry = registry;
  }

  Family under(String prefix, Tags tags) {
    return new Family(prefix, tags, null);
  }

  /** Reads the counters, and tells whether all of them know where they began. */
  boolean findBases() {
    tallies.forEach(MonotonicCounter::count);
    return tallies.stream().allMatch(MonotonicCounter::hasBase);
  }

  /** False once another job has taken their place. */
  boolean isRegistered() {
    return registry.getMeters().stream().anyMatch(meters::contains);
  }

  void remove() {
    registry.getMeters().stream().filter(meters::contains).forEach(registry::remove);
  }

  /** Adds meters that have the start of their names and their tags in common. */
  final class Family {
    private final String prefix;
    private final Tags tags;
    private final @Nullable String unit;

    private Family(String prefix, Tags tags, @Nullable String unit) {
      this.prefix = prefix;
      this.tags = tags;
      this.unit = unit;
    }

    Family in(String baseUnit) {
      return new Family(prefix, tags, baseUnit);
    }

    void gauge(String name, String description, DoubleSupplier value) {
      meters.add(
          Gauge.builder(prefix + name, value::getAsDouble)
              .description(description)
              .baseUnit(unit)
              .tags(tags)
              .register(registry));
    }

    void millis(String name, String description, DoubleSupplier value) {
      meters.add(
          TimeGauge.builder(prefix + name, value::getAsDouble, MILLISECONDS)
              .description(description)
              .tags(tags)
              .register(registry));
    }

    void counter(String name, String description, MonotonicCounter tally) {
      tallies.add(tally);
      // A registry holds the function strongly, but not the object that it passes to it.
      meters.add(
          FunctionCounter.builder(prefix + name, tally, weaklyHeld -> (double) tally.count())
              .description(description)
              .baseUnit(unit)
              .tags(tags)
              .register(registry));
    }
  }
}
