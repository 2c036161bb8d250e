/** What is stored about a job as a whole, and which pipelines may take it over. */
@NullMarked
package dev.apus.internal.protocol.manifest;

import org.jspecify.annotations.NullMarked;
