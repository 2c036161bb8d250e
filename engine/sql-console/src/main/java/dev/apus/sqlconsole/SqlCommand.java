package dev.apus.sqlconsole;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.JobStatus;
import dev.apus.console.ConsoleJob;
import dev.apus.console.IntactText;
import dev.apus.console.JobSetup;
import dev.apus.console.TimeOptions;
import dev.apus.sql.Query;
import dev.apus.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The command {@code sql}: one query over files and topics, as a job.
 *
 * <pre>{@code
 * JobConsole.named("apus").withCommand(SqlCommand::new).runAndExit(arguments);
 * }</pre>
 */
@Command(
    name = "sql",
    description = "Run a query over files and topics, and print its result as CSV.")
public final class SqlCommand implements ConsoleJob {
  /** A comment with a quote is left alone, since the semicolon may then be in a literal. */
  private static final Pattern LAST_SEMICOLON = Pattern.compile(";(\\s|--[^\\n'\"]*+)*+\\z");

  private static final String KEPT =
      "copy: keep the result, to print or mirror it. State: grows without bound, with its rows\n";

  @Parameters(
      paramLabel = "QUERY",
      converter = IntactText.class,
      description = "The query, or @FILE to read it from a file.")
  private String query = "";

  @Mixin private TableOptions tables = new TableOptions();

  @Option(names = "--explain", description = "Print the plan, and run nothing.")
  private boolean explain;

  @Mixin private TimeOptions times = new TimeOptions();
  @Mixin private ResultOptions results = new ResultOptions();
  @Mixin private BrokerOptions brokers = new BrokerOptions();

  @Override
  public void define(JobSetup setup) {
    String text = LAST_SEMICOLON.matcher(text()).replaceFirst("").stripTrailing();
    times.pin(setup.pipeline());
    Sql sql = Sql.of(setup.pipeline(), setup.storedPins());
    for (TableDeclaration table : tables.declarations(setup, times, brokers)) {
      new InputTable(table, InputSchema.of(table, text, setup), times, setup).registerIn(sql);
    }
    Query planned = sql.query("query", text);
    // The result's key is part of the plan, so that is known only now.
    boolean isKept =
        new QueryResult(planned, setup).deliver(results.destination(setup, brokers), results);
    if (explain) {
      setup.explain(planned.explain().stripTrailing() + "\n" + (isKept ? KEPT : ""));
    }
  }

  @Override
  public List<String> remarks(JobStatus status) {
    List<String> remarks = new ArrayList<>(times.adviceOnLateRows(status));
    if (status.rejected() > 0) {
      remarks.add(
          "The result lacks the rejected rows."
              + status.recentRejections().stream()
                  .findFirst()
                  .map(last -> " The last was " + describe(last.record()))
                  .orElse(""));
    }
    return remarks;
  }

  private static String describe(BadRecord bad) {
    return "%s:%s, where %s."
        .formatted(bad.partition(), bad.offset(), bad.reason())
        .replaceAll("\\p{Cc}", "?");
  }

  private String text() {
    if (!query.startsWith("@")) {
      return query;
    }
    try {
      return Files.readString(Path.of(query.substring(1))).replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw new ApusException(
          "The query cannot be read from %s (%s). Give a file in UTF-8."
              .formatted(query.substring(1), e),
          e);
    }
  }
}
