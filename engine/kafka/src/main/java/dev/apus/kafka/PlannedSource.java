package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;

/** What a source can say from its plan alone, without a broker. */
abstract class PlannedSource<T> implements Source<T, KafkaPosition> {
  final SourcePlan<T> plan;

  PlannedSource(SourcePlan<T> plan) {
    this.plan = plan;
  }

  @Override
  public Codec<T> codec() {
    return plan.codec();
  }

  @Override
  public Codec<KafkaPosition> positionCodec() {
    return KafkaPosition.CODEC;
  }

  @Override
  public boolean isBounded() {
    return plan.isBounded();
  }

  /** A release only commits the offsets that lag tools show, which must not wait for backups. */
  @Override
  public boolean keepsWhatIsReleased() {
    return true;
  }

  final ApusException lackOfTopic(Throwable cause) {
    return KafkaFailures.lackOfTopic(plan.clients(), plan.topics(), cause);
  }
}
