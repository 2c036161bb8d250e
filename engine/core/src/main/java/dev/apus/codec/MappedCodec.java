package dev.apus.codec;

import java.util.function.Function;

/** Stores a {@code U} as a {@code T}. */
record MappedCodec<T, U>(
    Codec<T> stored, Function<T, U> wrap, Function<U, T> unwrap, boolean isImmutable)
    implements Codec<U> {
  @Override
  public void encode(U value, Encoder out) {
    stored.encode(unwrapped(value), out);
  }

  @Override
  public U decode(Decoder in) {
    return wrapped(stored.decode(in));
  }

  @Override
  public boolean isDeterministic() {
    return stored.isDeterministic();
  }

  @Override
  public Schema schema() {
    return stored.schema();
  }

  @Override
  public U copy(U value) {
    return isImmutable ? value : wrapped(stored.copy(unwrapped(value)));
  }

  private T unwrapped(U value) {
    return Nulls.refuse(unwrap.apply(Nulls.refuse(value, "The value")), "The unwrapped value");
  }

  private U wrapped(T value) {
    U wrapped;
    try {
      wrapped = wrap.apply(value);
    } catch (RuntimeException e) {
      throw new CodecException(
          "Cannot wrap a stored " + schema() + ": " + CodecErrors.reasonOf(e), e);
    }
    return Nulls.refuse(wrapped, "The wrapped value");
  }
}
