package dev.apus.spring;

import static dev.apus.spring.Shop.reportOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.KeyedStateView;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.Rank;
import dev.apus.SortOrder;
import dev.apus.TableView;
import dev.apus.codec.Codec;
import dev.apus.spring.Shop.Order;
import dev.apus.testkit.PipelineDriver;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class InjectionTest {
  record Refund(String customer, long cents) {}

  record Sku(String code) {}

  private final ApplicationContextRunner shop =
      Shop.RUNNER
          .withBean(JobLauncher.class, () -> pipeline -> PipelineDriver.start(pipeline).job())
          .withBean("shop", Pipeline.class, Shop::pipeline);
  private final ApplicationContextRunner two =
      shop.withBean("returns", Pipeline.class, InjectionTest::returns);

  private static Pipeline returns() {
    Pipeline pipeline = Pipeline.named("returns");
    KeyedStream<String, Refund> refunds =
        pipeline.inbox("orders", Refund.class).keyBy(Refund::customer);
    refunds.sum("refunded", Refund::cents);
    refunds.toTable("last").groupAll().ranked("largest", 1, SortOrder.descending(Refund::cents));
    pipeline.inbox("skus", Codec.STRING.as(Sku::new, Sku::code)).keyBy(Sku::code).count("scanned");
    return pipeline;
  }

  record ByType(
      Inbox<Order> in,
      KeyedStateView<String, Long> state,
      TableView<Long, Long> table,
      TableView<? extends Number, ?> wild,
      Job job,
      Optional<Inbox<Refund>> absent) {}

  @Test
  void typeArgumentsChoose() {
    shop.withBean(ByType.class)
        .run(
            context -> {
              ByType got = context.getBean(ByType.class);
              got.in.sendAndWait(new Order("ann", 5));
              got.state.set("bob", 7L);

              assertThat(got.state.scan())
                  .containsExactlyInAnyOrder(new KeyValue<>("ann", 5L), new KeyValue<>("bob", 7L));
              assertThat(got.table.get(5L)).contains(1L);
              assertThat(got.wild).isSameAs(got.table);
              assertThat(got.job.name()).isEqualTo("shop");
              assertThat(got.absent).isEmpty();
            });
  }

  record ByName(
      Inbox<Refund> orders,
      Inbox<Sku> skus,
      TableView<String, Long> totalSpent,
      @Qualifier("returns/refunded") TableView<String, Long> paidBack,
      @Qualifier("scanned") ObjectProvider<KeyedStateView<String, Long>> later,
      TableView<Rank<String>, KeyValue<String, Refund>> generic,
      Job returns,
      List<Job> all) {}

  @Test
  void namesChooseAmongSeveralPipelines() {
    two.withBean(ByName.class)
        .run(
            context -> {
              ByName got = context.getBean(ByName.class);
              got.orders.sendAndWait(new Refund("ann", 3));
              got.skus.sendAndWait(new Sku("x"));

              assertThat(got.totalSpent.get("ann")).isEmpty();
              assertThat(got.paidBack.get("ann")).contains(3L);
              assertThat(got.later.getObject().get("x")).contains(1L);
              assertThat(got.generic.scan()).hasSize(1);
              assertThat(got.returns.name()).isEqualTo("returns");
              assertThat(got.all).extracting(Job::name).containsExactly("shop", "returns");
            });
  }

  static class BySetter {
    Job job;

    @Autowired
    @Qualifier("returns")
    void setJob(Job shop) {
      job = shop;
    }
  }

  @Test
  void aSettersQualifierComesBeforeItsParametersName() {
    two.withBean(BySetter.class)
        .run(
            context -> assertThat(context.getBean(BySetter.class).job.name()).isEqualTo("returns"));
  }

  record Ambiguous(TableView<String, Long> view) {}

  @Test
  void anAmbiguityListsWhatFits() {
    assertThat(reportOf(two.withBean(Ambiguous.class)))
        .contains(
            "Ambiguous needs",
            "several fit",
            "KeyedStateView<String, Long> \"shop/total-spent/sum\"",
            "returns/refunded",
            "@Qualifier")
        .doesNotContain("sizes");
  }

  /** What a {@link Sku} is stored as. */
  record Mismatch(Inbox<String> in) {}

  record Misnamed(TableView<Long, Long> totalSpent) {}

  record Unknown(@Qualifier("order") Inbox<Order> in) {}

  @Test
  void aMismatchListsWhatThereIs() {
    assertThat(reportOf(two.withBean(Mismatch.class)))
        .contains(
            "none has that type", "Inbox<Order> \"shop/orders\"", "Inbox<?> \"returns/skus\"");
    assertThat(reportOf(shop.withBean(Misnamed.class))).contains("its name has another type");
    assertThat(reportOf(shop.withBean(Unknown.class))).contains("none is named \"order\"");
    assertThat(reportOf(Shop.RUNNER.withBean(Mismatch.class))).contains("no Pipeline bean");
  }

  record Eager(Inbox<Order> in) {
    Eager {
      in.sendAndWait(new Order("ann", 1));
    }
  }

  @Test
  void aUseBeforeTheStartSaysWhereToMoveIt() {
    assertThat(reportOf(shop.withBean(Eager.class)))
        .contains("'shop' is used before it has started", "ApplicationRunner");
  }

  record Chosen(Job job) {}

  @Configuration(proxyBeanMethods = false)
  static class OwnBean {
    @Bean
    Job usual(Job returns) {
      return returns;
    }
  }

  @Test
  void aBeanOfTheApplicationsOwnComesFirst() {
    two.withUserConfiguration(OwnBean.class)
        .withBean(Chosen.class)
        .run(context -> assertThat(context.getBean(Chosen.class).job.name()).isEqualTo("returns"));
  }

  @Configuration(proxyBeanMethods = false)
  static class Circle {
    @Bean
    Pipeline second(Inbox<Order> orders) {
      return returns();
    }
  }

  @Test
  void aPipelineInACycleIsNotLeftOut() {
    shop.withUserConfiguration(Circle.class)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasRootCauseInstanceOf(BeanCurrentlyInCreationException.class));
  }

  @Test
  void twoPipelinesOfOneNameAreRefused() {
    assertThat(reportOf(shop.withBean("again", Pipeline.class, Shop::pipeline)))
        .contains("'shop' and 'again' are both pipelines named 'shop'");
  }
}
