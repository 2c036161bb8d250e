package dev.apus.internal.execution.column;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever form their values take, records give what a list does. */
class RecordColumnsTest {
  private record Fixed(int number, Long boxed) {}

  private record Text(int number, String text) {}

  /** Each now and then makes a value that cannot take its form. */
  @SuppressWarnings("ImmutableEnumChecker")
  private enum Form {
    WORDS(Fixed.class, random -> new Fixed(random.nextInt(), random.nextInt(60) == 0 ? null : 1L)),
    BYTES(
        Text.class,
        random ->
            new Text(
                random.nextInt(), "é".repeat(random.nextInt(60) == 0 ? 9000 : random.nextInt(4))));

    final Codec<Object> codec;
    final Function<Random, Object> any;

    Form(Class<? extends Record> type, Function<Random, Object> any) {
      codec = Unchecked.cast(Codec.ofRecord(type));
      this.any = any;
    }

    ValueColumn newColumn() {
      return requireNonNull(ValueColumn.flatFor(codec));
    }
  }

  @ParameterizedTest
  @EnumSource(Form.class)
  void whenTheyAreAddedAndTakenBack(Form form) {
    Random random = new Random(1);
    RecordColumns records = new RecordColumns(false, form.newColumn());
    Digester digester = new Digester(form.codec, /* meetsBytes= */ true, /* isOrdered= */ true);
    List<Object> expected = new ArrayList<>();
    for (int step = 0; step < 3000; step++) {
      if (random.nextInt(8) == 0) {
        int size = random.nextInt(expected.size() + 1);
        records.truncate(size);
        expected.subList(size, expected.size()).clear();
      } else {
        expected.add(form.any.apply(random));
        records.add(expected.get(expected.size() - 1), 0);
      }
      int[] order =
          IntStream.range(0, records.size).map(row -> random.nextInt(records.size)).toArray();
      assertThat(valuesOf(records)).isEqualTo(expected);
      assertThat(records.values.pick(new Selection(order, 0, order.length)).toList())
          .isEqualTo(IntStream.of(order).mapToObj(expected::get).toList());
      assertThat(records.values.sumOf(0, records.size, digester))
          .isEqualTo(
              IntStream.range(0, records.size)
                  .mapToLong(row -> digester.termsOf(expected.get(row), row))
                  .sum());
    }
  }

  @Test
  void whenBatchesOfAnyFormsAreJoinedAndPermuted() {
    Random random = new Random(1);
    RecordColumns input = new RecordColumns(false, null);
    for (int unit = 0; unit < 500; unit++) {
      List<Object> expected = new ArrayList<>();
      for (int batches = random.nextInt(4); batches > 0; batches--) {
        Form form = Form.values()[random.nextInt(2)];
        Object[] values =
            Stream.generate(() -> form.any.apply(random)).limit(random.nextInt(9)).toArray();
        ObjectColumn sent = new ObjectColumn();
        sent.addAll(0, new Values.OfObjects(values));
        Values batch = sent.pickAs(form.newColumn(), new Selection(null, 0, values.length));
        input.addAll(new Rows(batch, null, null, null, null, null, null), input.size);
        expected.addAll(List.of(values));
      }
      assertThat(valuesOf(input)).isEqualTo(expected);

      List<Integer> places = new ArrayList<>(IntStream.range(0, input.size).boxed().toList());
      Collections.shuffle(places, random);
      input.permute(places.stream().mapToInt(Integer::intValue).toArray());
      assertThat(places.stream().map(input::value)).containsExactlyElementsOf(expected);
      assertThat(places.stream().map(place -> input.causes[place])).isSorted();
      input.truncate(0);
    }
  }

  private static List<Object> valuesOf(RecordColumns records) {
    return IntStream.range(0, records.size).mapToObj(records::value).toList();
  }
}
