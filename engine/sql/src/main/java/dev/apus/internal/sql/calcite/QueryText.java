package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.logical.TableSchema;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A query as the parser gets it. SQL reserves words such as MONTH and VALUE, which are common names
 * of columns. Where the parser stumbles over one that is a name here, it is quoted.
 */
final class QueryText {
  static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
  static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  /** Text in quotes, a comment, or a word, which is the group. */
  private static final Pattern TOKEN =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|--[^\r\n]*+|/\\*(?s:.*?)\\*/|(" + WORD + ")");

  private static final Pattern OPERAND = Pattern.compile("\\s*+[(']");

  /** The parser would take these for constants, and so not stumble. */
  private static final Set<String> CONSTANTS = Set.of("PI", "UNKNOWN", "USER");

  private final String original;
  private final List<MatchResult> words;
  private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The indexes in the original before which a quote is put. */
  private final TreeSet<Integer> quotes = new TreeSet<>();

  QueryText(String original, Collection<TableSchema> tables) {
    this.original = original;
    words = TOKEN.matcher(original).results().filter(token -> token.group(1) != null).toList();
    for (TableSchema table : tables) {
      names.add(table.name());
      table.columns().forEach(column -> names.addAll(column.path()));
    }
    for (int i = 1; i < words.size(); i++) {
      MatchResult before = words.get(i - 1);
      if (before.group().equalsIgnoreCase("AS")
          && original.substring(before.end(), words.get(i).start()).isBlank()) {
        names.add(words.get(i).group());
      }
    }
    List.of("SELECT", "FROM", "OF").forEach(names::remove);
    for (int i = 1; i < words.size(); i++) {
      boolean isTest = words.get(i - 1).group().matches("(?i)IS|NOT");
      quote(words.get(i), word -> CONSTANTS.contains(word) && !(isTest && word.equals("UNKNOWN")));
    }
  }

  String quoted() {
    StringBuilder text = new StringBuilder(original);
    quotes.descendingSet().forEach(index -> text.insert((int) index, '"'));
    return text.toString();
  }

  /** The index in the original of a place in the quoted text. */
  int indexOf(int line, int column) {
    Matcher ends = LINE_END.matcher(quoted());
    int start = 0;
    for (int passed = 1; passed < line && ends.find(); passed++) {
      start = ends.end();
    }
    int index = start + Math.max(0, column - 1);
    for (int quote : quotes) {
      index -= quote < index ? 1 : 0;
    }
    return Math.min(original.length(), index);
  }

  /**
   * Quotes the name that the parser stumbled over, which is at the place of its error, or just
   * before or after that. Returns false if there is none.
   */
  boolean quoteNameAt(int index, Predicate<String> isReserved) {
    int next = (int) words.stream().filter(word -> word.start() < index).count();
    return IntStream.of(next, next - 1, next + 1)
        .anyMatch(i -> i >= 0 && i < words.size() && quote(words.get(i), isReserved));
  }

  /** A word before a bracket or a text is a function or a type. */
  private boolean quote(MatchResult word, Predicate<String> isKeyword) {
    return names.contains(word.group())
        && isKeyword.test(word.group().toUpperCase(Locale.ROOT))
        && !OPERAND.matcher(original).region(word.end(), original.length()).lookingAt()
        && quotes.add(word.start())
        && quotes.add(word.end());
  }
}
