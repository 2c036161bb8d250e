package dev.apus.console;

import dev.apus.codec.Codec;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A job as an application would write it: the running total of each account. */
@Command(name = "totals", description = "Add up each account.")
class Totals implements ConsoleJob {
  record Entry(String account, long amount) {}

  private static final ReducingSpec<Long> TOTAL = States.reducing("total", Codec.LONG, Long::sum);

  @Option(names = "--amount")
  private String amount = "amount";

  @Override
  public void define(JobSetup setup) {
    setup.pipeline().pin("--amount", amount);
    setup.write(
        setup
            .readCsv(Entry.class, csv -> csv.column("amount", amount))
            .keyBy(Entry::account, Codec.STRING)
            .transform(
                "sum",
                Codec.ofRecord(Entry.class),
                (context, out) -> {
                  ReducingState<Long> total = context.register(TOTAL);
                  return entry -> out.emit(new Entry(entry.account(), total.add(entry.amount())));
                }),
        Entry.class);
  }

  @Override
  public Optional<Table<?, ?>> table() {
    return Optional.of(Table.of("sum", TOTAL, Codec.STRING, Entry.class, Entry::new));
  }

  @Override
  public List<EditableState> editableStates() {
    return List.of(EditableState.of("sum", TOTAL, String.class, Long.class));
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    Files.writeString(folder.resolve("example.csv"), "account,amount\nb,1\na,2\nb,3\n");
  }
}
