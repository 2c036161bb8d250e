package dev.apus.internal.simulation;

import dev.apus.Job;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.job.Absence;
import dev.apus.internal.job.Bulletin;
import dev.apus.internal.job.Coordination;
import dev.apus.internal.job.Failure;
import dev.apus.internal.job.Order;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.step.KeyEntities;
import dev.apus.internal.subtask.Subtask;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One life of the application's process: a coordinator, and the places of its subtasks. */
final class Application {
  /** What a subtask's entity keeps. */
  private static final class Place {
    @Nullable Incarnation running;

    /** One that was given up for dead, and goes on until the fence stops it. */
    @Nullable Incarnation zombie;

    Optional<Failure> failure = Optional.empty();
    long nonce;
  }

  final World world;
  final Disk disk;
  final Graph graph;
  private final Simulation simulation;
  private final Map<Address, Place> places = new HashMap<>();
  private Coordinator coordinator;

  /** Whether the process has seen its job accepted, by any coordinator. */
  boolean isUnderWay;

  private boolean alive = true;

  Application(Simulation simulation, World world, Disk disk, Graph graph) {
    this.simulation = simulation;
    this.world = world;
    this.disk = disk;
    this.graph = graph;
    replaceCoordinator();
  }

  boolean isAlive() {
    return alive;
  }

  Bulletin bulletin() {
    return coordinator.bulletin();
  }

  Optional<Job.Outcome> outcome() {
    return coordinator.announced.outcome();
  }

  Optional<Failure> failure() {
    return coordinator.announced.failure();
  }

  boolean isAccepted() {
    return coordinator.announced.layout().isPresent();
  }

  /** Ends this process for good. */
  void halt() {
    alive = false;
  }

  /** Ends this process, and starts the same program again. */
  void kill() {
    if (alive) {
      simulation.restart();
    }
  }

  void replaceCoordinator() {
    coordinator = new Coordinator(this);
    repeatWish();
  }

  void repeatWish() {
    coordinator.handle(coordination -> coordination.wish(simulation.wish));
  }

  /** Chooses what a crash takes down, beginning at one subtask. */
  void strike(Address address, Incarnation victim) {
    Place place = places.get(address);
    double luck = world.random.nextDouble();
    if (luck < 0.1) {
      kill();
    } else if (luck < 0.2) {
      coordinator.crash();
      victim.handle(unused -> {});
    } else if (luck < 0.4 && place != null && place.running == victim && place.zombie == null) {
      place.zombie = victim;
      vacate(address, place, Optional.empty());
      victim.handle(unused -> {});
      world.at(
          world.now() + world.random.nextInt(500),
          () -> {
            victim.crash();
            place.zombie = null;
          });
    } else {
      victim.crash();
    }
  }

  void crash(String step) {
    running(step).forEach(Incarnation::crash);
  }

  void nudge(String step) {
    running(step).forEach(incarnation -> incarnation.handle(Subtask::nudge));
  }

  /** Ends this process in good order, so that steps close what they have opened. */
  void close() {
    graph.steps().forEach(step -> running(step.name()).forEach(Incarnation::stop));
    halt();
  }

  void send(LaneMessage sent, Plan plan) {
    LaneMessage message =
        sent instanceof LaneMessage.Batch batch ? simulation.carry(batch, plan) : sent;
    if (!simulation.isDropped(message)) {
      world.transmitOnLane(
          () -> deliver(message.recipient(), subtask -> subtask.receive(message, world.now())));
    }
  }

  void deliver(Address address, Consumer<Subtask> input) {
    Place place = places.get(address);
    Incarnation target =
        place == null
            ? null
            : place.zombie != null && world.chance(0.5) ? place.zombie : place.running;
    if (target != null) {
      target.handle(input);
    }
  }

  void tellCoordinator(Consumer<Coordination> input) {
    world.transmit(() -> coordinator.handle(input));
  }

  KeyEntities newEntities() {
    return simulation.newEntities();
  }

  void noteWrite(Address address, byte[] payload) {
    simulation.noteWrite(address, payload);
  }

  void obey(Order order) {
    if (!alive) {
      return;
    }
    Address address = order.to();
    Place place = places.computeIfAbsent(address, unused -> newPlace());
    if (order instanceof Order.Direct direct) {
      if (place.running == null) {
        reportAbsence(address, place);
      } else {
        place.running.handle(subtask -> subtask.direct(direct.directive()));
      }
    } else if (order instanceof Order.Start start) {
      if (place.running == null && start.nonce() == place.nonce) {
        start(start, place);
      }
    } else if (place.running != null) {
      places.remove(address);
      place.running.stop();
    }
  }

  private List<Incarnation> running(String step) {
    return places.entrySet().stream()
        .filter(entry -> entry.getKey().computation().equals(step))
        .sorted(Comparator.comparing(entry -> entry.getKey().subtask()))
        .map(entry -> entry.getValue().running)
        .filter(Objects::nonNull)
        .toList();
  }

  private void start(Order.Start start, Place place) {
    Plan plan = start.manifest().layout().plan(graph);
    long nonce = place.nonce;
    place.failure = Optional.empty();
    place.running =
        new Incarnation(
            this,
            start.manifest().assignment(plan, start.to(), simulation.limits()),
            start.directive(),
            failure -> {
              if (place.nonce == nonce) {
                vacate(start.to(), place, failure);
              }
            });
  }

  private void vacate(Address address, Place place, Optional<Failure> failure) {
    place.running = null;
    place.failure = failure;
    place.nonce++;
    reportAbsence(address, place);
  }

  private void reportAbsence(Address address, Place place) {
    Absence absence = new Absence(address, place.nonce, place.failure);
    tellCoordinator(coordination -> coordination.hear(absence));
  }

  private Place newPlace() {
    Place place = new Place();
    place.nonce = world.random.nextLong();
    return place;
  }
}
