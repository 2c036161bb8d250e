package dev.apus.samples;

import dev.apus.codec.Codec;
import dev.apus.console.ConsoleJob;
import dev.apus.console.JobConsole;
import dev.apus.console.JobSetup;
import java.util.Random;
import java.util.zip.CRC32C;
import picocli.CommandLine.Command;

/** A job in which each reading crosses to its key inside a record of 10 MB. */
@Command(name = "bulky")
final class Bulky implements ConsoleJob {
  static final int BYTES = 10 << 20;

  record Line(String key) {}

  record Load(String key, byte[] noise) {}

  record Row(String key, long checksum) {}

  public static void main(String[] arguments) {
    JobConsole.named("bulky").with(Bulky::new).runAndExit(arguments);
  }

  static Row rowFor(String key) {
    return rowOf(loadFor(key));
  }

  @Override
  public void define(JobSetup setup) {
    setup.write(
        setup
            .readCsv(Line.class, csv -> csv)
            .map("load", Codec.ofRecord(Load.class), line -> loadFor(line.key()))
            .keyBy(Load::key, Codec.STRING)
            .transform(
                "check",
                Codec.ofRecord(Row.class),
                (context, out) -> load -> out.emit(rowOf(load))),
        Row.class);
  }

  private static Load loadFor(String key) {
    byte[] noise = new byte[BYTES];
    new Random(key.hashCode()).nextBytes(noise);
    return new Load(key, noise);
  }

  private static Row rowOf(Load load) {
    CRC32C checksum = new CRC32C();
    checksum.update(load.noise());
    return new Row(load.key(), checksum.getValue());
  }
}
