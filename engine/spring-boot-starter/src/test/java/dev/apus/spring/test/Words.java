package dev.apus.spring.test;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The application of {@link ApusTestTest}. */
@SpringBootApplication
class Words {
  record Word(String text) {}
}
