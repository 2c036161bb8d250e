package dev.apus.soak.cluster;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Network;
import dev.apus.Settings;
import dev.apus.localpostgres.FreePorts;
import java.time.Duration;
import java.util.List;

/** Does with two nodes in one JVM what a {@link BankNode} does, so that it loads those classes. */
final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] journal) {
    String founder = "127.0.0.1:" + FreePorts.next();
    BankBuild build = new BankBuild(2);
    for (String address : List.of(founder, "127.0.0.1:" + FreePorts.next())) {
      Network network =
          Network.at(address).withSeeds(List.of(founder)).withFailureTimeout(Duration.ofMinutes(1));
      Engine engine = Engine.clustered(Database.at(journal[0]), network, Settings.defaults());
      Teller teller = build.tellerOf(engine.start(build.pipeline()));
      teller.send(new Deposit(0, 1, 0, 1)).toCompletableFuture().join();
      Book.ALL.forEach(book -> teller.query(book).toCompletableFuture().join());
    }
    Runtime.getRuntime().halt(0);
  }
}
