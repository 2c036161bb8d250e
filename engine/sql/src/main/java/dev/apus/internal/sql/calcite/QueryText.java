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

/**
 * A query as the parser gets it. SQL reserves words such as MONTH and VALUE, which are common names
 * of columns. Where the parser stumbles over one that is a name here, it is quoted.
 */
final class QueryText {
  static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
  static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  private final String original;
  private final List<MatchResult> words;
  private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The indexes in the original before which a quote is put. */
  private final TreeSet<Integer> quotes = new TreeSet<>();

  QueryText(String original, Collection<TableSchema> tables) {
    this.original = original;
    words = WORD.matcher(original).results().toList();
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
    names.removeAll(List.of("SELECT", "FROM", "OF"));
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
    for (int i : List.of(next, next - 1, next + 1)) {
      MatchResult word = i < 0 || i >= words.size() ? null : words.get(i);
      if (word != null
          && names.contains(word.group())
          && isReserved.test(word.group().toUpperCase(Locale.ROOT))
          && !original.substring(word.end()).matches("(?s)(\"|\\s*[('\"]).*")
          && quotes.add(word.start())) {
        return quotes.add(word.end());
      }
    }
    return false;
  }
}
