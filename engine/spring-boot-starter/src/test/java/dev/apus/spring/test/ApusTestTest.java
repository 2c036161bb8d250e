package dev.apus.spring.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.TableView;
import dev.apus.testkit.PipelineDriver;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestPropertySource;

@ApusTest
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestPropertySource(properties = {"apus.dashboard.port=0", "apus.journal.use-data-source=true"})
class ApusTestTest {
  @Autowired Inbox<Words.Word> words;
  @Autowired TableView<String, Long> counts;
  @Autowired PipelineDriver driver;
  @Autowired ApplicationContext context;

  @RepeatedTest(2)
  void eachTestHasNewJobsOnTheTestkit() {
    words.sendAndWait(new Words.Word("swift"));
    driver.input("words", Words.Word.class).send(new Words.Word("swift"));

    assertThat(counts.get("swift")).contains(2L);
  }

  @Test
  void thereIsNoEngineNoServerAndNoOtherComponent() {
    assertThat(context.getBeanNamesForType(Engine.class)).isEmpty();
    assertThat(context.getBeanNamesForType(OtherComponent.class)).isEmpty();
    assertThat(context.getBeanDefinitionNames())
        .doesNotContain("apusDashboard", "dispatcherServlet", "dataSource");
  }
}
