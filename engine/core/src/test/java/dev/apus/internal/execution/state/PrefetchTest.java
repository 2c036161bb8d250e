package dev.apus.internal.execution.state;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;

class PrefetchTest {
  private record Flat(long number) {}

  private record Unhashable(long number) {
    @Override
    public boolean equals(Object other) {
      return this == other;
    }

    @Override
    public final int hashCode() {
      throw new UnsupportedOperationException();
    }
  }

  private record Holder(Unhashable part) {}

  @Test
  void aHashCodeThatThrowsDoesNoHarm() {
    Unhashable own = new Unhashable(1);
    for (Object first : new Object[] {new Flat(1), own, new Holder(own)}) {
      Object[] objects = {first, own, new Holder(own), new Flat(2)};
      Cell[] cells = new Cell[objects.length];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = Cell.ofOperator(1);
        cells[i].setContent(0, objects[i]);
      }
      Prefetch prefetch = new Prefetch();

      assertThatCode(
              () -> {
                prefetch.objects(objects, 0, objects.length);
                prefetch.contents(cells, 0, cells.length);
              })
          .doesNotThrowAnyException();
    }
  }
}
