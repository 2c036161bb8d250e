/** Sources and sinks that users can implement. */
@NullMarked
package dev.apus.connector;

import org.jspecify.annotations.NullMarked;
