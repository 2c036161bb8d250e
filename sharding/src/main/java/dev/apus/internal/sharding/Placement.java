package dev.apus.internal.sharding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where shards belong. Each computation is spread evenly over the hosts of its job, and subtasks of
 * the same number stay together where that allows, so that forwarded records stay on their node.
 */
public final class Placement {
  private final Map<String, List<Shard>> shards = new TreeMap<>();
  private final Function<String, JobHosts> hostsOfJob;

  /** Takes the names of the shards that each node has now. */
  public Placement(
      Map<String, ? extends Collection<String>> current, Function<String, JobHosts> hostsOfJob) {
    current.forEach((node, names) -> shards.put(node, names.stream().map(Shard::parse).toList()));
    this.hostsOfJob = hostsOfJob;
  }

  /** The node for a shard that has none, unless no node hosts its job. */
  public Optional<String> nodeFor(String name) {
    Shard shard = Shard.parse(name);
    JobHosts hosts = hostsOf(shard.job());
    Predicate<Shard> ofJob = other -> other.job().equals(shard.job()) && isInUse(other, hosts);
    Predicate<Shard> siblings = ofJob.and(other -> other.computation().equals(shard.computation()));
    Predicate<Shard> neighbours = ofJob.and(other -> other.subtask() == shard.subtask());
    return hosts.nodes().stream()
        .min(
            Comparator.comparingLong((String node) -> count(node, siblings))
                .thenComparingLong(node -> -count(node, neighbours))
                .thenComparingLong(node -> count(node, any -> true)));
  }

  /** The fewest shards that must move for all to be on hosts, and even. */
  public Set<String> misplaced() {
    Set<Shard> moves = new HashSet<>();
    shards.values().stream()
        .flatMap(List::stream)
        .collect(groupingBy(Shard::job))
        .forEach((job, all) -> moves.addAll(misplaced(all, hostsOf(job))));
    return moves.stream().map(Shard::name).collect(Collectors.toSet());
  }

  private Set<Shard> misplaced(List<Shard> ofJob, JobHosts hosts) {
    Set<Shard> stranded = new HashSet<>(hosts.nodes().isEmpty() ? List.of() : ofJob);
    hosts.nodes().forEach(node -> shardsOn(node).forEach(stranded::remove));
    if (!stranded.isEmpty() || hosts.nodes().size() < 2) {
      return stranded;
    }
    return ofJob.stream()
        .filter(shard -> shard.subtask() < hosts.subtasks().getOrDefault(shard.computation(), 0))
        .collect(groupingBy(Shard::computation, Collectors.toSet()))
        .entrySet()
        .stream()
        .flatMap(
            one ->
                surplus(
                    one.getValue(),
                    requireNonNull(hosts.subtasks().get(one.getKey())),
                    hosts.nodes()))
        .collect(Collectors.toSet());
  }

  /** Those that have most keep the odd ones, and each gives up its highest subtasks. */
  private Stream<Shard> surplus(Set<Shard> computation, int subtasks, List<String> nodes) {
    List<String> fullestFirst =
        nodes.stream()
            .sorted(Comparator.comparingLong(node -> -count(node, computation::contains)))
            .toList();
    return IntStream.range(0, nodes.size())
        .boxed()
        .flatMap(
            rank ->
                shardsOn(fullestFirst.get(rank)).stream()
                    .filter(computation::contains)
                    .sorted(Comparator.comparingInt(Shard::subtask))
                    .skip(subtasks / nodes.size() + (rank < subtasks % nodes.size() ? 1 : 0)));
  }

  /** Sharding never forgets a shard, so those of an earlier, higher parallelism are still there. */
  private static boolean isInUse(Shard shard, JobHosts hosts) {
    return hosts.subtasks().isEmpty()
        || shard.subtask() < hosts.subtasks().getOrDefault(shard.computation(), 0);
  }

  /** A node takes no shard before its region has registered, or once that is shutting down. */
  private JobHosts hostsOf(String job) {
    JobHosts all = hostsOfJob.apply(job);
    return new JobHosts(all.nodes().stream().filter(shards::containsKey).toList(), all.subtasks());
  }

  private long count(String node, Predicate<Shard> which) {
    return shardsOn(node).stream().filter(which).count();
  }

  private List<Shard> shardsOn(String node) {
    return shards.getOrDefault(node, List.of());
  }
}
