/** What the built-in codecs show the engine of their structure, and users do not see. */
@NullMarked
package dev.apus.internal.contracts.shape;

import org.jspecify.annotations.NullMarked;
