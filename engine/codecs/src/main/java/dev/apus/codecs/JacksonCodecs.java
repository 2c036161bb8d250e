package dev.apus.codecs;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;

/**
 * Codecs that store ordinary classes as JSON. They need {@code jackson-databind}, {@code
 * jackson-datatype-jdk8} and {@code jackson-datatype-jsr310}.
 */
public final class JacksonCodecs {
  private JacksonCodecs() {}

  /** Stores a class with {@link #newMapper}. Its simple name is the format's identity. */
  public static <T> Codec<T> of(Class<T> type) {
    return of(type, newMapper());
  }

  /**
   * Stores a class with a copy of your mapper, set to sort properties and maps.
   *
   * @throws CodecException if the mapper has default typing
   */
  public static <T> Codec<T> of(Class<T> type, ObjectMapper mapper) {
    return new JacksonCodec<>(type.getSimpleName(), mapper.constructType(type), mapper);
  }

  /** Stores a generic type, or a renamed class, with {@code name} as the format's identity. */
  public static <T> Codec<T> of(String name, TypeReference<T> type, ObjectMapper mapper) {
    return new JacksonCodec<>(name, mapper.constructType(type), mapper);
  }

  /** Returns a mapper with the default settings, to which you can add your own. */
  public static ObjectMapper newMapper() {
    // Writing has no such limits, so they would make stored values unreadable.
    StreamReadConstraints anyLength =
        StreamReadConstraints.builder()
            .maxStringLength(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .maxNumberLength(Integer.MAX_VALUE)
            .build();
    return JsonMapper.builder(JsonFactory.builder().streamReadConstraints(anyLength).build())
        .addModules(new Jdk8Module(), new JavaTimeModule())
        // Fields are the state: getters can leave some out, and add what cannot be read back.
        .visibility(PropertyAccessor.FIELD, Visibility.ANY)
        .visibility(PropertyAccessor.GETTER, Visibility.NONE)
        .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
        .visibility(PropertyAccessor.SETTER, Visibility.NONE)
        // Times keep their offsets and zones.
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
        .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
        // A field whose type has changed is refused rather than guessed at.
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
        .build();
  }
}
