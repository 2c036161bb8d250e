package dev.apus.internal.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FragmentAssemblerTest {
  private final FragmentAssembler assembler = new FragmentAssembler();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 9, 10, 11, 20, 95})
  void parcelsThatInterleaveComeOutWhole(int length) {
    byte[] one = bytes(length, 1);
    byte[] other = bytes(length, 2);
    List<Fragment> ones = split(one);
    List<Fragment> others = split(other);
    List<byte[]> whole = new ArrayList<>();
    for (int i = 0; i < ones.size(); i++) {
      assertThat(ones.get(i).bytes().length).isLessThanOrEqualTo(10);
      assembler.add(ones.get(i)).ifPresent(whole::add);
      assembler.add(others.get(i)).ifPresent(whole::add);
    }
    assertThat(whole).containsExactly(one, other);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aParcelThatLacksAFragmentIsLost(int missing) {
    List<Fragment> fragments = split(bytes(30, 1));
    fragments.remove(missing);
    assertThat(fragments).allMatch(fragment -> assembler.add(fragment).isEmpty());
  }

  @Test
  void aParcelThatNeverEndsIsForgotten() {
    List<Fragment> late = split(bytes(20, 1));
    assembler.add(late.get(0));
    split(bytes(10 * (FragmentAssembler.PATIENCE_FRAGMENTS + 1), 2)).forEach(assembler::add);
    assertThat(assembler.add(late.get(1))).isEmpty();
  }

  private static List<Fragment> split(byte[] message) {
    FragmentSerializer wire = new FragmentSerializer();
    List<Fragment> fragments = new ArrayList<>();
    Fragment.split(
        message,
        10,
        part -> fragments.add((Fragment) wire.fromBinaryJava(wire.toBinary(part), null)));
    return fragments;
  }

  private static byte[] bytes(int length, int seed) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }
}
