package dev.apus.internal.sharding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What comes from another node has no checksum: it is refused clearly, or is read as it stands. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DecodersTest {
  private static final int SEEDS = 2000;
  private static final String DAMAGED = "A message between nodes is damaged";

  /** Far above what these inputs need, and far below what an unchecked length asks for. */
  private static final long MAX_ALLOCATED_BYTES = 32 << 20;

  private static final int[] EXTREMES = {
    0, -1, 1 << 28, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE
  };
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final FragmentSerializer wire = new FragmentSerializer();

  @Test
  void aFragment() {
    sweep(
        wire.toBinary(new Fragment(7, 1, 3, new byte[] {1, 2, 3})),
        // Its content is whatever follows the header.
        3,
        DAMAGED,
        bytes -> {
          Fragment fragment = (Fragment) wire.fromBinaryJava(bytes, null);
          assertThat(fragment.index()).isBetween(0, fragment.count() - 1);
          assertThat(wire.toBinary(fragment)).isEqualTo(bytes);
        });
  }

  @Test
  void aDamagedHeaderLosesAParcelButDoesNotCutIt() {
    byte[] message = {1, 2, 3, 4};
    List<Fragment> parcel = new ArrayList<>();
    Fragment.split(message, 1, parcel::add);
    for (int count = 2; count <= 6; count++) {
      for (int hit = 0; hit < Math.min(count, parcel.size()); hit++) {
        List<Fragment> sent = new ArrayList<>(parcel);
        sent.set(hit, new Fragment(parcel.get(0).parcel(), hit, count, parcel.get(hit).bytes()));
        FragmentAssembler assembler = new FragmentAssembler();

        List<byte[]> whole = sent.stream().flatMap(part -> assembler.add(part).stream()).toList();

        assertThat(whole)
            .containsExactlyElementsOf(count == parcel.size() ? List.of(message) : List.of());
      }
    }
  }

  @Test
  void aPresence() {
    Registration registration =
        new Registration(
            Registration.Standing.REGISTERED, Map.of("format", "1"), Map.of("count", 4));
    MembershipUpdate sound =
        new MembershipUpdate(new Member("node:1", 7), 3, 2, true, Map.of("job", registration));
    assertThat(MembershipFormat.decode(MembershipFormat.encode(sound))).isEqualTo(sound);

    sweep(
        MembershipFormat.encode(sound),
        0,
        DAMAGED,
        bytes -> {
          MembershipUpdate read = MembershipFormat.decode(bytes);
          assertThat(MembershipFormat.decode(MembershipFormat.encode(read))).isEqualTo(read);
          assertThat(bytes).hasSameSizeAs(MembershipFormat.encode(sound));
        });
  }

  static Stream<EntityId> ids() {
    Address subtask = new Address("job", 2, "count", 13);
    return Stream.of(
        EntityId.ofCoordinator("job"),
        EntityId.ofLog("job", "inbox"),
        EntityId.ofSubtask(subtask),
        EntityId.ofKey(subtask, new byte[] {1, 2}));
  }

  @ParameterizedTest
  @MethodSource("ids")
  void anEntityIdAndItsShard(EntityId sound) {
    assertThat(EntityId.parse(sound.toString())).isEqualTo(sound);

    sweep(
        sound.toString().getBytes(ISO_8859_1),
        // Any name may follow the role.
        sound.name().length(),
        "of one of Apus's",
        bytes -> {
          String text = new String(bytes, ISO_8859_1);
          EntityId id = EntityId.parse(text);
          assertThat(id).hasToString(text);
          assertThat(Shard.parse(id.shard()).name()).isEqualTo(id.shard());
        });
  }

  /** A cut must pass if it is within the open end, which is so many bytes, and else be refused. */
  private static void sweep(byte[] sound, int openEnd, String words, Consumer<byte[]> decoding) {
    for (int length = 0; length <= sound.length; length++) {
      byte[] cut = Arrays.copyOf(sound, length);
      if (length >= sound.length - openEnd) {
        decoding.accept(cut);
      } else {
        assertThatThrownBy(() -> decoding.accept(cut), "cut at %d", length)
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining(words);
      }
    }
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      byte[] damaged = damage(sound.clone(), new SplittableRandom(seed));
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        decoding.accept(damaged);
      } catch (RuntimeException | AssertionError e) {
        assertThat(e)
            .as("seed %d", seed)
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining(words);
        refused++;
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated for seed %d", seed)
          .isLessThan(MAX_ALLOCATED_BYTES);
    }
    assertThat(refused).isPositive();
  }

  private static byte[] damage(byte[] bytes, SplittableRandom random) {
    int at = random.nextInt(bytes.length);
    ByteBuffer changed = ByteBuffer.wrap(bytes);
    return switch (random.nextInt(5)) {
      case 0 -> changed.put(at, (byte) (bytes[at] ^ 1 << random.nextInt(Byte.SIZE))).array();
      case 1 -> changed.put(at, (byte) random.nextInt()).array();
      case 2 ->
          changed
              .putInt(
                  Math.min(at, bytes.length - Integer.BYTES),
                  EXTREMES[random.nextInt(EXTREMES.length)])
              .array();
      case 3 -> Arrays.copyOf(bytes, bytes.length + 1 + at);
      default -> Arrays.copyOf(bytes, at);
    };
  }
}
