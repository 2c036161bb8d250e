/**
 * Runs a Spring Boot application's pipelines. See {@link dev.apus.spring.ApusAutoConfiguration}.
 */
@NullMarked
package dev.apus.spring;

import org.jspecify.annotations.NullMarked;
