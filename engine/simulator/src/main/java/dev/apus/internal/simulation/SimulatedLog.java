package dev.apus.internal.simulation;

import dev.apus.Received;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.Deliveries;
import dev.apus.internal.protocol.log.LogClient;
import dev.apus.internal.protocol.log.LogHandle;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.sharding.EntityId;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Drives one node's production {@link LogClient}, and the node's subscriber if there is one. */
final class SimulatedLog extends Addressee implements LogHandle {
  private final LogSpec spec;
  private final LogReader reader;
  private final LogClient client;
  private @Nullable Deliveries<Object> deliveries;

  SimulatedLog(SimulatedNode node, LogSpec spec) {
    super(node);
    this.spec = spec;
    String job = node.cluster.graph.name();
    reader = new LogReader(node.cluster.disk, job, spec.storedName());
    Peer server = peer(EntityId.ofLog(job, spec.storedName()));
    client =
        new LogClient(
            spec,
            node.member.address(),
            /* isAlone= */ false,
            request -> server.tell(new ControlMessage.ToLog(request)),
            callback -> world.at(world.now(), callback));
    client.tick();
  }

  void tick() {
    client.tick();
    deliver();
  }

  @Override
  public LogSpec spec() {
    return spec;
  }

  @Override
  public LogReader reader() {
    return reader;
  }

  @Override
  public <T extends @Nullable Object> T get(Function<LogClient, T> question) {
    return question.apply(client);
  }

  @Override
  public <T> T await(CompletableFuture<T> future) {
    node.cluster.caller().waitUntil(future::isDone);
    return Futures.await(future);
  }

  @Override
  void receive(ControlMessage message, Peer sender) {
    if (message instanceof ControlMessage.LogFailed failed) {
      node.cluster.fail(node, failed.failure());
    } else if (message instanceof ControlMessage.FromLog news && client.receive(news.response())) {
      if (spec.kind() == LogSpec.Kind.INBOX) {
        node.wakeSource(spec.name());
      }
      deliver();
    }
  }

  private void deliver() {
    Consumer<Received<Object>> subscriber = node.cluster.simulation.subscriberOf(spec.name());
    if (subscriber == null) {
      return;
    }
    if (deliveries == null) {
      deliveries = new Deliveries<>(this);
      deliveries.request(Long.MAX_VALUE);
      client.countSubscribers(1);
    }
    Deliveries<Object> own = deliveries;
    for (Deliveries.NumberedRecord<Object> next = own.poll(world.now());
        next != null;
        next = own.poll(world.now())) {
      subscriber.accept(new Unacknowledged(next, own));
    }
  }

  private record Unacknowledged(Deliveries.NumberedRecord<Object> delivery, Deliveries<Object> from)
      implements Received<Object> {
    @Override
    public String id() {
      return delivery.record().id();
    }

    @Override
    public Object value() {
      return delivery.record().value();
    }

    @Override
    public void acknowledge() {
      from.acknowledge(delivery.index());
    }
  }
}
