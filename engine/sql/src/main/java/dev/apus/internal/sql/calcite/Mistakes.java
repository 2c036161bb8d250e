package dev.apus.internal.sql.calcite;

import static java.util.stream.Collectors.joining;

import dev.apus.ApusException;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Words what is wrong with a query, with the place and the names that do exist. */
public record Mistakes(String query, String text, Collection<TableSchema> tables) {
  private static final int MAX_NAMES = 100;
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");

  public ApusException of(Unsupported construct) {
    Matcher place = wholeWord(construct.keyword()).matcher(text);
    return at(place.find() ? place.start() : 0, String.valueOf(construct.getMessage()), construct);
  }

  ApusException of(SqlParseException mistake, SqlAbstractParserImpl.Metadata grammar) {
    SqlParserPos position = mistake.getPos();
    int index = position == null ? 0 : indexOf(position.getLineNum(), position.getColumnNum());
    String message = String.valueOf(mistake.getMessage()).lines().findFirst().orElse("");
    boolean isAboutToken = message.matches("(Encountered|Incorrect syntax|Lexical error).*");
    String problem =
        message.contains("<EOF>") && message.matches("(Lexical|Encountered \"<EOF>).*")
            ? "The query ends too soon. Look for an open quote or bracket, or a clause without its content."
            : isAboutToken ? "'" + tokenAt(index) + "' is not expected here." : message + ".";
    return at(index, problem + adviceOnKeyword(index, grammar), mistake);
  }

  ApusException of(CalciteContextException mistake) {
    Throwable cause = Objects.requireNonNullElse(mistake.getCause(), mistake);
    String problem =
        String.valueOf(cause.getMessage()).replaceAll("\\s+", " ").replaceAll("\\.?$", "") + ".";
    if (problem.matches("(Object|Table) '.*' not found.*")) {
      problem += " The tables are " + listed(Lists.map(tables, TableSchema::name)) + ".";
    } else if (problem.matches("(Column '.*' not found|Unknown (field|identifier)).*")) {
      problem +=
          mentioned()
              .map(
                  table ->
                      " "
                          + table.name()
                          + " has "
                          + listed(Lists.map(table.columns(), TableSchema.Attribute::name))
                          + ".")
              .collect(joining());
    }
    return at(indexOf(mistake.getPosLine(), mistake.getPosColumn()), problem, mistake);
  }

  ApusException at(int index, String problem, @Nullable Throwable cause) {
    String before = text.substring(0, index);
    int line = before.split("\r\n|\r|\n", -1).length;
    int column = index - Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r'));
    String message =
        "Query '%s', line %d, column %d: %s"
            .formatted(query, line, column, problem.replaceAll("\\p{Cc}", "?"));
    return cause == null ? new ApusException(message) : new ApusException(message, cause);
  }

  /** The parser stumbles at a keyword that was meant as a name, or just before or after it. */
  private String adviceOnKeyword(int index, SqlAbstractParserImpl.Metadata grammar) {
    List<MatchResult> words = WORD.matcher(text).results().toList();
    int next = (int) words.stream().filter(word -> word.start() < index).count();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (TableSchema table : tables) {
      names.add(table.name());
      table.columns().forEach(column -> names.addAll(column.path()));
    }
    for (int i = Math.max(0, next - 1); i < Math.min(words.size(), next + 2); i++) {
      String word = words.get(i).group();
      boolean isAlias =
          i > 0
              && words.get(i - 1).group().equalsIgnoreCase("AS")
              && !word.equalsIgnoreCase("SELECT");
      boolean isQuoted = text.startsWith("\"", words.get(i).end());
      if ((names.contains(word) || isAlias)
          && !isQuoted
          && grammar.isReservedWord(word.toUpperCase(Locale.ROOT))) {
        return " %s is a keyword of SQL. To use it as a name, quote it: \"%s\"."
            .formatted(word.toUpperCase(Locale.ROOT), word);
      }
    }
    return "";
  }

  private Stream<TableSchema> mentioned() {
    return tables.stream().filter(table -> wholeWord(table.name()).matcher(text).find());
  }

  private String tokenAt(int index) {
    Matcher word = WORD.matcher(text).region(index, text.length());
    return word.lookingAt()
        ? word.group()
        : text.substring(index, Math.min(text.length(), index + 1));
  }

  private int indexOf(int line, int column) {
    Matcher ends = Pattern.compile("\r\n|\r|\n").matcher(text);
    int start = 0;
    for (int passed = 1; passed < line && ends.find(); passed++) {
      start = ends.end();
    }
    return Math.min(text.length(), start + Math.max(0, column - 1));
  }

  private static Pattern wholeWord(String word) {
    return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(word) + "(?!\\w)");
  }

  private static String listed(List<String> names) {
    return names.isEmpty()
        ? "none"
        : names.stream()
            .limit(MAX_NAMES)
            .collect(joining(", ", "", names.size() > MAX_NAMES ? " and more" : ""));
  }
}
