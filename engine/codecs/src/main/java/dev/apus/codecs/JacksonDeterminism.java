package dev.apus.codecs;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds out from a type whether a mapper that sorts properties and maps writes its equal values as
 * equal JSON. Where the type does not show that, as with {@code Object}, the answer is no.
 */
final class JacksonDeterminism {
  private final SerializationConfig config;
  private final SerializerProvider serializers;
  private final Set<JavaType> seen = new HashSet<>();

  JacksonDeterminism(ObjectMapper mapper) {
    config = mapper.getSerializationConfig();
    serializers = mapper.getSerializerProviderInstance();
  }

  boolean holdsFor(JavaType type) {
    try {
      return !seen.add(type) || examine(type);
    } catch (JsonMappingException unwritable) {
      // The first value that is written says what is wrong.
      return false;
    }
  }

  private boolean examine(JavaType type) throws JsonMappingException {
    JsonSerializer<?> serializer = serializers.findValueSerializer(type);
    if (type.isJavaLangObject() || isUsersOwn(serializer)) {
      return false;
    }
    if (type.isContainerType() || type.isReferenceType()) {
      return hasFixedOrder(type) && holdsFor(type.getContentType());
    }
    AnnotatedMember value = config.introspect(type).findJsonValueAccessor();
    if (value != null) {
      return holdsFor(value.getType());
    }
    List<JavaType> parts = new ArrayList<>(subtypesOf(type));
    for (Iterator<PropertyWriter> all = serializer.properties(); all.hasNext(); ) {
      PropertyWriter property = all.next();
      if (property instanceof BeanPropertyWriter bean && isUsersOwn(bean.getSerializer())) {
        return false;
      }
      parts.add(property.getType());
    }
    boolean isOpen =
        type.isAbstract()
            && subtypesOf(type).isEmpty()
            && (serializer instanceof BeanSerializerBase
                || serializers.isUnknownTypeSerializer(serializer)
                || type.hasRawClass(Iterable.class));
    return !isOpen && parts.stream().allMatch(this::holdsFor);
  }

  private List<JavaType> subtypesOf(JavaType type) {
    return config
        .getSubtypeResolver()
        .collectAndResolveSubtypesByClass(
            config, config.introspectClassAnnotations(type).getClassInfo())
        .stream()
        .map(NamedType::getType)
        .filter(subtype -> !type.hasRawClass(subtype))
        .map(config::constructType)
        .toList();
  }

  private static boolean hasFixedOrder(JavaType container) {
    return container.isCollectionLikeType()
        ? container.isTypeOrSubTypeOf(List.class) || container.isTypeOrSubTypeOf(EnumSet.class)
        : !container.isTypeOrSubTypeOf(SortedMap.class);
  }

  private static boolean isUsersOwn(@Nullable JsonSerializer<?> serializer) {
    return serializer != null
        && (serializer instanceof StdDelegatingSerializer
            || !serializer.getClass().getName().startsWith("com.fasterxml.jackson."));
  }
}
