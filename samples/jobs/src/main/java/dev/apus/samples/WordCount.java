package dev.apus.samples;

import dev.apus.DataStream;
import dev.apus.console.ConsoleJob;
import dev.apus.console.EditableState;
import dev.apus.console.JobSetup;
import dev.apus.console.Table;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;

/** Splits text into words with stateless Swift maps, and counts each word in a Transform. */
@Command(name = "word-count", description = "Count the words of a text.")
public final class WordCount implements ConsoleJob {
  record Row(String word, long count) {}

  private static final String STEP = "count";
  private static final Pattern WORD = Pattern.compile("\\p{L}+");
  private static final ReducingSpec<Long> COUNT = States.reducing("count", Long.class, Long::sum);

  @Override
  public void define(JobSetup setup) {
    DataStream<Row> counts =
        setup
            .readLines()
            .flatMap("split", String.class, WordCount::split)
            .map("lower-case", String.class, word -> word.toLowerCase(Locale.ROOT))
            .keyBy(word -> word)
            .transform(STEP, Row.class, WordCount::count);
    setup.write(counts, Row.class);
  }

  private static void split(String line, Output<String> out) {
    Matcher words = WORD.matcher(line);
    while (words.find()) {
      out.emit(words.group());
    }
  }

  private static Handler<String> count(KeyedContext<String> context, Output<Row> out) {
    ReducingState<Long> count = context.register(COUNT);
    return word -> out.emit(new Row(word, count.add(1L)));
  }

  @Override
  public Optional<Table<?, ?>> table() {
    return Optional.of(Table.of(STEP, COUNT, String.class, Row.class, Row::new));
  }

  @Override
  public List<EditableState> editableStates() {
    return List.of(EditableState.of(STEP, COUNT, String.class, Long.class));
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("swifts.txt"),
        """
        The swift feeds in the air, and the swift sleeps in the air.
        The swift lands only to nest.
        """);
  }
}
