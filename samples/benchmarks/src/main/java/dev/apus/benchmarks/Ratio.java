package dev.apus.benchmarks;

import dev.apus.benchmarks.cases.Contender;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** How Apus does in a case beside the better of its peers. Above 1 it is ahead, in any unit. */
record Ratio(String benchmark, String peer, double value) {
  /** One for each case that has rows of Apus and of a peer. A limit is no peer. */
  static List<Ratio> allIn(List<ResultLine> table) {
    Map<String, List<ResultLine>> byCase =
        table.stream()
            .collect(
                Collectors.groupingBy(
                    ResultLine::benchmark, LinkedHashMap::new, Collectors.toList()));
    return byCase.values().stream().flatMap(rows -> toBetterPeer(rows).stream()).toList();
  }

  /** A line with the geometric mean of a group's ratios, if it has several. */
  static Optional<String> describeMean(String group, List<Ratio> ratios) {
    double[] logs =
        ratios.stream()
            .filter(ratio -> BenchOptions.isInGroup(ratio.benchmark, group))
            .mapToDouble(ratio -> Math.log(ratio.value))
            .toArray();
    if (logs.length < 2) {
      return Optional.empty();
    }
    double mean = Math.exp(Arrays.stream(logs).sum() / logs.length);
    double least = Math.exp(Arrays.stream(logs).min().orElseThrow());
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%s: the geometric mean of %d ratios is %.2f, and the least %.2f",
            group,
            logs.length,
            mean,
            least));
  }

  String describe() {
    return String.format(
        Locale.ROOT, "%s: apus does %.2f times as well as %s", benchmark, value, peer);
  }

  private static Optional<Ratio> toBetterPeer(List<ResultLine> rows) {
    return rows.stream()
        .filter(row -> isOf(Contender.APUS, row))
        .flatMap(
            apus ->
                rows.stream()
                    .filter(row -> !isOf(Contender.APUS, row) && !isOfALimit(row))
                    .map(
                        peer ->
                            new Ratio(apus.benchmark(), peer.engine(), apus.advantageOver(peer))))
        .filter(ratio -> ratio.value > 0 && Double.isFinite(ratio.value))
        .min(Comparator.comparingDouble(Ratio::value));
  }

  private static boolean isOfALimit(ResultLine row) {
    return isOf(Contender.LOOP, row) || isOf(Contender.DUCKDB, row);
  }

  private static boolean isOf(Contender contender, ResultLine row) {
    return row.engine().equals(contender.label());
  }
}
