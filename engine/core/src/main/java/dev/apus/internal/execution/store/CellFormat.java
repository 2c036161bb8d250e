package dev.apus.internal.execution.store;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.CollectionContent;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.time.TimeDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cell's slots as bytes: for each, a tag, and unless it is cleared its length and content; then a
 * zero. The tag joins the operation with the state's place in the manifest's list for the step. A
 * state whose type changed has a place for each type, and only its last is written.
 */
public final class CellFormat {
  private static final int END = 0;
  private static final int CLEAR = 0;
  private static final int REPLACE = 1;
  private static final int AMEND = 2;
  private static final int OPERATIONS = 3;

  private record SlotWriter(StateSlot slot, int tag, BiConsumer<Object, Encoder> values) {}

  /**
   * Reads one stored state.
   *
   * @param values gives each as today's codec has it
   * @param entries gives each as a cell keeps it
   */
  private record SlotReader(
      StateSlot slot, Function<Decoder, Object> values, Function<Decoder, Object> entries) {}

  private final String step;
  private final List<SlotWriter> keyed = new ArrayList<>();
  private final List<SlotWriter> operator = new ArrayList<>();
  private final @Nullable SlotReader[] readers;

  /** By the index of a keyed slot. */
  private final int[] tags;

  private final Encoder content = new Encoder();

  /** What is stored for a state that has no slot is skipped. */
  public CellFormat(String step, List<StateSlot> slots, List<StateSchema> stored) {
    this(step, slots, stored, domain -> 0);
  }

  /**
   * For a migration, in which a state may gain a time to live.
   *
   * @param present gives the time from which its entries then live
   */
  public CellFormat(
      String step,
      List<StateSlot> slots,
      List<StateSchema> stored,
      ToLongFunction<TimeDomain> present) {
    this.step = step;
    readers = new SlotReader[stored.size()];
    tags = new int[slots.size()];
    for (StateSlot slot : slots) {
      int last = -1;
      for (int id = 0; id < stored.size(); id++) {
        if (stored.get(id).name().equals(slot.descriptor.name())) {
          Function<Decoder, Object> values =
              StateReaders.of(step, stored.get(id), slot.descriptor, present);
          readers[id] = new SlotReader(slot, values, values.andThen(slot.format::entryOf));
          last = id;
        }
      }
      (slot.keyed ? keyed : operator)
          .add(new SlotWriter(slot, 1 + last * OPERATIONS, slot.format::write));
    }
    keyed.forEach(writer -> tags[writer.slot.index] = writer.tag);
  }

  public void writeAll(Cell cell, boolean isOperator, Encoder out) {
    for (SlotWriter writer : isOperator ? operator : keyed) {
      Object slot = writeFromRow(writer, cell, out) ? null : writer.slot.contentOf(cell);
      if (slot != null) {
        write(writer, slot, REPLACE, out);
      }
    }
    out.writeCount(END);
  }

  void writeChanges(Cell cell, boolean isOperator, Encoder out) {
    for (SlotWriter writer : isOperator ? operator : keyed) {
      if (cell.hasChanged(writer.slot.index) && !writeFromRow(writer, cell, out)) {
        Object slot = writer.slot.contentOf(cell);
        if (slot == null) {
          out.writeCount(writer.tag + CLEAR);
        } else {
          write(
              writer,
              slot,
              slot instanceof CollectionContent entries && !entries.isNew() ? AMEND : REPLACE,
              out);
        }
      }
    }
    out.writeCount(END);
  }

  void read(Cell cell, boolean isOperator, Decoder in) {
    for (int tag = in.readCount(); tag != END; tag = in.readCount()) {
      SlotReader reader = readerOf(tag, isOperator, in);
      int operation = (tag - 1) % OPERATIONS;
      int length = operation == CLEAR ? 0 : in.readCount();
      if (reader == null) {
        in.skip(length);
        continue;
      }

      if (operation != AMEND) {
        reader.slot.clear(cell);
      }
      if (operation != CLEAR) {
        readExactly(reader, cell, in, length);
      }
    }
  }

  /**
   * Reads what a ledger has for one key, and writes it in another format of the same slots. All but
   * the values is copied as it is, so a change is converted without what came before it.
   */
  void convert(byte[] changes, Decoder in, CellFormat target, Encoder out) {
    for (int tag = in.readCount(); tag != END; tag = in.readCount()) {
      SlotReader reader = readerOf(tag, /* isOperator= */ false, in);
      int operation = (tag - 1) % OPERATIONS;
      int length = operation == CLEAR ? 0 : in.readCount();
      if (reader == null) {
        in.skip(length);
      } else if (operation == CLEAR) {
        out.writeCount(target.tags[reader.slot.index] + CLEAR);
      } else {
        convertExactly(reader, changes, in, length);
        writeContent(target.tags[reader.slot.index] + operation, out);
      }
    }
    out.writeCount(END);
  }

  String step() {
    return step;
  }

  /** Null for a state that has no slot. */
  private @Nullable SlotReader readerOf(int tag, boolean isOperator, Decoder in) {
    int id = (tag - 1) / OPERATIONS;
    if (id >= readers.length) {
      throw Damage.at(in, "there is no state number " + id);
    }
    SlotReader reader = readers[id];
    if (reader != null && reader.slot.keyed == isOperator) {
      throw Damage.at(in, "state '" + reader.slot.descriptor.name() + "' is in the wrong cell");
    }
    return reader;
  }

  private void convertExactly(SlotReader reader, byte[] changes, Decoder in, int length) {
    int start = in.position();
    content.reset();
    try {
      if (reader.slot.shape == StateKind.Structure.VALUE) {
        encode(reader.slot, reader.values.apply(in));
      } else {
        convertCollection(reader, changes, in);
      }
      expectLength(length, start, in);
    } catch (CodecException e) {
      throw naming(reader.slot, e);
    }
  }

  /** Only the collection knows where its values lie, so it reads them. */
  private void convertCollection(SlotReader reader, byte[] changes, Decoder in) {
    int[] copiedTo = {in.position()};
    CollectionContent.empty(reader.slot)
        .read(
            unused -> {
              content.writeRaw(changes, copiedTo[0], in.position() - copiedTo[0]);
              Object value = reader.values.apply(in);
              encode(reader.slot, value);
              copiedTo[0] = in.position();
              return reader.slot.format.entryOf(value);
            },
            in);
    content.writeRaw(changes, copiedTo[0], in.position() - copiedTo[0]);
  }

  private void encode(StateSlot slot, Object value) {
    try {
      slot.format.write(value, content);
    } catch (RuntimeException e) {
      throw unstorable(slot, e);
    }
  }

  private ApusException unstorable(StateSlot slot, RuntimeException cause) {
    return new ApusException(
        "State '%s' of step '%s' holds a value that its codec cannot store: %s"
            .formatted(slot.descriptor.name(), step, cause.getMessage()),
        cause);
  }

  private static void readExactly(SlotReader reader, Cell cell, Decoder in, int length) {
    int start = in.position();
    try {
      read(reader, cell, in, length);
      expectLength(length, start, in);
    } catch (CodecException e) {
      throw naming(reader.slot, e);
    }
  }

  private static void expectLength(int length, int start, Decoder in) {
    if (in.position() - start != length) {
      throw Damage.at(in, (in.position() - start) + " bytes were read of " + length);
    }
  }

  private static CodecException naming(StateSlot slot, CodecException e) {
    return new CodecException("state '" + slot.descriptor.name() + "': " + e.getMessage(), e);
  }

  private static void read(SlotReader reader, Cell cell, Decoder in, int length) {
    StateSlot slot = reader.slot;
    if (slot.shape == StateKind.Structure.VALUE) {
      slot.restore(cell, reader.entries.apply(in));
      slot.observe(length);
      return;
    }
    CollectionContent entries =
        cell.content(slot.index) instanceof CollectionContent known
            ? known
            : CollectionContent.empty(slot);
    int before = entries.size();
    entries.read(reader.entries, in);
    entries.markWritten();
    cell.setContent(slot.index, entries);
    if (entries.size() > before) {
      slot.observe(length / (entries.size() - before));
    }
  }

  private boolean writeFromRow(SlotWriter writer, Cell cell, Encoder out) {
    content.reset();
    boolean isEncoded = writer.slot.encodeFromRow(cell, content);
    if (isEncoded) {
      writeContent(writer.tag + REPLACE, out);
    }
    return isEncoded;
  }

  private void write(SlotWriter writer, Object slot, int operation, Encoder out) {
    content.reset();
    try {
      if (!(slot instanceof CollectionContent entries)) {
        writer.values.accept(slot, content);
      } else if (operation == AMEND) {
        NoInline.run(() -> entries.writeChanges(writer.values, content));
      } else {
        NoInline.run(() -> entries.writeAll(writer.values, content));
      }
    } catch (RuntimeException e) {
      throw unstorable(writer.slot, e);
    }
    writeContent(writer.tag + operation, out);
  }

  private void writeContent(int tag, Encoder out) {
    out.writeCount(tag);
    out.writeCount(content.size());
    out.writeRaw(content.array(), 0, content.size());
  }
}
