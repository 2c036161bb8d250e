package dev.apus.spring.test;

import dev.apus.Pipeline;
import javax.sql.DataSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** It is found by the scan, and asks for a database as one with a JDBC sink would. */
@Configuration(proxyBeanMethods = false)
class WordsPipeline {
  @Bean
  Pipeline counting(DataSource database) {
    Pipeline pipeline = Pipeline.named("words");
    pipeline.inbox("words", Words.Word.class).keyBy(Words.Word::text).count("counts");
    return pipeline;
  }
}
