/** Tests a Spring Boot application's pipelines. See {@link dev.apus.spring.test.ApusTest}. */
@NullMarked
package dev.apus.spring.test;

import org.jspecify.annotations.NullMarked;
