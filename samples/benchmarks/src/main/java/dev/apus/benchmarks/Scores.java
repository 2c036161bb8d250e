package dev.apus.benchmarks;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The figures of one case's runs. */
final class Scores {
  private final Case benchmark;
  private final Map<Contender, List<Double>> sortedFigures = new EnumMap<>(Contender.class);

  Scores(Case benchmark) {
    this.benchmark = benchmark;
  }

  void add(Contender contender, double figure) {
    List<Double> figures = sortedFigures.computeIfAbsent(contender, unused -> new ArrayList<>());
    figures.add(figure);
    Collections.sort(figures);
  }

  /** A row for each engine. */
  List<ResultLine> rows() {
    return sortedFigures.entrySet().stream().map(of -> row(of.getKey(), of.getValue())).toList();
  }

  private ResultLine row(Contender contender, List<Double> sorted) {
    double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    return new ResultLine(
        benchmark.name(),
        contender.label(),
        benchmark.unit(),
        median,
        sorted.get(0),
        sorted.get(sorted.size() - 1));
  }
}
