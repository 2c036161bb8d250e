package dev.apus.internal.execution.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.StateRegistry;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ListWritesTest {
  private record Named(String name) {}

  private final StateAccess access = new StateAccess(new StateRegistry("step"), () -> 0);
  private final ListState<Named> list =
      Unchecked.cast(
          access.register(
              StateDescriptor.ofSpec(States.operatorList("list", Codec.ofRecord(Named.class)))));

  @BeforeEach
  void beginACall() {
    access.operator();
    access.allow(StateAccess.Mode.WRITE);
  }

  @Test
  void aCallThatFailsTakesBackAppendsOfAnySize() {
    Random random = new Random(1);
    List<Named> kept = new ArrayList<>();
    for (int call = 0; call < 60; call++) {
      List<Named> added = new ArrayList<>();
      for (int append = random.nextInt(4); append >= 0; append--) {
        List<Named> some =
            Collections.nCopies(random.nextInt(6), new Named("x".repeat(1 << random.nextInt(16))));
        added.addAll(some);
        if (random.nextBoolean()) {
          list.addAll(some);
        } else {
          some.forEach(list::add);
        }
      }
      if (random.nextBoolean()) {
        access.commit();
        kept.addAll(added);
      } else {
        access.rollBack();
      }
      assertThat(list.size()).isEqualTo(kept.size());
      assertThat(list.get()).isEqualTo(kept);
    }
  }

  @Test
  void anElementThatCannotBeStoredLeavesTheListAsItWas() {
    list.add(new Named("kept"));
    List<Named> spoilt = List.of(new Named("sound"), new Named(null));
    assertThatThrownBy(() -> list.set(spoilt)).hasMessageContaining("Named.name is null");
    assertThatThrownBy(() -> list.addAll(spoilt)).hasMessageContaining("Named.name is null");
    assertThat(list.get()).containsExactly(new Named("kept"));
  }
}
