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
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlParseException;
import org.jspecify.annotations.Nullable;

/** Words what is wrong with a query, with the place and the names that do exist. */
public record Mistakes(String query, String text, Collection<TableSchema> tables) {
  private static final int MAX_NAMES = 100;
  private static final int MAX_PLACES = 10;

  /** Algebra has no positions, so each place of the construct's keyword is a candidate. */
  public ApusException of(Unsupported construct) {
    List<Integer> places =
        wholeWord(construct.keyword()).matcher(text).results().map(MatchResult::start).toList();
    List<String> others = places.stream().skip(1).map(this::placeOf).toList();
    String doubt =
        others.isEmpty()
            ? ""
            : " It may also be the %s at %s."
                .formatted(
                    construct.keyword(),
                    others.stream().limit(MAX_PLACES).collect(joining(", or at ")));
    return at(places.isEmpty() ? 0 : places.get(0), construct.getMessage() + doubt, construct);
  }

  ApusException of(SqlParseException mistake, int index, Predicate<String> isReserved) {
    String message = String.valueOf(mistake.getMessage()).lines().findFirst().orElse("");
    boolean isAboutToken = message.matches("(Encountered|Incorrect syntax|Lexical error).*");
    String problem =
        message.contains("<EOF>") && message.matches("(Lexical|Encountered \"<EOF>).*")
            ? "The query ends too soon. Look for an open quote or bracket, or a clause without its content."
            : isAboutToken ? "'" + tokenAt(index) + "' is not expected here." : message + ".";
    String token = tokenAt(index);
    String advice =
        isReserved.test(token.toUpperCase(Locale.ROOT))
            ? " If it is a name, quote it: \"" + token + "\"."
            : "";
    return at(index, problem + (isAboutToken ? advice : ""), mistake);
  }

  ApusException of(CalciteContextException mistake, QueryText parsed) {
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
    return at(parsed.indexOf(mistake.getPosLine(), mistake.getPosColumn()), problem, mistake);
  }

  ApusException at(int index, String problem, @Nullable Throwable cause) {
    String message =
        "Query '%s', %s: %s".formatted(query, placeOf(index), problem.replaceAll("\\p{Cc}", "?"));
    return cause == null ? new ApusException(message) : new ApusException(message, cause);
  }

  private String placeOf(int index) {
    String before = text.substring(0, index);
    int line = QueryText.LINE_END.split(before, -1).length;
    int column = index - Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r'));
    return "line " + line + ", column " + column;
  }

  private Stream<TableSchema> mentioned() {
    return tables.stream().filter(table -> wholeWord(table.name()).matcher(text).find());
  }

  private String tokenAt(int index) {
    Matcher word = QueryText.WORD.matcher(text).region(index, text.length());
    return word.lookingAt()
        ? word.group()
        : text.substring(index, Math.min(text.length(), index + 1));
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
