package dev.apus.console;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.apus.ApusException;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file that fills a keyed state. Its first column is the key. The others are the fields of a
 * record, or one column with the whole value. It is opened only if the job asks for its entries.
 */
final class InitialStateFile {
  private static final int BYTE_ORDER_MARK = 0xFEFF;

  private final EditableState target;
  private final Path file;
  private volatile boolean wasOpened;

  InitialStateFile(EditableState target, Path file) {
    this.target = target;
    this.file = file;
  }

  void addTo(Pipeline pipeline) {
    pipeline.initialState(target.step(), target.state(), this::entries);
  }

  Optional<String> remarkIfUnread() {
    return wasOpened
        ? Optional.empty()
        : Optional.of(
            "%s is not loaded now: state %s is filled only when the job first has it."
                .formatted(file, target.path()));
  }

  private Stream<KeyValue<Object, Object>> entries() {
    wasOpened = true;
    Rows rows = reading(Rows::new);
    return Stream.generate(() -> reading(rows::next))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .onClose(rows::close);
  }

  private interface Read<T> {
    T run() throws IOException;
  }

  private <T> T reading(Read<T> read) {
    try {
      return read.run();
    } catch (IOException | UncheckedIOException | CsvParseException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      String problem =
          cause instanceof NoSuchFileException
              ? "does not exist"
              : cause instanceof CharacterCodingException
                  ? "is not in UTF-8"
                  : "cannot be read (" + cause.getMessage() + ")";
      throw new ApusException(
          "%s %s. Give --initial-state a CSV file in UTF-8.".formatted(file, problem), e);
    }
  }

  private final class Rows {
    private final BufferedReader in = Files.newBufferedReader(file);
    private @Nullable Iterator<CsvRecord> records;
    private List<String> header = List.of();

    Rows() throws IOException {}

    Optional<KeyValue<Object, Object>> next() throws IOException {
      if (records == null) {
        records = afterHeader();
      }
      if (!records.hasNext()) {
        return Optional.empty();
      }
      CsvRecord row = records.next();
      try {
        return Optional.of(entryOf(row.getFields()));
      } catch (BadValueException e) {
        throw new ApusException(
            "In line %d of %s, %s. Give a key of type %s, and then the value, %s."
                .formatted(
                    row.getStartingLineNumber(),
                    file,
                    e.getMessage(),
                    target.keys(),
                    target.values()));
      }
    }

    private Iterator<CsvRecord> afterHeader() throws IOException {
      in.mark(1);
      if (in.read() != BYTE_ORDER_MARK) {
        in.reset();
      }
      Iterator<CsvRecord> all =
          CsvReader.builder()
              .allowUnclosedQuote(false)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .ofCsvRecord(in)
              .iterator();
      header = all.hasNext() ? all.next().getFields() : List.of();
      if (header.size() < 2 || (header.size() > 2 && !target.values().raw().isRecord())) {
        throw new ApusException(
            "%s has %d columns. Give it a header, and commas between a column for the key and one for the value, or for each field of a record."
                .formatted(file, header.size()));
      }
      if (header.size() == 2 && isValue(header.get(1))) {
        throw new ApusException(
            "%s begins with an entry, which would be lost. Give it a header.".formatted(file));
      }
      return all;
    }

    /** Any word is text, so a missing header cannot be told there. */
    private boolean isValue(String cell) {
      try {
        return !(ValueText.parse(target.values(), cell) instanceof String);
      } catch (BadValueException e) {
        return false;
      }
    }

    private KeyValue<Object, Object> entryOf(List<String> cells) {
      if (cells.size() != header.size()) {
        throw new BadValueException(
            "there are %d cells under %d columns".formatted(cells.size(), header.size()));
      }
      return new KeyValue<>(ValueText.parse(target.keys(), cells.get(0)), valueOf(cells));
    }

    private Object valueOf(List<String> cells) {
      ValueType type = target.values();
      RecordFields fields = type.raw().isRecord() ? new RecordFields(type.raw()) : null;
      if (fields == null || (header.size() == 2 && !fields.has(header.get(1)))) {
        return ValueText.parse(type, cells.get(1));
      }
      // A record may repeat its key in a field.
      boolean holdsKey = fields.has(header.get(0)) && header.lastIndexOf(header.get(0)) == 0;
      for (int column = holdsKey ? 0 : 1; column < cells.size(); column++) {
        String cell = cells.get(column);
        fields.read(header.get(column), field -> ValueText.parse(field, cell));
      }
      return fields.toRecord();
    }

    void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
