package dev.apus.pekko;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntityJournalTest {
  record Append(String word, ActorRef<String> replyTo) {}

  @TempDir Path folder;

  @Test
  void anEntityRecoversWhatItPersisted() {
    assertThat(appendInANewSystem("swift")).isEqualTo("swift");
    assertThat(appendInANewSystem("ly")).isEqualTo("swiftly");
  }

  @Test
  void aFolderServesOneJournalAtATime() {
    try (EntityJournal unused = EntityJournal.open(folder)) {
      assertThatThrownBy(() -> EntityJournal.open(folder))
          .isInstanceOf(ApusException.class)
          .hasMessageContaining("in use");
    }
  }

  private String appendInANewSystem(String word) {
    try (EntityJournal journal = EntityJournal.open(folder)) {
      ActorSystem<Append> system =
          ActorSystem.create(
              Behaviors.setup(context -> new Text()),
              "application",
              journal.config().withFallback(ConfigFactory.load()));
      try {
        return AskPattern.<Append, String>ask(
                system,
                replyTo -> new Append(word, replyTo),
                Duration.ofSeconds(30),
                system.scheduler())
            .toCompletableFuture()
            .join();
      } finally {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
      }
    }
  }

  private static final class Text extends EventSourcedBehavior<Append, String, String> {
    Text() {
      super(PersistenceId.ofUniqueId("text"));
    }

    @Override
    public String emptyState() {
      return "";
    }

    @Override
    public CommandHandler<Append, String, String> commandHandler() {
      return (text, append) -> Effect().persist(append.word).thenReply(append.replyTo, all -> all);
    }

    @Override
    public EventHandler<String, String> eventHandler() {
      return String::concat;
    }
  }
}
