package dev.apus.internal.execution.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.StateRegistry;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListWritesTest {
  private record Named(String name) {}

  @Test
  void anElementThatCannotBeStoredLeavesTheListAsItWas() {
    StateAccess access = new StateAccess(new StateRegistry("step"), () -> 0);
    ListState<Named> list =
        Unchecked.cast(
            access.register(
                StateDescriptor.ofSpec(States.operatorList("list", Codec.ofRecord(Named.class)))));
    access.operator();
    access.allow(StateAccess.Mode.WRITE);
    list.add(new Named("kept"));
    List<Named> spoilt = List.of(new Named("sound"), new Named(null));
    assertThatThrownBy(() -> list.set(spoilt)).hasMessageContaining("Named.name is null");
    assertThatThrownBy(() -> list.addAll(spoilt)).hasMessageContaining("Named.name is null");
    assertThat(list.get()).containsExactly(new Named("kept"));
  }
}
