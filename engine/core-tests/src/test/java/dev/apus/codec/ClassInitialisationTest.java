package dev.apus.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassInitialisationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.apus.codec.Codec",
        "dev.apus.codec.Schema",
        "dev.apus.codec.ListCodec",
        "dev.apus.codec.Derivation",
        "dev.apus.codec.RecordHandles",
        "dev.apus.internal.contracts.shape.Shape$Scalar",
        "dev.apus.codec.ShapeCodec"
      })
  void noConstantIsNullWhicheverClassComesFirst(String first) throws Exception {
    URL[] classes = {Codec.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader fresh = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
      Class.forName(first, true, fresh);

      Class<?> codec = fresh.loadClass(Codec.class.getName());
      for (Field constant : codec.getFields()) {
        assertThat(codec.getMethod("schema").invoke(constant.get(null)))
            .as(constant.getName())
            .isNotNull();
      }
      assertThat(fresh.loadClass(Schema.class.getName()).getField("CODEC").get(null)).isNotNull();
    }
  }
}
