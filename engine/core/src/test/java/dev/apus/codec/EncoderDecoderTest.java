package dev.apus.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class EncoderDecoderTest {
  private static final Codec<byte[]> RAW =
      new Codec<>() {
        @Override
        public void encode(byte[] value, Encoder out) {
          out.writeRaw(value, 0, value.length);
        }

        @Override
        public byte[] decode(Decoder in) {
          return in.readRaw(in.remaining());
        }

        @Override
        public Schema schema() {
          return Schema.opaque("raw");
        }
      };

  @Test
  void theBackingArrayAlwaysHoldsALong() {
    assertThat(new Encoder(0).array()).hasSizeGreaterThanOrEqualTo(Long.BYTES);
  }

  @Test
  void truncatingUndoesWrites() {
    Encoder out = new Encoder();
    out.writeByte(1);
    out.writeString("undone");
    out.truncate(1);
    out.writeByte(2);
    assertThat(out.toByteArray()).containsExactly(1, 2);
    assertThatThrownBy(() -> out.truncate(3)).isInstanceOf(IndexOutOfBoundsException.class);

    out.reset();
    assertThat(out.size()).isZero();
  }

  @Test
  void aNegativeCountIsRefused() {
    assertThatThrownBy(() -> new Encoder().writeCount(-1)).isInstanceOf(CodecException.class);
  }

  @Test
  void aDecoderStaysInsideItsRange() {
    Decoder in = new Decoder(new byte[] {1, 2, -1, 4, 5}, 1, 3);
    in.skip(1);
    assertThat(in.readByte()).isEqualTo(255);
    assertThat(in.position()).isEqualTo(3);
    assertThat(in.remaining()).isOne();
    assertThatThrownBy(() -> in.readRaw(2)).isInstanceOf(CodecException.class);
    assertThatThrownBy(() -> in.skip(-1)).isInstanceOf(CodecException.class);
    assertThat(in.readRaw(1)).containsExactly(4);
  }

  @Test
  void aFrameOfAnyLengthIsWrittenLikeBytes() {
    for (int length : new int[] {0, 7, 127, 128, 16_383, 16_384}) {
      byte[] content = new byte[length];
      for (int i = 0; i < length; i++) {
        content[i] = (byte) i;
      }
      Encoder out = new Encoder(length + 1);
      Codec<byte[]> framed = FramedCodec.ifOpaque(RAW);
      framed.encode(content, out);
      assertThat(out.toByteArray()).isEqualTo(Codec.BYTES.toBytes(content));
      assertThat(framed.fromBytes(out.toByteArray())).isEqualTo(content);
    }
  }

  @Test
  void moreThanAnArrayHoldsIsRefusedBeforeAnyIsAllocated() {
    assertThatThrownBy(() -> new Encoder().reserve(1L << 31))
        .isInstanceOf(CodecException.class)
        .hasMessageContainingAll("2 GiB", "more keys or records");
  }
}
