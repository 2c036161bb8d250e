package dev.apus.codecs;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.apus.codec.CodecException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes JSON with sorted properties and maps, so that most equal values have equal bytes. */
final class JacksonCodec<T> extends LibraryCodec<T> {
  private final ObjectWriter writer;
  private final ObjectReader reader;
  private final Class<?> declared;
  private final boolean refusesSubclasses;
  private final boolean deterministic;

  JacksonCodec(String name, JavaType type, ObjectMapper given) {
    super(
        "jackson:" + name,
        "Annotate the class, or pass an ObjectMapper that can write it.",
        "The class needs a constructor that Jackson can call. If it has changed, keep its fields'"
            + " types, and name old fields in @JsonAlias or @JsonIgnoreProperties.");
    if (given.getDeserializationConfig().getDefaultTyper(type) != null) {
      throw new CodecException(
          "The ObjectMapper has default typing, which lets stored bytes choose the classes to load."
              + " Turn it off, and name subtypes with @JsonTypeInfo and @JsonSubTypes.");
    }
    ObjectMapper mapper = given.copy();
    mapper.setConfig(
        mapper
            .getSerializationConfig()
            .with(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .without(MapperFeature.SORT_CREATOR_PROPERTIES_FIRST)
            .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED));
    writer = mapper.writerFor(type);
    reader = mapper.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    declared = type.getRawClass();
    try {
      refusesSubclasses =
          type.isConcrete()
              && !type.isContainerType()
              && !type.isEnumType()
              && !type.isPrimitive()
              && mapper.getSerializerProviderInstance().findTypeSerializer(type) == null;
      deterministic = new JacksonDeterminism(mapper).holdsFor(type);
    } catch (JsonMappingException e) {
      throw new CodecException(
          "Jackson cannot write " + type + ": " + e.getMessage() + ". Correct its annotations.", e);
    }
  }

  @Override
  public boolean isDeterministic() {
    return deterministic;
  }

  @Override
  byte[] write(T value) throws IOException {
    if (refusesSubclasses && value.getClass() != declared) {
      throw new IOException(
          value.getClass().getName()
              + " would be read back as "
              + declared.getName()
              + ", which has no @JsonTypeInfo");
    }
    return writer.writeValueAsBytes(value);
  }

  @Override
  @Nullable T read(byte[] bytes) throws IOException {
    return reader.readValue(bytes);
  }
}
