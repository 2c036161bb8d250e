package dev.apus.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.KeyValue;
import dev.apus.time.TimeDomain;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ValueTypesTest {
  sealed interface Event {}

  record Sold(long cents) implements Event {}

  record Kinds(
      Long number,
      byte[] bytes,
      Sold record,
      Event sealed,
      TimeDomain constant,
      Sold[] array,
      Map<String, List<Optional<Instant>>> nested,
      Set<KeyValue<String, Sold>> generic) {}

  @Test
  void aDerivedCodecGivesItsTypeBack() {
    for (RecordComponent kind : Kinds.class.getRecordComponents()) {
      Type type = kind.getGenericType();
      assertThat(Codec.typeOf(Codec.of(type))).isEqualTo(type).hasSameHashCodeAs(type);
    }
  }

  @Test
  void aMappedCodecIsNotTakenForWhatItStores() {
    assertThat(Codec.typeOf(Codec.listOf(Codec.LONG.as(Sold::new, Sold::cents))))
        .hasToString("java.util.List<java.lang.Object>");
  }
}
