package dev.apus.time;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** Seeded input that is out of order, and what a plain loop says is late in it. */
final class Disorder {
  static final int MAX_DELAY = 12;

  final ListSource<Event> source = ListSource.bounded(Event.CODEC);
  final List<Event> onTime = new ArrayList<>();
  final List<Event> late = new ArrayList<>();

  private final Map<Event, int[]> positions = new HashMap<>();

  Disorder(Random random) {
    int id = 0;
    for (int partition = random.nextInt(3); partition >= 0; partition--) {
      List<Event> events = new ArrayList<>();
      long clock = -60;
      long latest = -1000;
      for (int remaining = 5 + random.nextInt(25); remaining > 0; remaining--) {
        clock += random.nextInt(10) == 0 ? 40 : random.nextInt(5);
        Event event = new Event("k" + random.nextInt(3), clock - random.nextInt(20), id++);
        positions.put(event, new int[] {partition, events.size()});
        events.add(event);
        (event.time() < latest - MAX_DELAY ? late : onTime).add(event);
        latest = Math.max(latest, event.time());
      }
      source.add("p" + partition, events);
    }
  }

  /** The number of its partition, and its place there. */
  int[] positionOf(Event event) {
    return positions.get(event);
  }

  KeyedStream<String, Event> keyed(Pipeline pipeline, String name) {
    return Event.keyed(pipeline, name, source, MAX_DELAY);
  }

  /** Runs a job under faults, which is killed on the way and goes on at another parallelism. */
  static void run(Simulation simulation, Consumer<Pipeline> steps) {
    for (int start = 0; start < 2; start++) {
      Pipeline pipeline = Pipeline.named("time").parallelism(1 + simulation.random().nextInt(3));
      steps.accept(pipeline);
      simulation.start(pipeline).runFor(simulation.random().nextInt(600));
    }
    simulation.await();
  }
}
