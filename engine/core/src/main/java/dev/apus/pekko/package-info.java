/** Adapters for applications that use Apache Pekko themselves. */
@NullMarked
package dev.apus.pekko;

import org.jspecify.annotations.NullMarked;
