/** A Spring Boot service that ranks a shop's customers. */
@NullMarked
package dev.apus.shop;

import org.jspecify.annotations.NullMarked;
