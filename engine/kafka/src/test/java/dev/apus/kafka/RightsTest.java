package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.localkafka.LocalKafka;
import java.util.List;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The rights that the manual names are enough, and one that is missing stops the job. */
@Tag(Rig.OLDEST_CLIENTS)
class RightsTest extends Rig {
  private final String in = broker.newTopic(1);
  private final String out = broker.newTopic(1);

  @Test
  void eachMissingRightIsNamed() throws Exception {
    send(in, 0, "a");
    assertStops("READ on its topics");
    AclBinding reading = grant(AclOperation.READ, ResourceType.TOPIC, in);
    assertStops("READ on groups");
    grant(AclOperation.READ, ResourceType.GROUP, "apus-" + name);
    assertStops("WRITE on transactional ids");
    grant(AclOperation.WRITE, ResourceType.TRANSACTIONAL_ID, "apus-" + name);
    assertStops(in + "-0:0", out, "WRITE");
    AclBinding writing = grant(AclOperation.WRITE, ResourceType.TOPIC, out);
    assertStops(in + "-0:0", out, "READ");
    grant(AclOperation.READ, ResourceType.TOPIC, out);
    try (Job job = engine.start(loggingInWith(LocalKafka.USER))) {
      assertCommitted(out, "a");
      revoke(writing);
      send(in, 0, "b");
      assertThatThrownBy(job::await).hasMessageContainingAll(in + "-0:1", out, "WRITE");
    }
    grant(AclOperation.WRITE, ResourceType.TOPIC, out);
    try (Job job = engine.start(loggingInWith(LocalKafka.USER))) {
      assertCommitted(out, "a", "b");
      revoke(reading);
      assertThatThrownBy(job::await).hasMessageContaining("READ on its topics");
    }
  }

  @Test
  void aWrongPasswordStopsTheJob() {
    send(in, 0, "a");
    Kafka refused = kafka.with(broker.loginWith("wrong"));
    assertThatThrownBy(() -> catchUp(copying(in, writing(refused, to(out)))))
        .hasMessageContaining("credentials");
    assertThat(broker.committed(out)).isEmpty();
  }

  private void assertStops(String... words) {
    assertThatThrownBy(() -> catchUp(loggingInWith(LocalKafka.USER)))
        .hasMessageContainingAll(words);
  }

  private Pipeline loggingInWith(String password) {
    Kafka user = kafka.with(broker.loginWith(password));
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source("in", user.readValues(in, StringDeserializer::new, Codec.STRING))
        .sink("out", writing(user, to(out)));
    return pipeline;
  }

  private static AclBinding grant(AclOperation operation, ResourceType type, String prefix)
      throws Exception {
    AclBinding right =
        new AclBinding(
            new ResourcePattern(type, prefix, PatternType.PREFIXED),
            new AccessControlEntry(
                "User:" + LocalKafka.USER, "*", operation, AclPermissionType.ALLOW));
    broker.admin().createAcls(List.of(right)).all().get();
    soon().until(() -> isGranted(right));
    return right;
  }

  private static void revoke(AclBinding right) throws Exception {
    broker.admin().deleteAcls(List.of(right.toFilter())).all().get();
    soon().until(() -> !isGranted(right));
  }

  private static boolean isGranted(AclBinding right) throws Exception {
    return !broker.admin().describeAcls(right.toFilter()).values().get().isEmpty();
  }
}
