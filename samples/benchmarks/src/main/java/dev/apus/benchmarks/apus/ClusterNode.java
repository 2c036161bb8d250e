package dev.apus.benchmarks.apus;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Network;
import dev.apus.Settings;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.KeyedWorkload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The main class of one node of an {@link ApusCluster}, which it talks to in lines. It ends with
 * its input, so it never outlives the run.
 */
public final class ClusterNode {
  static final String STARTED = "started";
  static final String EPOCH = "epoch ";
  static final String EXTENTS = "extents ";
  static final String STOP = "stop";

  private ClusterNode() {}

  /**
   * Takes the number of keys, the most records in a read, the journal, its own address and the
   * seeds.
   */
  public static void main(String[] arguments) throws IOException {
    KeyedWorkload workload = new KeyedWorkload(Integer.parseInt(arguments[0]));
    Network network =
        Network.at(arguments[3]).withSeeds(List.of(arguments).subList(4, arguments.length));
    Engine engine = Engine.clustered(Database.at(arguments[2]), network, Settings.defaults());
    Runtime.getRuntime().addShutdownHook(new Thread(engine::close));
    engine
        .start(
            ApusKeyedJob.pipeline(
                ApusGeneratorSource.of(workload.input(), /* isBounded= */ true)
                    .inReadsOf(Integer.parseInt(arguments[1])),
                new ApusDigestSink<>(workload, KeyStats::addTo, ClusterNode::print)))
        .completion()
        .thenAccept(outcome -> System.out.println(outcome));
    System.out.println(STARTED);
    BufferedReader orders =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    while (STOP.equals(orders.readLine())) {
      Generator input = workload.input();
      input.stop();
      System.out.println(
          IntStream.range(0, Generator.PARTITIONS)
              .mapToObj(partition -> String.valueOf(input.extentOf(partition)))
              .collect(Collectors.joining(" ", EXTENTS, "")));
    }
    Runtime.getRuntime().halt(0);
  }

  private static void print(Epoch epoch) {
    System.out.println(EPOCH + Base64.getEncoder().encodeToString(Epoch.CODEC.toBytes(epoch)));
  }
}
