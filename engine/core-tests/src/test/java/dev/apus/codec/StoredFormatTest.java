package dev.apus.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.apus.codec.Samples.Circle;
import dev.apus.codec.Samples.Colour;
import dev.apus.codec.Samples.Dot;
import dev.apus.codec.Samples.Figure;
import dev.apus.codec.Samples.Meter;
import dev.apus.codec.Samples.Point;
import dev.apus.codec.Samples.Primitives;
import dev.apus.codec.Samples.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Pins the bytes that jobs have stored. A change that fails here makes their state unreadable. */
class StoredFormatTest {
  record Note(@Nullable String text) {}

  @Test
  void numbers() {
    assertStored(Codec.BOOLEAN, true, "01");
    assertStored(Codec.BYTE, (byte) -2, "fe");
    assertStored(Codec.SHORT, (short) -2, "03");
    assertStored(Codec.CHAR, 'é', "e901");
    assertStored(Codec.INT, 63, "7e");
    assertStored(Codec.INT, Integer.MIN_VALUE, "ffffffff0f");
    assertStored(Codec.LONG, 64L, "8001");
    assertStored(Codec.LONG, Long.MIN_VALUE, "ffffffffffffffffff01");
    assertStored(Codec.FLOAT, 1f, "3f800000");
    assertStored(Codec.DOUBLE, -0.0, "8000000000000000");
    assertStored(Codec.BIG_INTEGER, BigInteger.valueOf(255), "02 00ff");
    assertStored(Codec.BIG_DECIMAL, new BigDecimal("-1.50"), "02 ff6a 04");
    assertStored(Codec.UUID, new UUID(1, 2), "0000000000000001 0000000000000002");
  }

  @Test
  void everyNanIsTheSame() {
    assertThat(Codec.FLOAT.toBytes(Float.intBitsToFloat(0xffc00123))).isEqualTo(bytes("7fc00000"));
    assertThat(Codec.DOUBLE.toBytes(Double.longBitsToDouble(-1)))
        .isEqualTo(bytes("7ff8000000000000"));
  }

  @Test
  void strings() {
    assertStored(Codec.STRING, "", "00");
    assertStored(Codec.STRING, "m1", "02 6d31");
    assertStored(Codec.STRING, "é€😀", "09 c3a9 e282ac f09f9880");
    assertStored(Codec.STRING, Character.toString(0xD800), "03 eda080");
    assertStored(Codec.STRING, Character.toString(0xDC00), "03 edb080");
  }

  @Test
  void times() {
    LocalDateTime local = LocalDateTime.of(1970, 1, 3, 0, 1, 0, 5);
    assertStored(Codec.INSTANT, Instant.ofEpochSecond(-1, 5), "01 05");
    assertStored(Codec.DURATION, Duration.ofSeconds(2, 5), "04 05");
    assertStored(Codec.LOCAL_DATE, local.toLocalDate(), "04");
    assertStored(Codec.LOCAL_TIME, local.toLocalTime(), "3c 05");
    assertStored(Codec.LOCAL_DATE_TIME, local, "04 3c05");
    assertStored(Codec.OFFSET_DATE_TIME, local.atOffset(ZoneOffset.ofHours(1)), "04 3c05 a038");
    assertStored(Codec.ZONED_DATE_TIME, local.atZone(ZoneId.of("UTC")), "04 3c05 00 03555443");
  }

  @Test
  void collections() {
    assertStored(Codec.BYTES, new byte[] {7, -1}, "02 07ff");
    assertStored(Codec.INTS, new int[] {1, -1}, "02 02 01");
    assertStored(Codec.LONGS, new long[] {1, -1}, "02 02 01");
    assertStored(Codec.DOUBLES, new double[] {2}, "01 4000000000000000");
    assertStored(Codec.arrayOf(String.class, Codec.STRING), new String[] {"a"}, "01 0161");
    assertStored(Codec.listOf(Codec.INT), List.of(1, -1), "02 02 01");
    assertStored(Codec.setOf(Codec.INT), Set.of(64, 1, -1), "03 01 02 8001");
    assertStored(Codec.mapOf(Codec.STRING, Codec.INT), Map.of("b", 1, "a", 2), "02 016104 016202");
    assertStored(Codec.optionalOf(Codec.INT), Optional.of(1), "01 02");
    assertStored(Codec.optionalOf(Codec.INT), Optional.empty(), "00");
  }

  @Test
  void recordsEnumsAndSealedTypes() {
    assertStored(Codec.ofRecord(Meter.class), new Meter("m1", 12), "026d31 18");
    assertStored(
        Codec.ofRecord(Primitives.class),
        new Primitives(true, (byte) -2, (short) -2, 'é', 63, 64, 1, 2),
        "01 fe 03 e901 7e 8001 3f800000 4000000000000000");
    assertStored(Codec.ofRecord(Note.class), new Note(null), "00");
    assertStored(Codec.ofRecord(Note.class), new Note("a"), "01 0161");
    assertStored(Codec.ofEnum(Colour.class), Colour.RED, "03524544");
    assertStored(Codec.ofSealed(Figure.class), new Dot(), "03446f74 00");
    assertStored(Codec.ofSealed(Figure.class), new Circle(2), "06436972636c65 4000000000000000");
  }

  @Test
  void anOpaqueValueHasALengthOnlyInsideAnother() {
    assertStored(Samples.POINT, new Point(1, 2), "0204");
    assertStored(Codec.listOf(Samples.POINT), List.of(new Point(1, 2)), "01 02 0204");
  }

  @Test
  void schemas() {
    assertSchema(
        Codec.ofRecord(Meter.class).withDefault("total", 1L),
        "01 'record 'Meter 02 'id 'string 00 'total 'long 01 0102");
    assertSchema(
        Codec.mapOf(Codec.ofEnum(Colour.class), Codec.optionalOf(Samples.POINT)),
        "01 'map 'enum 'Colour 02 'BLUE 'RED 'optional 'opaque 'point");
    assertSchema(
        Codec.setOf(Codec.listOf(Codec.ofSealed(Figure.class))),
        "01 'set 'list 'sealed 'Figure 02 'Circle 01 'radius 'double 00 'Dot 00");
    assertSchema(Codec.BYTES, "01 'bytes");
    assertSchema(Codec.UUID, "01 'uuid");
    assertSchema(Codec.BIG_DECIMAL, "01 'big_decimal");
    assertSchema(Codec.BIG_INTEGER, "01 'big_integer");
    assertSchema(
        Codec.ofRecord(Primitives.class),
        "01 'record 'Primitives 08 'z 'boolean 00 'b 'byte 00 's 'short 00 'c 'char 00 'i 'int 00 'l 'long 00 'f 'float 00 'd 'double 00");
    assertSchema(
        Codec.ofRecord(Times.class),
        "01 'record 'Times 07 'instant 'instant 00 'duration 'duration 00 'date 'local_date 00 'time 'local_time 00 'local 'local_date_time 00 'offset 'offset_date_time 00 'zoned 'zoned_date_time 00");
  }

  @Test
  void hugeCountsAreRefusedBeforeAnythingIsAllocated() {
    List<Codec<?>> counted =
        List.of(
            Codec.STRING,
            Codec.BYTES,
            Codec.INTS,
            Codec.LONGS,
            Codec.DOUBLES,
            Codec.BIG_INTEGER,
            Codec.listOf(Codec.ofRecord(Dot.class)),
            Codec.setOf(Codec.INT),
            Codec.mapOf(Codec.INT, Codec.INT),
            Codec.arrayOf(String.class, Codec.STRING));
    counted.forEach(codec -> assertRefused(codec, "ffffffff07 00"));
  }

  @Test
  void bytesThatNoValueHasAreRefused() {
    assertRefused(Codec.BOOLEAN, "02");
    assertRefused(Codec.LONG, "8000");
    assertRefused(Codec.LONG, "ffffffffffffffffff02");
    assertRefused(Codec.LONG, "02 00");
    assertRefused(Codec.INT, "8080808010");
    assertRefused(Codec.SHORT, "808004");
    assertRefused(Codec.CHAR, "808004");
    assertRefused(Codec.STRING, "02 c080");
    assertRefused(Codec.STRING, "06 eda080 edb080");
    assertRefused(Codec.INSTANT, "feffffffffffffffff01 00");
    assertRefused(Codec.BIG_INTEGER, "00");
    assertRefused(Codec.ofEnum(Colour.class), "'GREEN");
    assertRefused(Codec.ofSealed(Figure.class), "'Square 00");
    assertRefused(Codec.mapOf(Codec.INT, Codec.INT), "02 0202 0204");
    assertRefused(Codec.listOf(Samples.POINT), "01 03 020406");
    assertRefused(Schema.CODEC, "02 'long");
    assertRefused(Schema.CODEC, "01 " + "'list ".repeat(100_000) + "'long");
  }

  private static <T> void assertStored(Codec<T> codec, T value, String expected) {
    assertThat(codec.toBytes(value)).isEqualTo(bytes(expected));
    assertThat(codec.fromBytes(bytes(expected))).isEqualTo(value);
    assertThat(codec.copy(value)).isEqualTo(value);
  }

  private static void assertSchema(Codec<?> codec, String expected) {
    assertStored(Schema.CODEC, codec.schema(), expected);
  }

  private static void assertRefused(Codec<?> codec, String stored) {
    assertThatExceptionOfType(CodecException.class)
        .isThrownBy(() -> codec.fromBytes(bytes(stored)));
  }

  /** Parses groups of hex digits, and words like {@code 'abc} that stand for a length and ASCII. */
  private static byte[] bytes(String text) {
    HexFormat format = HexFormat.of();
    StringBuilder hex = new StringBuilder();
    for (String word : text.split(" ")) {
      if (word.startsWith("'")) {
        byte[] ascii = word.substring(1).getBytes(StandardCharsets.US_ASCII);
        hex.append(format.toHexDigits((byte) ascii.length)).append(format.formatHex(ascii));
      } else {
        hex.append(word);
      }
    }
    return format.parseHex(hex);
  }
}
