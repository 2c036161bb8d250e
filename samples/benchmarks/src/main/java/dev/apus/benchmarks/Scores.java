package dev.apus.benchmarks;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The figures of one case's runs, and what is printed of them. */
final class Scores {
  static final String HEADER = "case,engine,unit,median,min,max";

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

  /** A row under {@link #HEADER} for each engine. */
  List<String> rows() {
    return sortedFigures.entrySet().stream().map(of -> row(of.getKey(), of.getValue())).toList();
  }

  /** The median of Apus over that of each peer. */
  List<String> ratios() {
    List<Double> apus = sortedFigures.get(Contender.APUS);
    if (apus == null) {
      return List.of();
    }
    return sortedFigures.entrySet().stream()
        .filter(of -> of.getKey() != Contender.APUS)
        .map(peer -> ratio(peer.getKey(), median(apus) / median(peer.getValue())))
        .toList();
  }

  /** Small figures keep a decimal, which would be noise in large ones. */
  static String format(double figure) {
    return String.format(Locale.ROOT, figure < 1000 ? "%.1f" : "%.0f", figure);
  }

  private String row(Contender contender, List<Double> sorted) {
    return String.join(
        ",",
        benchmark.name(),
        contender.label(),
        benchmark.unit(),
        format(median(sorted)),
        format(sorted.get(0)),
        format(sorted.get(sorted.size() - 1)));
  }

  private String ratio(Contender peer, double ratio) {
    return String.format(
        Locale.ROOT, "%s: apus / %s = %.2f", benchmark.name(), peer.label(), ratio);
  }

  private static double median(List<Double> sorted) {
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
